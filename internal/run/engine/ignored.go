package engine

import (
	"path/filepath"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/model"
)

// ignoredFiles tells which files git ignores inside a skill. It serves one call of a tool.
type ignoredFiles struct {
	owners func() query.Owners
	// bySkill has the real paths of each skill's ignored files, by the skill's path.
	bySkill map[string]map[string]bool
	// met are the names that were asked about and are ignored.
	met []string
}

// has reports whether git ignores a file of a skill. The name is the one that the model knows the file by.
func (f *ignoredFiles) has(skill *model.Skill, file, name string) bool {
	if f == nil {
		return false
	}
	files, isKnown := f.bySkill[skill.Path]
	if !isKnown {
		files = map[string]bool{}
		_, private, _ := skill.Shareable() // What cannot be listed cannot be read either.
		for _, resource := range private {
			files[paths.Real(resource.File())] = true
		}
		f.bySkill[skill.Path] = files
	}
	if len(files) == 0 || !files[paths.Real(file)] {
		return false
	}
	f.met = addOnce(f.met, name)
	return true
}

// hasInWorkspace is has for a file that may belong to any skill.
func (f *ignoredFiles) hasInWorkspace(file, name string) bool {
	if f == nil {
		return false
	}
	file = paths.Real(file)
	for _, owner := range f.owners().Of(file) {
		if f.has(owner, file, name) {
			return true
		}
	}
	// The snapshot lacks the skills of folders that it does not search.
	for _, dir := range paths.Ancestors(filepath.Dir(file)) {
		if own := filepath.Join(dir, "SKILL.md"); paths.Exists(own) {
			return f.has(model.Parse(model.Source{Path: own}, nil), file, name)
		}
	}
	return false
}
