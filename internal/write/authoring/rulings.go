package authoring

import (
	"fmt"
	"slices"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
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

	edit fileEdit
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
	change.Ruling.ID = id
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

func planRulings(s *layers.Snapshot, rewrite func(data []byte) ([]byte, error)) (change RulingChange, err error) {
	edit, start := fileEdit{isNew: s.Manifest() == nil}, []byte(manifestForRulings)
	if edit.isNew {
		edit.path, _ = newManifest(s)
	} else {
		edit.path = s.Manifest().Path
		edit.before, err = textfile.Read(edit.path)
		start = edit.before
	}
	short := query.Place(s).Short(edit.path)
	if edit.isNew && paths.Exists(edit.path) {
		return change, fmt.Errorf("this belongs in a manifest, and %s is not in use because the folders "+
			"were named; pass --manifest %s", short, short)
	}
	if err == nil {
		edit.after, err = rewrite(start)
	}
	if err != nil {
		return change, fmt.Errorf("%s: %w", short, err)
	}
	notes := notesOnManifest(s, edit)
	if edit.isNew {
		notes[0] = short + " is new; it only keeps rulings, so the same skills are found"
	}
	return RulingChange{Outcome: Outcome{Path: edit.path, Notes: notes}, edit: edit}, nil
}

// leavesNothing reports whether the change takes the last ruling out of a manifest that was made only for rulings.
func (c RulingChange) leavesNothing() bool { return string(c.edit.after) == manifestForRulings }

// Diff shows the change as a unified diff, in which short names the manifest.
func (c RulingChange) Diff(short func(path string) string) string {
	edit := c.edit
	if c.leavesNothing() {
		edit.after = nil
	}
	return diffOf([]fileEdit{edit}, short)
}

// Apply writes the manifest. It fails if that has changed since the change was planned.
func (c RulingChange) Apply(getenv func(string) string) (Outcome, error) {
	set := changeset.Set{Title: "the change to ruling " + c.Ruling.ID}
	if c.leavesNothing() && textfile.TextOf(c.edit.path) == string(c.edit.before) {
		set.Remove(c.edit.path)
	} else {
		c.edit.addTo(&set)
	}
	if err := set.Apply(getenv); err != nil {
		return Outcome{}, err
	}
	return c.Outcome, nil
}
