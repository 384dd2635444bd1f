package update

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/store"
	"skillbench/internal/base/textfile"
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

// record is an applied change. The files are in the order in which they were written.
type record struct {
	Skill string       `json:"skill"`
	Files []recordFile `json:"files"`
}

type recordFile struct {
	Path string   `json:"path"`
	Was  *version `json:"was"`
	Now  *version `json:"now"`
}

// version is nil for a file that does not exist.
type version struct {
	Data       []byte `json:"data"`
	Executable bool   `json:"executable"`
}

func history(getenv func(string) string) store.Folder[record] {
	return store.Of[record](getenv, "merges")
}

// historyOf returns the name below which the merges of one skill are kept.
func historyOf(skill *model.Skill) string { return textfile.Hash([]byte(paths.Real(skill.Path)))[:16] }

// Apply writes the files and the base, all or none, and keeps what an undo needs.
func (c *Change) Apply(getenv func(string) string) (authoring.Outcome, error) {
	skill := c.sides.Skill
	r, err := c.record()
	if err != nil {
		return authoring.Outcome{}, err
	}
	set := changeset.Set{Title: "the update of " + skill.Name}
	for _, file := range r.Files {
		planStep(&set, file.Path, file.Was, file.Now, skill)
	}
	name := filepath.Join(historyOf(skill), store.NameAt(time.Now()))
	data, err := history(getenv).Prepare(name, r)
	if err != nil {
		return authoring.Outcome{}, err
	}
	set.Create(history(getenv).Path(name), data, 0o600)
	message := fmt.Sprintf("merged the original into %s, which changed %s", skill.Name, words.Count(len(c.now), "file"))
	if c.sides.Base == nil {
		message = "the original of today is now the base of " + skill.Name
	}
	return authoring.Outcome{Name: skill.Name, Path: skill.Path, Message: message}, set.Apply(getenv)
}

func (c *Change) record() (record, error) {
	skill := c.sides.Skill
	r := record{Skill: paths.Real(skill.Path)}
	dir := filepath.Dir(r.Skill)
	for _, relative := range override.Paths(c.now) {
		path := filepath.Join(dir, filepath.FromSlash(relative))
		if relative == override.OwnFile {
			path = r.Skill
		}
		if paths.Real(path) != path {
			return r, fmt.Errorf("%s leads through a link, which a merge does not follow; replace it by a copy", path)
		}
		r.Files = append(r.Files, recordFile{Path: path, Was: (*version)(c.was[relative]), Now: (*version)(c.now[relative])})
	}
	base := recordFile{Path: override.BasePath(skill.Path), Now: &version{Data: c.sides.Next.Bytes()}}
	if c.sides.Base != nil {
		base.Was = &version{Data: c.sides.Stored}
	}
	r.Files = append(r.Files, base)
	return r, override.CheckPlace(base.Path)
}

// planStep takes a file from one version to another. It fails if the file no longer holds the first.
func planStep(set *changeset.Set, path string, from, to *version, skill *model.Skill) {
	if from != nil && to != nil && from.Executable == to.Executable {
		set.Replace(path, from.Data, to.Data)
		return
	}
	if from != nil {
		set.Replace(path, from.Data, from.Data)
		set.Remove(path)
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

// Undoing takes back the last update of a skill.
type Undoing struct {
	skill  *model.Skill
	name   string
	record record
}

// PlanUndo finds the last update of a skill that was not undone.
func PlanUndo(skill *model.Skill, getenv func(string) string) (Undoing, error) {
	for _, listed := range slices.Backward(history(getenv).List(historyOf(skill))) {
		if r, isKept := history(getenv).Get(listed.Name); isKept {
			return Undoing{skill: skill, name: listed.Name, record: r}, nil
		}
	}
	return Undoing{}, fmt.Errorf("%s has no update to undo", skill.Name)
}

// Apply restores the files and the base, unless one of them was changed since.
func (u Undoing) Apply(getenv func(string) string) (authoring.Outcome, error) {
	set := changeset.Set{Title: "the undoing of the update of " + u.skill.Name}
	for _, file := range slices.Backward(u.record.Files) {
		planStep(&set, file.Path, file.Now, file.Was, u.skill)
	}
	set.Remove(history(getenv).Path(u.name))
	if err := set.Apply(getenv); err != nil {
		const format = "the update of %s cannot be undone: %w; take back your later edits first"
		return authoring.Outcome{}, fmt.Errorf(format, u.skill.Name, err)
	}
	return authoring.Outcome{Name: u.skill.Name, Path: u.skill.Path, Message: "undid the update of " + u.skill.Name}, nil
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
