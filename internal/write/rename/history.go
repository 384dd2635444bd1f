package rename

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/store"
)

// History applies renames, and keeps a record of each, so that the last one can be taken back past later writes.
// A record is written and removed in the same step as its files, so the history of all writes keeps the two in line.
type History struct {
	records store.Folder[record]
	getenv  func(string) string
}

// UsersHistory returns the history in the user's state folder.
func UsersHistory(getenv func(string) string) History {
	return History{records: store.Of[record](getenv, "renames"), getenv: getenv}
}

// record is an applied plan.
type record struct {
	Old   string       `json:"old"`
	New   string       `json:"new"`
	Path  string       `json:"path"`
	Top   string       `json:"top"`
	Files []recordFile `json:"files"`
	Links []Relink     `json:"links"`
	Moves []Move       `json:"moves"`
}

type recordFile struct {
	Path string `json:"path"`
	Was  []byte `json:"was,omitempty"`
	Now  []byte `json:"now,omitempty"`
	// Patch stands for both texts of a file of settings.
	Patch *changeset.Patch `json:"patch,omitempty"`
}

// Apply makes all of a plan's changes, or none.
func (h History) Apply(plan *Plan, now time.Time) error {
	r := record{Old: plan.Old, New: plan.New, Path: plan.oldPath, Top: plan.top}
	r.Links, r.Moves = plan.Links, plan.Moves
	set := changeset.Set{Title: "the rename of " + plan.Old + " to " + plan.New}
	for _, edit := range plan.Edits {
		set.Replace(edit.Path, edit.Was, edit.Now)
		file := recordFile{Path: edit.Path, Was: edit.Was, Now: edit.Now}
		if edit.isSettings {
			file = recordFile{Path: edit.Path, Patch: changeset.PatchOf(edit.Was, edit.Now)}
		}
		r.Files = append(r.Files, file)
	}
	for _, move := range plan.Moves {
		set.Move(move.From, move.To)
	}
	for _, link := range plan.Links {
		set.Remove(plan.After(link.Path))
		set.Link(plan.After(link.Path), link.Now)
	}
	data, err := h.records.Prepare(store.NameAt(now), r)
	if err != nil {
		return err
	}
	set.Create(h.records.Path(store.NameAt(now)), data, 0o600)
	return set.Apply(h.getenv)
}

// Undone is a rename that was taken back. Path is the skill's file again.
type Undone struct{ Old, New, Path string }

// Undo takes back the last rename that was made in one of the folders, or in the repository around one.
func (h History) Undo(dirs []string) (Undone, error) {
	for _, listed := range slices.Backward(h.records.List("")) {
		r, isKept := h.records.Get(listed.Name)
		if !isKept || !slices.ContainsFunc(dirs, r.concerns) {
			continue
		}
		if err := h.takeBack(r, h.records.Path(listed.Name)); err != nil {
			const format = "the rename of %s to %s cannot be undone: %w; to keep later changes, rename %[2]s to %[1]s"
			return Undone{}, fmt.Errorf(format, r.Old, r.New, err)
		}
		return Undone{Old: r.Old, New: r.New, Path: r.Path}, nil
	}
	return Undone{}, errors.New("nothing was renamed here")
}

func (r record) concerns(dir string) bool {
	_, inside := paths.Within(r.Top, paths.Real(dir))
	return inside
}

func (h History) takeBack(r record, recordPath string) error {
	set := changeset.Set{Title: "the undoing of the rename of " + r.Old}
	for _, move := range slices.Backward(r.Moves) {
		set.Move(move.To, move.From)
	}
	for _, link := range r.Links {
		place := movedPath(link.Path, r.Moves)
		// Only a link may be removed, and not whatever has taken its place since.
		if target, err := os.Readlink(place); err != nil || target != link.Now {
			return fmt.Errorf("the link %s was changed since", place)
		}
		set.Remove(link.Path)
		set.Link(link.Path, link.Was)
	}
	for _, file := range r.Files {
		if file.Patch != nil {
			set.Update(file.Path, file.Patch.Revert)
		} else {
			set.Replace(file.Path, file.Now, file.Was)
		}
	}
	set.Remove(recordPath)
	return set.Apply(h.getenv)
}

// movedPath returns where a real path lies after some moves.
func movedPath(path string, moves []Move) string {
	for _, move := range moves {
		if rest, ok := strings.CutPrefix(path, move.From); ok && (rest == "" || rest[0] == filepath.Separator) {
			path = move.To + rest
		}
	}
	return path
}
