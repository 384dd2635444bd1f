package rename

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// reach is what a rename may change: the repository of the skill, the project, and the pack that holds the skill.
// Other packs and installed plugins serve other projects too, so they stay as they are.
type reach struct {
	top string
	// files and links are real paths, in order.
	files, links []string
	// owners leads from the real path of a skill's file, or of its folder, to the skill. Copies lead to the original.
	owners map[string]*model.Skill
	// foreign are the skills whose files are out of reach.
	foreign []*model.Skill
	seen    map[string]bool
}

func reachOf(s *layers.Snapshot, subject *layers.Entry) reach {
	r := reach{top: query.Root(s), owners: map[string]*model.Skill{}, seen: map[string]bool{}}
	dirs, inRepository := paths.UpToGitRoot(filepath.Dir(subject.Skill.Path))
	if inRepository && subject.Layer == layers.Project {
		r.top = paths.Real(dirs[len(dirs)-1])
		r.walk(r.top, nil)
	}
	if manifest := s.Manifest(); manifest != nil {
		r.add(paths.Real(manifest.Path), 0)
	}
	for _, p := range s.Plugins() {
		if !p.Installed && p.Name == subject.Skill.Plugin {
			r.add(paths.Real(p.Manifest), 0)
		}
	}
	for _, entry := range s.Entries() {
		for _, c := range entry.Copies() {
			if c.Skill.Writable() && (c.Layer == layers.Project || c.Root == subject.Root) {
				r.addSkill(c.Skill, entry.Places)
			} else if !c.Skill.Bundled() {
				r.foreign = append(r.foreign, c.Skill)
			}
		}
	}
	slices.Sort(r.files)
	slices.Sort(r.links)
	return r
}

// addSkill also reaches a skill that git ignores, as it often does those in an agent's folder.
func (r *reach) addSkill(skill *model.Skill, places []layers.Place) {
	files := []string{skill.Path}
	for _, place := range places {
		if place.Of == skill.Path {
			files = append(files, place.Path)
		}
	}
	for _, file := range files {
		for _, path := range []string{located(file), located(filepath.Dir(file))} {
			if info, err := os.Lstat(path); err == nil {
				r.add(path, info.Mode().Type())
			}
		}
		real := paths.Real(file)
		r.owners[real] = skill
		if skill.OwnsFolder() && filepath.Base(real) == skill.FileName() {
			r.owners[filepath.Dir(real)] = skill
			r.walk(filepath.Dir(real), nil)
		} else {
			r.add(real, 0)
		}
	}
	if !skill.OwnsFolder() {
		resources, _ := skill.Resources() // A skill that cannot be read links to nothing.
		for _, resource := range resources {
			if real := paths.Real(resource.File()); resource.Refused == "" {
				r.owners[real] = skill
				r.add(real, 0)
			}
		}
	}
}

func (r *reach) add(path string, kind fs.FileMode) {
	switch {
	case r.seen[path]:
	case kind.IsRegular():
		r.seen[path], r.files = true, append(r.files, path)
	case kind&fs.ModeSymlink != 0:
		r.seen[path], r.links = true, append(r.links, path)
	}
}

func (r *reach) walk(dir string, ignored *gitignore.Rules) {
	if r.seen[dir] {
		return
	}
	r.seen[dir] = true
	entries, _ := os.ReadDir(dir) // Nothing can be changed in a folder that cannot be listed.
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".gitignore" }) {
		data, _ := textfile.Read(filepath.Join(dir, ".gitignore")) // A file that cannot be read ignores nothing.
		text, _ := textfile.Decode(data)
		ignored = ignored.With(filepath.ToSlash(dir), text)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case paths.IsSkipped(entry.Name()) || ignored.Ignores(filepath.ToSlash(path), entry.IsDir()):
		case !entry.IsDir():
			r.add(path, entry.Type())
		case !paths.Exists(filepath.Join(path, ".git")): // That is another repository.
			r.walk(path, ignored)
		}
	}
}

// ownerOf returns the skill that a file belongs to, or nil.
func (r *reach) ownerOf(path string) *model.Skill {
	for _, above := range paths.Ancestors(path) {
		if skill := r.owners[above]; skill != nil {
			return skill
		}
	}
	return nil
}
