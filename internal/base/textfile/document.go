package textfile

import (
	"slices"
	"strings"
)

// Line is one line of a file, with the line end that it was saved with.
type Line struct {
	Text string // in UTF-8, with the invalid bytes that a UTF-8 file had
	End  string // "\n", "\r\n", "\r", or "" on the last line
}

// Document is a file opened for editing. Encode gives back every byte that was
// not edited. Its lines are numbered like those of Decode's text.
type Document struct {
	Format Format
	Lines  []Line // never empty; the last one has no End
	// damaged holds the file's bytes if Lines cannot give them back, which happens only with invalid UTF-16.
	damaged []byte
}

// Open splits data into lines.
func Open(data []byte) Document {
	format := FormatOf(data)
	if format.Encoding == Legacy && (format.BOM || !isWindows1252(data)) {
		format.Encoding = UTF8
	}
	doc := Document{Format: format, Lines: SplitLines(decode(data, format.Encoding))}
	if format.Encoding != UTF8 && !survives(data, format) {
		doc.damaged = slices.Clone(data)
	}
	return doc
}

// SplitLines splits text at LF, CRLF and CR, and keeps each line's end.
func SplitLines(text string) []Line {
	lines := make([]Line, 0, strings.Count(text, "\n")+1)
	for {
		i := strings.IndexAny(text, "\r\n")
		if i < 0 {
			return append(lines, Line{Text: text})
		}
		next := i + 1
		if strings.HasPrefix(text[i:], "\r\n") {
			next++
		}
		lines = append(lines, Line{Text: text[:i], End: text[i:next]})
		text = text[next:]
	}
}

func (d Document) text() string {
	size := 0
	for _, line := range d.Lines {
		size += len(line.Text) + len(line.End)
	}
	var raw strings.Builder
	raw.Grow(size)
	for _, line := range d.Lines {
		raw.WriteString(line.Text)
		raw.WriteString(line.End)
	}
	return raw.String()
}

// EndNear returns the line end that a new line at index i should have.
func (d Document) EndNear(i int) string {
	for i = min(i, len(d.Lines)-1); i >= 0; i-- {
		if d.Lines[i].End != "" {
			return d.Lines[i].End
		}
	}
	return "\n"
}

// Splice replaces the lines from index from up to, but not including, to.
// A file that had no final newline still has none.
func (d *Document) Splice(from, to int, texts ...string) {
	end := d.EndNear(from)
	fresh := make([]Line, len(texts))
	for i, text := range texts {
		fresh[i] = Line{Text: text, End: end}
		if from+i < to && d.Lines[from+i].End != "" {
			fresh[i].End = d.Lines[from+i].End
		}
	}
	lines := slices.Concat(d.Lines[:from], fresh, d.Lines[to:])
	if len(lines) == 0 {
		lines = []Line{{}}
	}
	if from > 0 && lines[from-1].End == "" {
		lines[from-1].End = end
	}
	lines[len(lines)-1].End = ""
	d.Lines = lines
}
