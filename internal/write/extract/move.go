package extract

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/store"
	"skillbench/internal/base/textfile"
)

// Move is the planned move of a section, or the undoing of one.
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

	isUndo bool
}

// Edit is a file before and after a move. Before includes what an editor had not saved, so an undo loses none of it.
type Edit struct {
	Path   string `json:"path"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
	IsNew  bool   `json:"new"`

	onDisk []byte
}

// history has the moves out of one skill, oldest first.
type history struct {
	Moves []record `json:"moves"`
}

// record is a move that can be undone.
type record struct {
	Section string `json:"section"`
	Path    string `json:"path"`
	Edits   []Edit `json:"edits"`
}

const mostRecords = 20

func historyOf(getenv func(string) string) store.Folder[history] {
	return store.Of[history](getenv, "extractions")
}

func recordsOf(skillFile string, getenv func(string) string) []record {
	kept, _ := historyOf(getenv).Get(keyOf(skillFile))
	return kept.Moves
}

func keyOf(skillFile string) string {
	return strings.ReplaceAll(textfile.Hash([]byte(paths.Real(skillFile))), ":", "-")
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
		if m.isUndo {
			from, to, before, after = to, from, after, before
		}
		text.WriteString(diff.Unified(from, to, before, after))
	}
	return text.String()
}

// Apply writes every file or none. It fails if a file has changed since the plan was made.
func (m Move) Apply(getenv func(string) string) error {
	set := changeset.Set{Title: "the move of a section of " + m.Name}
	for _, edit := range m.Edits {
		switch {
		case m.isUndo && edit.IsNew:
			set.Replace(edit.Path, edit.After, edit.After) // This step fails if someone has edited the file.
			set.Remove(edit.Path)
			set.Prune(filepath.Dir(edit.Path), m.folderOf(edit.Path))
		case m.isUndo:
			set.Replace(edit.Path, edit.After, edit.Before)
		case edit.IsNew:
			set.Create(edit.Path, edit.After, 0o644)
		default:
			set.Replace(edit.Path, edit.onDisk, edit.After)
		}
	}
	folder, key := historyOf(getenv), keyOf(m.Source)
	records := recordsOf(m.Source, getenv)
	if m.isUndo {
		records = records[:max(0, len(records)-1)]
	} else {
		records = append(records, record{Section: m.Section, Path: m.Path, Edits: m.Edits})
	}
	data, err := folder.Prepare(key, history{Moves: records[max(0, len(records)-mostRecords):]})
	if err != nil {
		return fmt.Errorf("nothing was moved, because the record for an undo cannot be kept: %w", err)
	}
	set.Write(folder.Path(key), data, 0o600)
	return set.Apply(getenv)
}

// folderOf returns the folder of the copy of the skill that a reference belongs to.
func (m Move) folderOf(reference string) string {
	for _, dir := range paths.Ancestors(filepath.Dir(reference)) {
		skillFile := filepath.Join(dir, filepath.Base(m.Source))
		if slices.ContainsFunc(m.Edits, func(edit Edit) bool { return edit.Path == skillFile }) {
			return dir
		}
	}
	return filepath.Dir(reference)
}

// LastMoved returns the heading of the section that was last moved out of a skill's file, or "".
func LastMoved(skillFile string, getenv func(string) string) string {
	records := recordsOf(skillFile, getenv)
	if len(records) == 0 {
		return ""
	}
	return records[len(records)-1].Section
}

// PlanUndo takes back the last move out of a skill's file, unless one of its files has been edited since.
func PlanUndo(name, skillFile string, getenv func(string) string) (Move, error) {
	records := recordsOf(skillFile, getenv)
	if len(records) == 0 {
		return Move{}, fmt.Errorf("no section of %s was moved, so there is nothing to undo", name)
	}
	last := records[len(records)-1]
	for _, edit := range last.Edits {
		if now, err := textfile.Read(edit.Path); err != nil || !bytes.Equal(now, edit.After) {
			const format = "%s has changed since “%s” was moved, so nothing was undone; take that change back first"
			return Move{}, fmt.Errorf(format, edit.Path, last.Section)
		}
	}
	return Move{
		Name: name, Source: skillFile, Path: last.Path, Section: last.Section, Edits: last.Edits, isUndo: true,
		Message: fmt.Sprintf("moved “%s” back into %s", last.Section, name),
	}, nil
}
