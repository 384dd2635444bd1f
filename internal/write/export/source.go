package export

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/ir"
	"skillbench/internal/format/parcel"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// OfSkill gathers a skill's IR and files. A name or description, if given, replaces its own.
func OfSkill(s *layers.Snapshot, skill *model.Skill, name, description string) (Source, error) {
	doc, _, err := ir.Build(skill, s.Manifest())
	if err != nil {
		return Source{}, err
	}
	if _, _, err := s.Route(skill); err != nil {
		return Source{}, err
	}
	if _, err := preview.Skill(skill, preview.SystemForm, nil); err != nil {
		return Source{}, err
	}
	source := Source{IR: doc, version: ir.StatedVersion(skill, s.Manifest())}
	source.isManual = query.IsMeantManual(skill)
	source.hasOwner = cmp.Or(skill.IR().Get("owner"), s.Manifest().Setting("ir", "owner")) != nil
	if name != "" {
		source.IR = renamed(doc, name)
	}
	if description != "" {
		source.IR.Value = source.IR.With(frontmatter.From(description), "description")
	}
	for _, knowledge := range doc.Get("knowledge_sources").List() {
		if content := knowledge.Get("content"); content.IsString() {
			source.take(File{Path: knowledgePath(knowledge), Data: []byte(content.Text)})
		}
	}
	files, err := parcel.Of(skill)
	if err != nil {
		return Source{}, err
	}
	source.origins = originsOf(skill, files.Files)
	source.Lost = append(source.Lost, files.LeftOut()...)
	for _, r := range files.Files {
		if data, err := r.Read(); err != nil {
			source.Lost = append(source.Lost, err.Error())
		} else {
			source.take(File{Path: r.Path, Data: data, Executable: r.Mode&0o100 != 0})
		}
	}
	for _, knowledge := range doc.Get("knowledge_sources").List() {
		file := knowledgePath(knowledge)
		if _, found := source.positions[file]; file != "" && !found && files.Reason(file) == "" {
			source.Lost = append(source.Lost, "the knowledge file "+file+", which is not among the skill's files")
		}
	}
	for _, f := range source.Resources {
		if err := preview.GuardResource(skill, f.Path, f.Data); err != nil {
			return Source{}, err
		}
	}
	source.Lost = append(source.Lost, keysLeftOut(skill)...)
	return source, nil
}

// knowledgePath returns the path of a knowledge source in the form that resources have, or "".
func knowledgePath(source *model.Value) string {
	if written := source.Get("path").String(); written != "" {
		return path.Clean(written)
	}
	return ""
}

func (s *Source) take(f File) {
	if s.positions == nil {
		s.positions = map[string]int{}
	}
	i, taken := s.positions[f.Path]
	isSafe := fs.ValidPath(f.Path) && !strings.Contains(f.Path, `\`)
	switch {
	case !isSafe, paths.IsPrivate(f.Path), strings.EqualFold(filepath.Base(f.Path), "SKILL.md"):
		s.Lost = append(s.Lost, f.Path+
			", whose name suggests that it holds credentials, or is not safe to use in a package")
	case !taken:
		s.positions[f.Path] = len(s.Resources)
		s.Resources = append(s.Resources, f)
	case string(s.Resources[i].Data) != string(f.Data):
		s.Lost = append(s.Lost, "a second, different "+f.Path)
	}
}

func renamed(doc ir.Document, name string) ir.Document {
	doc.Value = doc.With(frontmatter.From(doc.Text("function")+"."+name), "skill_id")
	doc.Value = doc.With(frontmatter.From(name[:min(len(name), 60)]), "title")
	return doc
}

// OfComposition makes one skill of a plan, with the inputs, tools and files of all its skills.
func OfComposition(s *layers.Snapshot, plan *sip.Plan, name, description string) (Source, error) {
	general := *plan
	general.Mentions = nil // A sentence is one use of the composition, and no part of the skill.
	body, err := preview.AsOneBody(&general, "")
	if err != nil {
		return Source{}, err
	}
	var filled []string
	if description == "" {
		description = fmt.Sprintf("Combines skills as %s. Use when asked for %s.", plan.Expression, name)
		filled = append(filled, "the description, which is made from the expression, because none was given")
	}
	head := "---\nname: " + frontmatter.Quote(name) + "\ndescription: " + frontmatter.Quote(description) + "\n---\n"
	source := model.Source{Path: name, FS: emptyFS{}, File: name + "/SKILL.md"}
	doc, _, err := ir.Build(model.Parse(source, []byte(head+body)), s.Manifest())
	if err != nil {
		return Source{}, err
	}
	whole := Source{
		IR:       doc,
		Pipeline: len(plan.Stages) > 1,
		version:  s.Manifest().Setting("ir", "skill_version").String(),
		hasOwner: s.Manifest().Setting("ir", "owner") != nil,
		filled:   filled,
	}
	for _, stage := range plan.Stages {
		for _, m := range stage.Members {
			part, err := OfSkill(s, m.Skill, "", "")
			if err != nil {
				return Source{}, err
			}
			whole.merge(part, m.Skill)
		}
	}
	return whole, nil
}

// emptyFS is the folder of a skill that exists only in memory.
type emptyFS struct{}

func (emptyFS) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }

func (s *Source) merge(part Source, skill *model.Skill) {
	lost := slices.Concat(part.Lost, governanceOf(part.IR))
	if len(part.IR.Get("output_contract", "required_sections").Strings()) > 0 {
		lost = append(lost, "the required format and sections of the output (the output contract)")
	}
	for _, what := range lost {
		s.Lost = append(s.Lost, "of "+skill.Name+", "+what)
	}
	s.isManual = s.isManual || part.isManual
	s.origins = append(s.origins, part.origins...)
	for _, f := range part.Resources {
		s.take(f)
	}
	s.mergeList(part.IR, "parameters", "name")
	s.mergeList(part.IR, "tools", "name")
	s.mergeList(part.IR, "knowledge_sources", "path")
	if skill.Lifecycle().Draft {
		s.IR.Value = s.IR.With(frontmatter.From("draft"), "lifecycle", "state")
	}
}

// mergeList adds the items of a part's list that the whole lacks. Items are the same if they agree in the key identity.
func (s *Source) mergeList(part ir.Document, list, identity string) {
	items := slices.Clone(s.IR.Get(list).List())
	positions := map[string]int{}
	for i, item := range items {
		positions[item.Get(identity).String()] = i
	}
	for _, item := range part.Get(list).List() {
		key := item.Get(identity).String()
		if i, listed := positions[key]; !listed {
			positions[key] = len(items)
			items = append(items, item)
		} else if item.Get("scope").String() == alwaysRead {
			items[i] = items[i].With(item.Get("scope"), "scope")
		}
	}
	s.IR.Value = s.IR.With(&model.Value{Kind: frontmatter.List, Items: items}, list)
}
