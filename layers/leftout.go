package layers

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// Ignored returns the folders and files that hold skills, and that were not read because git ignores them.
// It looks only a few folders into each. Options.All brings those skills in.
func (s *Snapshot) Ignored() []string {
	return slices.DeleteFunc(slices.Clone(s.tree.ignored), func(path string) bool { return !s.showsSkill(path) })
}

func (s *Snapshot) showsSkill(path string) bool {
	if !s.layout.view.IsDir(path) {
		return filepath.Base(path) == "SKILL.md"
	}
	// An ignored folder may hold a whole build.
	const mostListed = 200
	queue := []string{path}
	for i := 0; i < len(queue) && i < mostListed; i++ {
		entries, _ := s.layout.view.List(queue[i]) // A folder that cannot be listed shows no skill.
		for _, entry := range entries {
			if entry.Name == "SKILL.md" {
				return true
			}
			if entry.Type.IsDir() && !paths.IsSkipped(entry.Name) {
				queue = append(queue, paths.Child(queue[i], entry.Name))
			}
		}
	}
	return false
}

// UnusedManifests returns the files X.yaml that lie beside a folder X.skills, and that are not the manifest in use.
func (s *Snapshot) UnusedManifests() []string {
	isUsed := func(path string) bool { return s.Manifest() != nil && s.Manifest().Path == path }
	return slices.DeleteFunc(slices.Clone(s.tree.manifests), isUsed)
}

var (
	templateFolder = work.LazyRegexp(`(?i)(?:^|/)[_.]*(?:skills?[-_])?` +
		`(?:templates?|skeletons?|scaffolds?|scaffolding|boilerplates?|starters?)_*/`)
	// blankName and blankDescription match what a skeleton has where its user is to write.
	blankName = work.LazyRegexp(`(?i)[{}<>\[\]$%]|^__|\b(?:todo|tbd|placeholder|changeme|replace-?me)\b|` +
		`^(?:(?:my|your|new|blank|example|the|template)[-_ ])*(?:skill|name|template)(?:[-_ ](?:name|here|template))*$`)
	blankDescription = work.LazyRegexp(`(?i)^(?:[{<\[$%]|__|\.\.\.|…|todo\b|tbd\b|fixme\b|placeholder\b|` +
		`(?:replace|fill in|edit) (?:this|me|with)\b|$)|\bwhat (?:this|the|your) skill does\b|\bdescription (?:goes )?here\b`)
)

// isSkeleton reports whether a search has found a file that authors copy to start a skill: it lies in a folder such as
// templates, and leaves its name or its description to be filled in.
func (s *scanner) isSkeleton(f *file) bool {
	top := s.roots[f.rank].top
	if s.readAll || top == "" || f.skill == nil || f.skill.Dialect == model.Flat {
		return false
	}
	// Most paths are ruled out without the cost of a pattern.
	relative, _ := paths.Within(s.roots[f.rank].Path, f.path)
	if !words.ContainsAny(strings.ToLower(relative), "plate", "skeleton", "scaffold", "starter") ||
		!templateFolder().MatchString(filepath.ToSlash(relative)) {
		return false
	}
	name := f.skill.Field("name")
	isNameBlank := name != nil && (!name.Value.IsString() || blankName().MatchString(name.Value.String()))
	return isNameBlank || blankDescription().MatchString(f.skill.Description)
}
