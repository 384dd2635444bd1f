package query

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/layers"
	"skillbench/model"
)

// Owners tells which skills of a snapshot a file belongs to. An instruction file or a subagent is its own owner.
type Owners struct {
	byFolder map[string][]resident
	document func(path string) (layers.Copy, bool)
}

// resident is a skill, with the path of its file or of a link to that.
type resident struct {
	skill *model.Skill
	path  string
	// shown is the skill into which this one was folded, or this one itself.
	shown *model.Skill
}

// OwnersIn indexes the skills of a snapshot, masked and folded ones too. It reads no file.
func OwnersIn(s *layers.Snapshot) Owners {
	o := Owners{byFolder: make(map[string][]resident, len(s.Entries()))}
	for _, entry := range s.Entries() {
		for _, c := range entry.EveryCopy() {
			if c.Layer == layers.Bundled {
				continue
			}
			files := []string{c.Skill.Path}
			if c.Skill.Real != "" && c.Skill.Real != c.Skill.Path {
				files = append(files, c.Skill.Real)
			}
			for _, place := range entry.Places {
				if place.Kind == layers.Link && place.Of == c.Skill.Path && !slices.Contains(files, place.Path) {
					files = append(files, place.Path)
				}
			}
			for _, file := range files {
				dir := filepath.Dir(file)
				o.byFolder[dir] = append(o.byFolder[dir], resident{skill: c.Skill, path: file, shown: entry.Shown(c).Skill})
			}
		}
	}
	o.document = s.Document
	return o
}

// Of returns the skills that own the file at an absolute path, or that did before it was deleted.
// There are several only if skills without folders of their own link to one file.
func (o Owners) Of(file string) (skills []*model.Skill) {
	for _, owner := range o.residentsOf(file) {
		skills = append(skills, owner.skill)
	}
	return skills
}

// Shown returns the skill under which a file is listed: its first owner, or the copy into which that was folded.
// It returns nil for a file of no skill.
func (o Owners) Shown(file string) *model.Skill {
	if owners := o.residentsOf(file); owners != nil {
		return owners[0].shown
	}
	return nil
}

// IsSkillFile reports whether a file is a skill's own, or a link to one.
func (o Owners) IsSkillFile(file string) bool {
	return slices.ContainsFunc(o.byFolder[filepath.Dir(file)], func(r resident) bool { return r.path == file })
}

// SkillFileAbove returns the nearest SKILL.md in the folders above a path, as far as its repository reaches, or "".
// It finds a skill that no snapshot has, such as a new one or a fixture.
func SkillFileAbove(files tree.Tree, path string) string {
	dirs, _ := paths.UpToGitRoot(filepath.Dir(path))
	for _, dir := range dirs {
		if file := filepath.Join(dir, "SKILL.md"); files.Exists(file) {
			return file
		}
	}
	return ""
}

func (o Owners) residentsOf(file string) []resident {
	for _, r := range o.byFolder[filepath.Dir(file)] {
		if r.path == file {
			return []resident{r}
		}
	}
	if o.document != nil {
		if c, isDocument := o.document(file); isDocument {
			return []resident{{skill: c.Skill, path: file, shown: c.Skill}}
		}
	}
	for _, dir := range paths.Ancestors(filepath.Dir(file)) {
		relative, _ := paths.Within(dir, file)
		var owners []resident
		for _, r := range o.byFolder[dir] {
			if claims(r.skill, filepath.ToSlash(relative)) {
				owners = append(owners, r)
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
