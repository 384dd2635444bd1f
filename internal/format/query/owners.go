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

// OwnersIn indexes the skills of a snapshot, masked ones too. It reads no file.
func OwnersIn(s *layers.Snapshot) Owners {
	o := Owners{byFolder: make(map[string][]resident, len(s.Entries()))}
	add := func(skill *model.Skill, path string) {
		o.byFolder[filepath.Dir(path)] = append(o.byFolder[filepath.Dir(path)], resident{skill: skill, path: path})
	}
	for _, entry := range s.Entries() {
		for _, c := range entry.Copies() {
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

// usualFolders are those in which skills usually keep their files.
var usualFolders = []string{"references", "reference", "scripts", "assets", "resources", "templates"}

// InUsualFolder reports whether a path from a skill's folder starts with references/, scripts/ or the like.
func InUsualFolder(relative string) bool {
	folder, _, isNested := strings.Cut(relative, "/")
	return isNested && slices.Contains(usualFolders, folder)
}

// Files returns the resources of a skill. A SKILL.md at the top of a repository owns only what it links
// to, so the files in its usual folders are added: they are not moved with it, but the model does read them.
func Files(skill *model.Skill) ([]model.Resource, error) {
	owned, err := skill.Resources()
	if err != nil || !isAtTop(skill) {
		return owned, err
	}
	inFolder := *skill
	inFolder.AtRoot = false
	beside, _ := inFolder.Resources() // in a repository too large to list, the linked files must do
	files := slices.Concat(owned, slices.DeleteFunc(beside, func(r model.Resource) bool { return !InUsualFolder(r.Path) }))
	slices.SortFunc(files, func(a, b model.Resource) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b model.Resource) bool { return a.Path == b.Path }), nil
}

func isAtTop(skill *model.Skill) bool {
	return skill.AtRoot && strings.EqualFold(skill.FileName(), "SKILL.md")
}

// claims reports whether a path from a skill's folder is among its Files, or would be if the file existed.
func claims(skill *model.Skill, relative string) bool {
	return skill.OwnsFolder() || isAtTop(skill) && InUsualFolder(relative) || linksTo(skill, relative)
}

func linksTo(skill *model.Skill, relative string) bool {
	contents, _ := skill.Contents() // a skill that cannot be read links to nothing
	return slices.ContainsFunc(markdown.Scan(contents.Body).Links, func(link markdown.Ref) bool {
		target, isLocal := markdown.LocalPath(link.Text)
		return isLocal && path.Clean(target) == relative
	})
}
