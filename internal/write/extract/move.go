package extract

import (
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/textfile"
)

// Move is the planned move of a section.
type Move struct {
	// Name is the skill, Source is its file, and Path is the reference file.
	Name        string   `json:"name"`
	Source      string   `json:"source"`
	Path        string   `json:"path"`
	Section     string   `json:"section"`
	TokensSaved int      `json:"tokens_saved"`
	Message     string   `json:"message"`
	Notes       []string `json:"notes"`
	// Text is what the skill's file holds after the move, and Line is the line that points to the reference.
	Text  string `json:"-"`
	Line  int    `json:"-"`
	Edits []Edit `json:"-"`
}

// Edit is a file before and after a move. Before includes what an editor had not saved.
type Edit struct {
	Path   string
	Before []byte
	After  []byte
	IsNew  bool

	onDisk []byte
}

// Diff shows the change as a unified diff, in which short names the files.
func (m Move) Diff(short func(path string) string) string {
	var text strings.Builder
	for _, edit := range m.Edits {
		from, to := short(edit.Path), short(edit.Path)
		if edit.IsNew {
			from = "/dev/null"
		}
		before, _ := textfile.Decode(edit.Before)
		after, _ := textfile.Decode(edit.After)
		text.WriteString(diff.Unified(from, to, before, after))
	}
	return text.String()
}

// Apply writes every file or none. It fails if a file has changed since the plan was made.
func (m Move) Apply(getenv func(string) string) error {
	set := changeset.Set{Title: "the move of “" + m.Section + "” out of " + m.Name}
	for _, edit := range m.Edits {
		if edit.IsNew {
			set.Create(edit.Path, edit.After, 0o644)
		} else {
			set.Replace(edit.Path, edit.onDisk, edit.After)
		}
	}
	return set.Apply(getenv)
}
