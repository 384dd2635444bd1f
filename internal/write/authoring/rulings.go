package authoring

import (
	"fmt"
	"slices"

	"skillbench/internal/base/changeset"
	"skillbench/internal/core/ruling"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// manifestForRulings starts a manifest that changes nothing but what is added to it.
const manifestForRulings = `extensions:
  skillbench:
    discover: true # skills are found, and the workbench opens, as if this file were not here
`

// RulingChange adds, replaces or removes a ruling in the manifest.
type RulingChange struct {
	Ruling ruling.Ruling
	// Outcome is what Apply will say.
	Outcome Outcome

	edit  changeset.Edit
	title string
}

// PlanRuling puts a ruling into the manifest, in the place of any on the same two lines. It writes nothing.
func PlanRuling(s *layers.Snapshot, r ruling.Ruling) (RulingChange, error) {
	earlier := slices.DeleteFunc(s.Rulings(), func(other ruling.Ruling) bool { return !other.Repeats(r) })
	change, err := planRulings(s, func(data []byte) (after []byte, err error) {
		r.ID = ruling.NextID(data)
		for i, other := range earlier {
			if i == 0 {
				r.ID = other.ID
			} else if data, err = ruling.Remove(data, other.ID); err != nil {
				return nil, err
			}
		}
		return ruling.Write(data, r)
	})
	change.Ruling = r
	verb := "making"
	if len(earlier) > 0 {
		verb = "replacing"
	}
	change.title = fmt.Sprintf("the %s of ruling %s on %s and %s", verb, r.ID, r.Lines[0].Skill, r.Lines[1].Skill)
	change.Outcome.Message = fmt.Sprintf("ruling %s: %s", r.ID, r.Summary())
	for _, other := range earlier {
		change.Outcome.Notes = append(change.Outcome.Notes, "it replaces the earlier ruling: "+other.Summary())
	}
	return change, err
}

// PlanRulingRemoval takes the ruling with an ID out of the manifest, also one that cannot be read. It writes nothing.
func PlanRulingRemoval(s *layers.Snapshot, id string) (RulingChange, error) {
	if s.Manifest().Setting("rulings").Field(id) == nil {
		return RulingChange{}, NoRulingError{ID: id}
	}
	change, err := planRulings(s, func(data []byte) ([]byte, error) { return ruling.Remove(data, id) })
	change.Ruling.ID, change.title = id, "the removal of ruling "+id
	change.Outcome.Message = "ruling " + id + " is removed"
	for _, r := range s.Rulings() {
		if r.ID == id {
			change.Ruling = r
			change.Outcome.Message += ": " + r.Summary()
		}
	}
	return change, err
}

// NoRulingError says that the manifest has no ruling with an ID.
type NoRulingError struct{ ID string }

func (e NoRulingError) Error() string {
	return fmt.Sprintf("there is no ruling %q; skillbench settle lists the rulings", e.ID)
}

func planRulings(s *layers.Snapshot, rewrite func(data []byte) ([]byte, error)) (RulingChange, error) {
	edit, err := planManifest(s, manifestForRulings, rewrite)
	if err != nil {
		return RulingChange{}, err
	}
	notes := notesOnManifest(s, edit)
	if edit.IsNew {
		notes[0] = query.Place(s).Short(edit.Path) + " is new; it only keeps rulings, so the same skills are found"
	}
	return RulingChange{Outcome: Outcome{Path: edit.Path, Notes: notes}, edit: edit}, nil
}

// leavesNothing reports whether the change takes the last ruling out of a manifest that was made only for rulings.
func (c RulingChange) leavesNothing() bool { return string(c.edit.After) == manifestForRulings }

// Diff shows the change as a unified diff, in which short names the manifest.
func (c RulingChange) Diff(short func(path string) string) string {
	edit := c.edit
	if c.leavesNothing() {
		edit.After = nil
	}
	return changeset.Diff(short, edit)
}

// Apply writes the manifest. It fails if that has changed since the change was planned.
func (c RulingChange) Apply(getenv func(string) string) (Outcome, error) {
	set := changeset.Set{Title: c.title}
	if c.leavesNothing() {
		set.RemoveUnchanged(c.edit.Path, c.edit.Before)
	} else {
		set.Edit(c.edit)
	}
	if err := set.Apply(getenv); err != nil {
		return Outcome{}, err
	}
	return c.Outcome, nil
}
