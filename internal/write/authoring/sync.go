package authoring

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/generated"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Sync is a change that makes the project's other copies of a skill the same as one of them.
type Sync struct {
	From *model.Skill
	// Notes name what the change leaves as it is.
	Notes []string

	edits []changeset.Edit
	place paths.Place
}

// SyncedCopies returns the copies of an entry that a project keeps for its agents, the winner first.
// A draft, a backup, a translation and another skill that merely has the same name are not among them.
func SyncedCopies(s *layers.Snapshot, entry *layers.Entry) []layers.Copy {
	isApart := func(c layers.Copy) bool {
		return c.Layer != layers.Project || c.Skill != entry.Skill && !s.Drifted(entry.Copy, c)
	}
	copies := slices.DeleteFunc(entry.Copies(), isApart)
	for _, repeat := range entry.Repeats {
		isRepeated := func(c layers.Copy) bool { return c.Skill.Path == repeat.Of }
		if repeat.Kind != layers.Translation && slices.ContainsFunc(copies, isRepeated) {
			copies = append(copies, repeat.Copy)
		}
	}
	return copies
}

// PlanSync plans to write the files of one of the SyncedCopies over those of the others. It deletes no file.
func PlanSync(s *layers.Snapshot, entry *layers.Entry, from *model.Skill) (Sync, error) {
	change := Sync{From: from, place: query.Place(s)}
	contents, err := from.Contents()
	if err != nil {
		return Sync{}, err
	}
	resources, private, err := from.Shareable()
	if err != nil {
		return Sync{}, err
	}
	for _, resource := range private {
		change.Notes = append(change.Notes, resource.Path+" is not copied, as git ignores it")
	}
	for _, c := range SyncedCopies(s, entry) {
		switch short := change.place.Short(c.Skill.Path); {
		case c.Skill.Path == from.Path:
		case generated.Is(textfile.TextOf(c.Skill.Path)) && !c.Skill.SameText(from):
			change.Notes = append(change.Notes, short+" is generated, and stays as it is")
		default:
			change.write(s, c.Skill.Path, contents.Data, 0)
			if err := change.copyResources(s, resources, c.Skill); err != nil {
				return Sync{}, err
			}
		}
	}
	return change, nil
}

func (y *Sync) copyResources(s *layers.Snapshot, resources []model.Resource, to *model.Skill) error {
	own, err := to.Resources()
	if err != nil {
		return err
	}
	for _, resource := range resources {
		own = slices.DeleteFunc(own, func(other model.Resource) bool { return other.Path == resource.Path })
		if resource.Refused != "" || resource.Shared {
			continue
		}
		data, err := resource.Read()
		if err != nil {
			return err
		}
		y.write(s, filepath.Join(filepath.Dir(to.Path), filepath.FromSlash(resource.Path)), data, resource.Mode)
	}
	var kept []string
	for _, resource := range own {
		kept = append(kept, resource.Path)
	}
	if kept != nil {
		folder := y.place.Short(filepath.Dir(to.Path))
		y.Notes = append(y.Notes, folder+" keeps the files that only it has: "+words.Some(kept, 3, "other"))
	}
	return nil
}

// write plans a file. One that exists takes only the run bits from mode, and nothing if mode is zero.
func (y *Sync) write(s *layers.Snapshot, path string, data []byte, mode fs.FileMode) {
	edit := changeset.Edit{Path: path, After: data, IsNew: !paths.Exists(path), Mode: mode}
	if info, err := os.Stat(path); err == nil {
		edit.Before, _ = os.ReadFile(path) // The change fails if the file cannot be read.
		edit.Mode = 0
		if old := info.Mode().Perm(); mode != 0 && old&0o100 != mode&0o100 {
			edit.Mode = old&^0o111 | mode&0o111
		}
	}
	isPlanned := func(other changeset.Edit) bool { return paths.Real(other.Path) == paths.Real(path) }
	switch {
	case !edit.IsNew && edit.Mode == 0 && bytes.Equal(edit.Before, data):
	case !query.InProject(s, path):
		y.Notes = append(y.Notes, y.place.Short(path)+" lies outside the project or in a submodule, and stays as it is")
	case !slices.ContainsFunc(y.edits, isPlanned):
		y.edits = append(y.edits, edit)
	}
}

// Files returns how many files the change writes.
func (y Sync) Files() int { return len(y.edits) }

// Diff shows the change as a unified diff.
func (y Sync) Diff() string { return changeset.Diff(y.place.Short, y.edits...) }

// Apply writes every file or none.
func (y Sync) Apply(getenv func(string) string) (Outcome, error) {
	const format = "made the copies of %s the same as %s, in %s"
	outcome := Outcome{Name: y.From.Name, Path: y.From.Path, Notes: y.Notes}
	outcome.Message = fmt.Sprintf(format, y.From.Name, y.place.Short(y.From.Path), words.Count(len(y.edits), "file"))
	set := changeset.Set{Title: "the syncing of " + y.From.Name, NeedsHistory: true}
	set.Edit(y.edits...)
	return outcome, set.Apply(getenv)
}
