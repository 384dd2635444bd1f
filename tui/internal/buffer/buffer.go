// Package buffer is the text under the editor: lines, a cursor, a selection and
// undo. It keeps every byte that is not edited, and an edit costs only its lines.
package buffer

import (
	"slices"
	"strings"
	"unicode"

	"skillbench/internal/base/textfile"
)

// Pos is a place between two bytes of a line. Both count from 0.
type Pos struct{ Line, Offset int }

// Before reports whether p comes first.
func (p Pos) Before(q Pos) bool { return p.Line < q.Line || p.Line == q.Line && p.Offset < q.Offset }

// Buffer is an open file.
type Buffer struct {
	doc            textfile.Document
	cursor, anchor Pos
	undo, redo     []change
	// version names the text as it stands. Undo brings an old version back.
	version, newest int
	// run is the kind of edit that the next may join, to be undone as one.
	run run
	// unchanged is how many lines at the top no edit has touched since it was last taken.
	unchanged int
}

type run uint8

const (
	noRun run = iota
	typing
	erasing
)

// change replaces lines, and can be turned round.
type change struct {
	at       int
	from, to state
}

type state struct {
	lines   []textfile.Line
	cursor  Pos
	version int
	// whole is set if the file's format changes too.
	whole *textfile.Document
}

// New opens data, with the cursor at its start.
func New(data []byte) *Buffer { return &Buffer{doc: textfile.Open(data)} }

// Document returns a copy of the text that later edits leave alone.
func (b *Buffer) Document() textfile.Document {
	doc := b.doc
	doc.Lines = slices.Clone(doc.Lines)
	return doc
}

// Format returns the file's encoding.
func (b *Buffer) Format() textfile.Format { return b.doc.Format }

// Len returns the number of lines.
func (b *Buffer) Len() int { return len(b.doc.Lines) }

// Line returns a line without its end.
func (b *Buffer) Line(i int) string { return b.doc.Lines[i].Text }

// Version is equal for two moments only if the text is.
func (b *Buffer) Version() int { return b.version }

// Seal ends the run of typing, so that undo can return to this very version.
func (b *Buffer) Seal() { b.run = noRun }

// TakeUnchanged returns how many lines at the top are as they were at the last call.
func (b *Buffer) TakeUnchanged() int {
	n := b.unchanged
	b.unchanged = b.Len()
	return n
}

// Cursor returns where typing goes.
func (b *Buffer) Cursor() Pos { return b.cursor }

// Selection returns the ends of the selection in order. They are equal if there is none.
func (b *Buffer) Selection() (from, to Pos) {
	if b.cursor.Before(b.anchor) {
		return b.cursor, b.anchor
	}
	return b.anchor, b.cursor
}

// Selected returns the selected text, with LF line ends.
func (b *Buffer) Selected() string {
	from, to := b.Selection()
	var lines []string
	for i := from.Line; i <= to.Line; i++ {
		lines = append(lines, b.Line(i))
	}
	last := len(lines) - 1
	lines[last] = lines[last][:to.Offset]
	lines[0] = lines[0][from.Offset:]
	return strings.Join(lines, "\n")
}

// Move puts the cursor at the nearest place to p. With extend it drags the selection along.
func (b *Buffer) Move(p Pos, extend bool) {
	b.cursor = b.clamp(p)
	b.run = noRun
	if !extend {
		b.anchor = b.cursor
	}
}

func (b *Buffer) clamp(p Pos) Pos {
	p.Line = max(0, min(p.Line, b.Len()-1))
	p.Offset = max(0, min(p.Offset, len(b.Line(p.Line))))
	return p
}

// Insert replaces the selection with text, whose line ends become the file's own.
func (b *Buffer) Insert(text string) {
	from, to := b.Selection()
	kind := noRun
	if from == to && len([]rune(text)) == 1 && text != "\n" {
		kind = typing
	}
	b.replace(from, to, text, kind)
	if strings.ContainsFunc(text, unicode.IsSpace) {
		b.run = noRun // Undo takes back a word at a time.
	}
}

// Erase deletes the selection, or without one the text between the cursor and p.
func (b *Buffer) Erase(p Pos) {
	from, to := b.Selection()
	kind := noRun
	if from == to {
		from = b.clamp(p)
		kind = erasing
		if to.Before(from) {
			from, to = to, from
		}
	}
	b.replace(from, to, "", kind)
}

func (b *Buffer) replace(from, to Pos, text string, kind run) {
	if from == to && text == "" {
		return
	}
	lines := textfile.SplitLines(text)
	last := len(lines) - 1
	for i := range lines {
		lines[i].End = b.doc.EndNear(from.Line)
	}
	lines[0].Text = b.Line(from.Line)[:from.Offset] + lines[0].Text
	cursor := Pos{Line: from.Line + last, Offset: len(lines[last].Text)}
	lines[last].Text += b.Line(to.Line)[to.Offset:]
	lines[last].End = b.doc.Lines[to.Line].End
	replaced := slices.Clone(b.doc.Lines[from.Line : to.Line+1])
	b.record(change{at: from.Line, from: state{lines: replaced}, to: state{lines: lines, cursor: cursor}}, kind)
}

// Replace swaps in a whole new file, as one step that can be undone.
func (b *Buffer) Replace(data []byte) {
	old := b.Document()
	fresh := textfile.Open(data)
	from := state{lines: old.Lines, whole: &old}
	to := state{lines: fresh.Lines, whole: &fresh, cursor: Pos{Line: b.cursor.Line}}
	b.record(change{from: from, to: to}, noRun)
}

func (b *Buffer) record(c change, kind run) {
	b.newest++
	c.from.cursor = b.cursor
	c.from.version = b.version
	c.to.version = b.newest
	b.apply(c)
	last := len(b.undo) - 1
	continuesRun := kind != noRun && kind == b.run
	if continuesRun && b.undo[last].at == c.at && len(b.undo[last].to.lines) == len(c.from.lines) {
		b.undo[last].to = c.to
	} else {
		b.undo = append(b.undo, c)
	}
	b.redo, b.run = nil, kind
}

func (b *Buffer) apply(c change) {
	lines := slices.Replace(b.doc.Lines, c.at, c.at+len(c.from.lines), c.to.lines...)
	if c.to.whole != nil {
		b.doc = *c.to.whole
	}
	b.doc.Lines = lines
	b.version = c.to.version
	b.unchanged = min(b.unchanged, c.at)
	b.cursor = b.clamp(c.to.cursor)
	b.anchor = b.cursor
}

// Undo takes the last step back, if there is one.
func (b *Buffer) Undo() bool { return b.turn(&b.undo, &b.redo) }

// Redo does again what Undo took back.
func (b *Buffer) Redo() bool { return b.turn(&b.redo, &b.undo) }

func (b *Buffer) turn(from, onto *[]change) bool {
	if len(*from) == 0 {
		return false
	}
	c := (*from)[len(*from)-1]
	c.from, c.to = c.to, c.from
	b.apply(c)
	*from = (*from)[:len(*from)-1]
	*onto = append(*onto, c)
	b.run = noRun
	return true
}

// NextRedo returns the version that Redo would bring back, or -1.
func (b *Buffer) NextRedo() int {
	if len(b.redo) == 0 {
		return -1
	}
	return b.redo[len(b.redo)-1].from.version
}
