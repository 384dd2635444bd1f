package update

import (
	"fmt"
	"io/fs"
	"path/filepath"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/format/override"
	"skillbench/internal/write/authoring"
	"skillbench/model"
)

// Change is what a settled merge writes: the override's files that differ, and the new base.
type Change struct {
	sides    *override.Sides
	was, now override.Files
}

// SetBase returns the change that takes the original of today as the base, and leaves the override as it is.
func SetBase(sides *override.Sides) *Change { return &Change{sides: sides} }

// Diff returns what changes in the override, as a unified diff.
func (c *Change) Diff() string { return override.Diff("yours", "merged", c.was, c.now) }

// Apply writes the files and the base, all or none.
func (c *Change) Apply(getenv func(string) string) (authoring.Outcome, error) {
	skill := c.sides.Skill
	set := changeset.Set{Title: "the update of " + skill.Name}
	if err := c.addTo(&set); err != nil {
		return authoring.Outcome{}, err
	}
	message := fmt.Sprintf("merged the original into %s, which changed %s", skill.Name, words.Count(len(c.now), "file"))
	if c.sides.Base == nil {
		message = "the original of today is now the base of " + skill.Name
	}
	return authoring.Outcome{Name: skill.Name, Path: skill.Path, Message: message}, set.Apply(getenv)
}

func (c *Change) addTo(set *changeset.Set) error {
	skill := c.sides.Skill
	own := paths.Real(skill.Path)
	for _, relative := range override.Paths(c.now) {
		path := filepath.Join(filepath.Dir(own), filepath.FromSlash(relative))
		if relative == override.OwnFile {
			path = own
		}
		if paths.Real(path) != path {
			return fmt.Errorf("%s leads through a link, which a merge does not follow; replace it by a copy", path)
		}
		planStep(set, path, c.was[relative], c.now[relative], skill)
	}
	base := override.BasePath(skill.Path)
	set.Edit(changeset.Edit{Path: base, Before: c.sides.Stored, After: c.sides.Next.Bytes(), IsNew: c.sides.Base == nil})
	return override.CheckPlace(base)
}

// planStep takes a file from one version to another, of which nil is no file. It fails if the file no longer holds the first.
func planStep(set *changeset.Set, path string, from, to *override.File, skill *model.Skill) {
	if from != nil && to != nil && from.Executable == to.Executable {
		set.Replace(path, from.Data, to.Data)
		return
	}
	if from != nil {
		set.RemoveUnchanged(path, from.Data)
	}
	if to == nil {
		set.Prune(filepath.Dir(path), filepath.Dir(skill.Dir()))
		return
	}
	mode := fs.FileMode(0o644)
	if to.Executable {
		mode = 0o755
	}
	set.Create(path, to.Data, mode)
}

// Report says what an update did, or would do.
type Report struct {
	Name      string      `json:"name"`
	Path      string      `json:"path"`
	Message   string      `json:"message"`
	Notes     []string    `json:"notes"`
	Written   bool        `json:"written"`
	Diff      string      `json:"diff"`
	Conflicts []*Conflict `json:"conflicts"`
}
