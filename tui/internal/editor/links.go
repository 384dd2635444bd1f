package editor

import (
	"skillbench/internal/base/textfile"
	"skillbench/internal/write/authoring"
	"skillbench/model"
	"skillbench/tui/internal/pane"
)

// Place returns the line of the cursor.
func (e *Editor) Place() pane.Place {
	return pane.Place{Path: e.file.Path, Line: e.buffer.Cursor().Line + 1}
}

// Spot is where the cursor stood in a file.
type Spot struct {
	pane.Place
	offset int
}

// Spot returns where the cursor stands.
func (e *Editor) Spot() Spot { return Spot{Place: e.Place(), offset: e.buffer.Cursor().Offset} }

// Return puts the cursor on a spot of the open file, or near it if the text has changed since.
func (e *Editor) Return(to Spot) {
	e.GoTo(to.Line)
	for at := e.buffer.Cursor(); at.Offset < to.offset; at = e.buffer.Cursor() {
		next := e.buffer.Right(at)
		if next.Line != at.Line || next == at {
			break
		}
		e.buffer.Move(next, false)
	}
}

// followLink opens the file that the link at the cursor leads to.
func (e *Editor) followLink() {
	doc, cursor := e.buffer.Document(), e.buffer.Cursor()
	text, _ := textfile.Decode(doc.Bytes())
	column := len([]rune(doc.Lines[cursor.Line].Text[:cursor.Offset])) + 1
	e.host.FollowLink(authoring.LinkAt{Path: e.file.Path, Text: text, Line: cursor.Line + 1, Column: column})
}

// noticeNewName tells the host of a save that gave a skill another name.
func (e *Editor) noticeNewName(before, after []byte) {
	if e.preview.Skill == nil {
		return
	}
	source := e.preview.Skill.Source
	if oldName := model.ParseHeader(source, before).Name; oldName != model.ParseHeader(source, after).Name {
		e.host.NameSaved(e.file.Path, oldName)
	}
}
