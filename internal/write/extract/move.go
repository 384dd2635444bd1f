package extract

import "skillbench/internal/base/changeset"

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
	Text string `json:"-"`
	Line int    `json:"-"`
	// Edits start from what an editor had not saved. Only that editor can then apply them.
	Edits []changeset.Edit `json:"-"`
}

// Report is the JSON of a move.
type Report struct {
	Move
	Diff    string `json:"diff"`
	Written bool   `json:"written"`
}

// Diff shows the change as a unified diff, in which short names the files.
func (m Move) Diff(short func(path string) string) string {
	return changeset.Diff(short, m.Edits...)
}

// Apply writes every file or none. It fails if a file has changed since the plan was made.
func (m Move) Apply(getenv func(string) string) error {
	set := changeset.Set{Title: "the move of “" + m.Section + "” out of " + m.Name}
	set.Edit(m.Edits...)
	return set.Apply(getenv)
}
