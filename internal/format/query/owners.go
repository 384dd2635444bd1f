package query

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/layers"
	"skillbench/model"
)

// Owners tells which skills of a snapshot a file belongs to.
type Owners struct{ byFolder map[string][]resident }

// resident is a skill, with the path of its file or of a link to that.
type resident struct {
	skill *model.Skill
	path  string
}

// OwnersIn indexes the skills of a snapshot, masked and folded ones too. It reads no file.
func OwnersIn(s *layers.Snapshot) Owners {
	o := Owners{byFolder: make(map[string][]resident, len(s.Entries()))}
	add := func(skill *model.Skill, path string) {
		o.byFolder[filepath.Dir(path)] = append(o.byFolder[filepath.Dir(path)], resident{skill: skill, path: path})
	}
	for _, entry := range s.Entries() {
		for _, c := range entry.EveryCopy() {
			if c.Layer == layers.Bundled {
				continue
			}
			add(c.Skill, c.Skill.Path)
			for _, place := range entry.Places {
				if place.Kind == layers.Link && place.Of == c.Skill.Path {
					add(c.Skill, place.Path)
				}
			}
		}
	}
	return o
}

// Of returns the skills that own the file at an absolute path, or that did before it was deleted.
// There are several only if skills without folders of their own link to one file.
func (o Owners) Of(file string) []*model.Skill {
	for _, r := range o.byFolder[filepath.Dir(file)] {
		if r.path == file {
			return []*model.Skill{r.skill}
		}
	}
	for _, dir := range paths.Ancestors(filepath.Dir(file)) {
		relative, _ := paths.Within(dir, file)
		var owners []*model.Skill
		for _, r := range o.byFolder[dir] {
			if claims(r.skill, filepath.ToSlash(relative)) {
				owners = append(owners, r.skill)
			}
		}
		if owners != nil && !slices.ContainsFunc(strings.Split(relative, string(filepath.Separator)), paths.IsSkipped) {
			return owners
		}
	}
	return nil
}

// claims reports whether a path from a skill's folder is among its resources, or would be if the file existed.
func claims(skill *model.Skill, relative string) bool {
	isShared := skill.SharesFolders() && (paths.InResourceFolder(relative) || strings.HasPrefix(relative, "evals/"))
	return skill.OwnsFolder() || isShared || linksTo(skill, relative)
}

func linksTo(skill *model.Skill, relative string) bool {
	contents, _ := skill.Contents() // a skill that cannot be read links to nothing
	return slices.ContainsFunc(markdown.Scan(contents.Body).Links, func(link markdown.Ref) bool {
		target, isLocal := markdown.LocalPath(link.Text)
		return isLocal && path.Clean(target) == relative
	})
}
