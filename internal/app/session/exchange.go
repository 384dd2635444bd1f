package session

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/write/extract"
	"skillbench/layers"
	"skillbench/model"
)

// Held is a file as an editor holds it, with the bytes that the editor last read or wrote.
type Held struct {
	Document textfile.Document
	Base     []byte
}

// text has LF line ends, and keeps invalid bytes.
func (h Held) text() string {
	lines := make([]string, len(h.Document.Lines))
	for i, line := range h.Document.Lines {
		lines[i] = line.Text
	}
	return strings.Join(lines, "\n")
}

// PlanMove plans the move of the section that holds a line of a skill's file, which is among the held files.
// The exchanges start from what the editor has seen on disk, so they overwrite no change that it has missed.
func (s *Session) PlanMove(path string, line int, held map[string]Held) (extract.Move, []Exchange, error) {
	saved := s.Saved()
	skill := skillAt(saved, path)
	if skill == nil {
		return extract.Move{}, nil, errors.New("a section can be moved only out of a skill's own file")
	}
	request := extract.Request{Unsaved: map[string]string{}}
	for open, file := range held {
		if !bytes.Equal(file.Document.Bytes(), file.Base) {
			request.Unsaved[open] = file.text()
		}
	}
	for _, section := range extract.Sections(held[path].text()) {
		if section.Line <= line {
			request.Line = section.Line
		}
	}
	if request.Line == 0 {
		return extract.Move{}, nil, errors.New("the cursor is in no section; put it on or below a heading")
	}
	move, err := extract.Plan(saved, skill, request)
	if err != nil {
		return move, nil, err
	}
	exchanges, err := exchangesOf(move, held)
	return move, exchanges, err
}

// skillAt also finds a copy that is folded into another, since an agent's view may open that one.
func skillAt(s *layers.Snapshot, path string) *model.Skill {
	for _, entry := range s.Entries() {
		for _, c := range entry.EveryCopy() {
			if c.Skill.Path == path {
				return c.Skill
			}
		}
	}
	return nil
}

func exchangesOf(move extract.Move, held map[string]Held) (exchanges []Exchange, err error) {
	// An identical copy follows a held file, and so starts from the same bytes on disk.
	bases := map[string][]byte{}
	for _, edit := range move.Edits {
		exchange := Exchange{Path: edit.Path, From: edit.Before, To: edit.After}
		if file, isHeld := held[edit.Path]; isHeld && !edit.IsNew {
			if file.text() != (Held{Document: textfile.Open(edit.Before)}).text() {
				return nil, fmt.Errorf("%s differs from the text that would be moved; save or reload it first", edit.Path)
			}
			bases[string(edit.Before)] = append([]byte{}, file.Base...)
		}
		if base, isKnown := bases[string(edit.Before)]; isKnown && !edit.IsNew {
			exchange.From = base
		}
		exchanges = append(exchanges, exchange)
	}
	return exchanges, nil
}

// Exchange takes a file from one content to another. A nil content means that there is no file.
type Exchange struct {
	Path     string
	From, To []byte
}

// Exchange changes all of the files or none. It fails if one of them does not hold what it is to be taken from.
func (s *Session) Exchange(title string, files []Exchange) error {
	set := changeset.Set{Title: title}
	for _, file := range files {
		switch {
		case file.From == nil:
			set.Create(paths.Real(file.Path), file.To, 0o644)
		case file.To == nil:
			set.Replace(file.Path, file.From, file.From) // Only a file that nobody has changed is removed.
			set.Remove(file.Path)
			dir := filepath.Dir(file.Path)
			set.Prune(dir, filepath.Dir(dir))
		default:
			set.Replace(file.Path, file.From, file.To)
		}
	}
	return set.Apply(s.options.Getenv)
}
