package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/frontmatter"
	"skillbench/internal/ir"
	"skillbench/internal/paths"
	"skillbench/internal/textfile"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// OfSkill gathers a skill's IR and files. With a name, it is exported under that.
func OfSkill(s *layers.Snapshot, skill *model.Skill, name string) (Source, error) {
	doc, _, err := ir.Build(skill, s.Manifest())
	if err != nil {
		return Source{}, err
	}
	if _, _, err := s.Route(skill); err != nil {
		return Source{}, err
	}
	source := Source{IR: doc}
	if name != "" {
		source.IR = renamed(doc, name)
	}
	for _, knowledge := range doc.Get("knowledge_sources").List() {
		if content := knowledge.Get("content"); content.IsString() {
			source.take(File{Path: strings.TrimPrefix(knowledge.Get("path").String(), "./"), Data: []byte(content.Text)})
		}
	}
	resources, err := skill.Resources()
	for _, r := range resources {
		if data, err := r.Read(); err != nil {
			source.Lost = append(source.Lost, err.Error())
		} else {
			source.take(File{Path: r.Path, Data: data, Executable: r.Mode&0o100 != 0})
		}
	}
	for _, knowledge := range doc.Get("knowledge_sources").List() {
		if path := strings.TrimPrefix(knowledge.Get("path").String(), "./"); path != "" && !slices.ContainsFunc(source.Resources, func(f File) bool { return f.Path == path }) {
			source.Lost = append(source.Lost, "the knowledge file "+path+", which is not among the skill's files")
		}
	}
	for _, field := range skill.Fields.Pairs() {
		if skill.Dialect != model.IR && !slices.Contains(carried, field.Key) {
			source.Lost = append(source.Lost, "the key "+field.Key)
		}
	}
	return source, err
}

// carried are the frontmatter keys that reach the IR.
var carried = strings.Fields("name description license compatibility allowed-tools version author skill inputs parameters capabilities ir domain scope composable yields_to consults")

func (s *Source) take(f File) {
	i := slices.IndexFunc(s.Resources, func(o File) bool { return o.Path == f.Path })
	switch {
	case ir.IsPrivate(f.Path) || !fs.ValidPath(f.Path) || strings.Contains(f.Path, `\`) || strings.EqualFold(filepath.Base(f.Path), "SKILL.md"):
		s.Lost = append(s.Lost, f.Path+", whose name says that it holds credentials or is not safe in a package")
	case i < 0:
		s.Resources = append(s.Resources, f)
	case string(s.Resources[i].Data) != string(f.Data):
		s.Lost = append(s.Lost, "a second, different "+f.Path)
	}
}

func renamed(doc ir.Document, name string) ir.Document {
	return ir.Document{Value: doc.With(frontmatter.From(doc.Text("function")+"."+name), "skill_id").With(frontmatter.From(name[:min(len(name), 60)]), "title")}
}

// OfComposition makes one skill of a plan, with the inputs, tools and files of all its skills.
func OfComposition(s *layers.Snapshot, plan *sip.Plan, name, description string) (Source, error) {
	body, err := preview.AsOneBody(plan)
	if err != nil {
		return Source{}, err
	}
	if description == "" {
		description = fmt.Sprintf("Combines skills as %s. Use when asked for %s.", plan.Expression, name)
	}
	head := "---\nname: " + frontmatter.Quote(name) + "\ndescription: " + frontmatter.Quote(description) + "\n---\n"
	doc, _, err := ir.Build(model.Parse(model.Source{Path: name, FS: emptyFS{}, File: name + "/SKILL.md"}, []byte(head+body)), s.Manifest())
	if err != nil {
		return Source{}, err
	}
	whole := Source{IR: doc, Pipeline: len(plan.Stages) > 1}
	for _, stage := range plan.Stages {
		for _, m := range stage.Members {
			part, err := OfSkill(s, m.Skill, "")
			if err != nil {
				return Source{}, err
			}
			whole.merge(part, m.Skill.Lifecycle().Draft)
		}
	}
	return whole, nil
}

// emptyFS is the folder of a skill that exists only in memory.
type emptyFS struct{}

func (emptyFS) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }

func (s *Source) merge(part Source, draft bool) {
	s.Lost = append(s.Lost, part.Lost...)
	for _, f := range part.Resources {
		s.take(f)
	}
	for _, list := range [][2]string{{"parameters", "name"}, {"tools", "name"}, {"knowledge_sources", "path"}} {
		items := slices.Clone(s.IR.Get(list[0]).List())
		for _, item := range part.IR.Get(list[0]).List() {
			if !slices.ContainsFunc(items, func(o *model.Value) bool { return o.Get(list[1]).String() == item.Get(list[1]).String() }) {
				items = append(items, item)
			}
		}
		s.IR.Value = s.IR.With(&model.Value{Kind: frontmatter.List, Items: items}, list[0])
	}
	if draft {
		s.IR.Value = s.IR.With(frontmatter.From("draft"), "lifecycle", "state")
	}
}

// Write puts all of the files into dir, or none. Without force, it replaces no file that differs.
func Write(dir string, files []File, force bool) (err error) {
	previous := map[string][]byte{}
	for _, f := range files {
		path := filepath.Join(dir, f.Path)
		if _, inside := paths.Within(paths.Real(dir), paths.Real(path)); !inside {
			return fmt.Errorf("%s is a link out of %s; remove it", path, dir)
		}
		if old, err := textfile.ReadLimit(path, 1<<30); err == nil && !force && string(old) != string(f.Data) {
			return fmt.Errorf("%s exists and differs; choose another folder, or pass --force", path)
		} else if err == nil {
			previous[path] = old
		}
	}
	for i, f := range files {
		path := filepath.Join(dir, f.Path)
		if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
			err = textfile.Write(path, f.Data, f.mode())
		}
		for n := 0; err != nil && n < i; n++ {
			path := filepath.Join(dir, files[n].Path)
			if old, existed := previous[path]; existed {
				err = errors.Join(err, textfile.Write(path, old, 0o644))
			} else {
				err = errors.Join(err, os.Remove(path))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
