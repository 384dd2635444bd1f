// Package markdown finds the fences, links and code spans of a Markdown text,
// in one pass and with their places. A full parse is too slow for collections.
package markdown

import (
	"iter"
	"slices"
	"strings"
)

// Kind says what a line is.
type Kind uint8

// The kinds of line.
const (
	Prose Kind = iota
	FenceOpen
	Code
	FenceClose
)

// Line is a line of a text, without its line feed.
type Line struct {
	Text   string
	Number int // from 1
	Offset int // of its first byte
	Kind   Kind
}

// Lines yields each line of text, which has LF line ends.
func Lines(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var fence Fence
		line := Line{Number: 1}
		for line.Offset < len(text) {
			line.Text = text[line.Offset:]
			if end := strings.IndexByte(line.Text, '\n'); end >= 0 {
				line.Text = line.Text[:end]
			}
			line.Kind = fence.Step(line.Text)
			if !yield(line) {
				return
			}
			line.Number++
			line.Offset += len(line.Text) + 1
		}
	}
}

// Fences returns the lines that open and close code, in order. It looks at no line that lacks three marks.
func Fences(text string) []Line {
	var marked []int
	for _, marks := range []string{"```", "~~~"} {
		for from := 0; ; {
			at := strings.Index(text[from:], marks)
			if at < 0 {
				break
			}
			marked = append(marked, from+at)
			from += at + len(marks)
		}
	}
	slices.Sort(marked)
	var fences []Line
	var fence Fence
	var line Line
	for _, offset := range marked {
		if line.Number > 0 && offset <= line.End() {
			continue
		}
		line = line.Advance(text, offset)
		if line.Kind = fence.Step(line.Text); line.Kind == FenceOpen || line.Kind == FenceClose {
			fences = append(fences, line)
		}
	}
	return fences
}

// End returns the offset of the line feed that ends the line.
func (l Line) End() int { return l.Offset + len(l.Text) }

// Advance returns the line that holds an offset on or after this line, without its Kind. The zero Line starts a text.
func (l Line) Advance(text string, offset int) Line {
	passed := text[l.Offset:offset]
	start := l.Offset + strings.LastIndexByte(passed, '\n') + 1
	content, _, _ := strings.Cut(text[start:], "\n")
	return Line{Text: content, Number: max(l.Number, 1) + strings.Count(passed, "\n"), Offset: start}
}

// Fence follows fenced code from line to line. The zero value is outside any.
type Fence struct {
	marker         byte
	length, indent int
}

// Step takes the next line and says what it is.
func (f *Fence) Step(line string) Kind {
	start := 0
	for start < len(line) && (line[start] == ' ' || line[start] == '\t' || line[start] == '>') {
		start++
	}
	if f.marker == 0 {
		start += listMarkerLength(line[start:])
	}
	rest := line[start:]
	run := 0
	for run < len(rest) && rest[run] == rest[0] && (rest[0] == '`' || rest[0] == '~') {
		run++
	}
	switch {
	case f.marker == 0 && run >= 3 && (rest[0] == '~' || !strings.Contains(rest[run:], "`")):
		*f = Fence{marker: rest[0], length: run, indent: start}
		return FenceOpen
	case f.marker == 0:
		return Prose
	case run >= f.length && rest[0] == f.marker && start < f.indent+4 && strings.TrimSpace(rest[run:]) == "":
		*f = Fence{}
		return FenceClose
	}
	return Code
}

func listMarkerLength(text string) int {
	digits := 0
	for digits < len(text) && text[digits] >= '0' && text[digits] <= '9' {
		digits++
	}
	if len(text) < digits+2 || text[digits+1] != ' ' {
		return 0
	}
	if c := text[digits]; digits == 0 && (c == '-' || c == '*' || c == '+') || digits > 0 && (c == '.' || c == ')') {
		return digits + 2
	}
	return 0
}

// Heading returns the level and title of an ATX heading, or 0.
func Heading(line string) (level int, title string) {
	line = strings.TrimLeft(line, " ")
	for level < len(line) && line[level] == '#' {
		level++
	}
	if level == 0 || level > 6 || level < len(line) && line[level] != ' ' && line[level] != '\t' {
		return 0, ""
	}
	title = strings.TrimSpace(line[level:])
	if bare := strings.TrimRight(title, "#"); strings.HasSuffix(bare, " ") {
		title = strings.TrimSpace(bare)
	}
	return level, title
}
