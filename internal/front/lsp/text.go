package lsp

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"skillbench/internal/app/assist"
	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// text is a file as the protocol counts it: lines from 0, ended by LF, CRLF or CR, and columns in UTF-16 units.
type text []textfile.Line

const byteOrderMark = "\ufeff"

func textOf(whole string) text { return textfile.SplitLines(whole) }

func units(s string) protocol.UInteger {
	count := 0
	for _, r := range s {
		count += utf16.RuneLen(r)
	}
	return protocol.UInteger(count)
}

// locate returns the line of a position, and its byte in that line. A position past an end is at that end.
func (t text) locate(at protocol.Position) (line, offset int) {
	if int(at.Line) >= len(t) {
		return len(t) - 1, len(t[len(t)-1].Text)
	}
	left := int(at.Character)
	for i, r := range t[at.Line].Text {
		if left -= utf16.RuneLen(r); left < 0 {
			return int(at.Line), i
		}
	}
	return int(at.Line), len(t[at.Line].Text)
}

// offset returns the byte of a position in the whole text.
func (t text) offset(at protocol.Position) int {
	line, offset := t.locate(at)
	for _, above := range t[:line] {
		offset += len(above.Text) + len(above.End)
	}
	return offset
}

// mark returns the byte order mark that opens a line. An editor that sends one counts it, and skillbench does not.
func (t text) mark(line int) string {
	if line == 0 && strings.HasPrefix(t[0].Text, byteOrderMark) {
		return byteOrderMark
	}
	return ""
}

func (t text) ourPosition(at protocol.Position) assist.Position {
	line, offset := t.locate(at)
	before := strings.TrimPrefix(t[line].Text[:offset], t.mark(line))
	return assist.Position{Line: line + 1, Column: utf8.RuneCountInString(before) + 1}
}

func (t text) position(line, column int) protocol.Position {
	index := min(max(line, 1), len(t)) - 1
	characters := []rune(t[index].Text)
	count := max(column, 1) - 1 + utf8.RuneCountInString(t.mark(index))
	before := characters[:min(count, len(characters))]
	return protocol.Position{Line: protocol.UInteger(index), Character: units(string(before))}
}

// rangeOf converts a range. One without an end reaches to the end of its line.
func (t text) rangeOf(r model.Range) protocol.Range {
	start := t.position(r.Line, r.Column)
	if r.EndLine == 0 {
		return protocol.Range{Start: start, End: protocol.Position{Line: start.Line, Character: units(t[start.Line].Text)}}
	}
	return protocol.Range{Start: start, End: t.position(r.EndLine, r.EndColumn)}
}

// changed returns a text after one change of the editor's.
func changed(whole string, change protocol.TextDocumentContentChangeEvent) string {
	if change.Range == nil {
		return change.Text
	}
	t := textOf(whole)
	start, end := t.offset(change.Range.Start), t.offset(change.Range.End)
	return whole[:min(start, end)] + change.Text + whole[max(start, end):]
}

// editsTo returns the edits that turn the text into another, whose line ends do not count. If both have as many lines,
// each line that differs has an edit of its own. Otherwise one edit replaces the lines that differ.
func (t text) editsTo(now text) []protocol.TextEdit {
	if len(t) != len(now) {
		return []protocol.TextEdit{t.editOfLines(now)}
	}
	var edits []protocol.TextEdit
	for i := range t {
		if t[i].Text != now[i].Text {
			edits = append(edits, editInLine(protocol.UInteger(i), t[i].Text, now[i].Text))
		}
	}
	return edits
}

func (t text) editOfLines(now text) protocol.TextEdit {
	// One line always stays in the edit on each side, so that it starts and ends within lines.
	shared := min(len(t), len(now)) - 1
	head, tail := 0, 0
	for head < shared && t[head].Text == now[head].Text {
		head++
	}
	for head+tail < shared && t[len(t)-1-tail].Text == now[len(now)-1-tail].Text {
		tail++
	}
	var lines []string
	for _, line := range now[head : len(now)-tail] {
		lines = append(lines, line.Text)
	}
	last := len(t) - 1 - tail
	return protocol.TextEdit{
		Range: protocol.Range{
			Start: protocol.Position{Line: protocol.UInteger(head)},
			End:   protocol.Position{Line: protocol.UInteger(last), Character: units(t[last].Text)},
		},
		NewText: strings.Join(lines, textfile.Document{Lines: t}.EndNear(head)),
	}
}

// editInLine replaces whole words, so that an editor's preview shows one name in the place of another.
func editInLine(line protocol.UInteger, wasText, nowText string) protocol.TextEdit {
	was, now := []rune(wasText), []rune(nowText)
	isInWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' }
	shared := min(len(was), len(now))
	head, tail := 0, 0
	for head < shared && was[head] == now[head] {
		head++
	}
	for head > 0 && isInWord(was[head-1]) {
		head--
	}
	for head+tail < shared && was[len(was)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	for tail > 0 && isInWord(was[len(was)-tail]) {
		tail--
	}
	return protocol.TextEdit{
		Range: protocol.Range{
			Start: protocol.Position{Line: line, Character: units(string(was[:head]))},
			End:   protocol.Position{Line: line, Character: units(string(was[:len(was)-tail]))},
		},
		NewText: string(now[head : len(now)-tail]),
	}
}
