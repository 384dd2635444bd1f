package changeset

import (
	"cmp"
	"fmt"
	"io/fs"
	"strings"

	"skillbench/internal/base/diff"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// Edit is a file before and after a planned change.
type Edit struct {
	Path          string
	Before, After []byte
	IsNew         bool
	// Mode is the file's mode afterwards. If it is zero, a new file gets the usual one and an old file keeps its own.
	Mode fs.FileMode
}

// Edit adds the steps of some edits. Each fails if its file is no longer as it was planned for.
func (s *Set) Edit(edits ...Edit) {
	for _, e := range edits {
		switch {
		case e.IsNew:
			s.Create(e.Path, e.After, cmp.Or(e.Mode, 0o644))
		case e.Mode != 0:
			file := paths.Real(e.Path) // Links to the file stay.
			s.RemoveUnchanged(file, e.Before)
			s.Create(file, e.After, e.Mode)
		default:
			s.Replace(e.Path, e.Before, e.After)
		}
	}
}

// RemoveUnchanged deletes a file that still holds was. If it does not, Apply fails with textfile.ErrChanged.
func (s *Set) RemoveUnchanged(path string, was []byte) {
	s.Replace(path, was, was)
	s.Remove(path)
}

// Diff shows some edits as a unified diff, in which short names the files.
func Diff(short func(path string) string, edits ...Edit) string {
	var text strings.Builder
	for _, e := range edits {
		from, to := short(e.Path), short(e.Path)
		if e.IsNew {
			from = "/dev/null"
		} else if e.Mode != 0 {
			fmt.Fprintf(&text, "give %s the mode %o\n", to, e.Mode.Perm())
		}
		before, wasText := textfile.AsText(e.Before)
		after, isText := textfile.AsText(e.After)
		if !wasText || !isText {
			before, after = summaryOf(e.Before), summaryOf(e.After)
		}
		text.WriteString(diff.Unified(from, to, before, after))
	}
	return text.String()
}

func summaryOf(data []byte) string {
	return fmt.Sprintf("(%d bytes with the hash %.8s)\n", len(data), textfile.Hash(data))
}
