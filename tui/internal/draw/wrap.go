package draw

import (
	"slices"
	"strings"
)

// Joints are the characters after which a word that is longer than a row may be broken.
const Joints = "/-_,"

// Wrap breaks the line between words, and keeps every character. Only a word that no row can hold is broken, after a
// slash or another of the Joints if it has one. Rows after the first are indented by hang.
func (l Line) Wrap(width, hang int) []Line {
	width = max(width, 2)
	if hang > width/2 {
		hang = 0
	}
	var rows []Line
	for {
		offset, _ := l.offsetAt(width)
		row, rest := l.cut(offset)
		switch {
		case len(rest) == 0:
			return append(rows, row)
		case offset <= hang && len(rows) > 0 || offset == 0: // One character is wider than the row.
			cluster, _ := Cluster(rest[0].text)
			row, rest = l.cut(offset + len(cluster))
		case rest[0].text[0] == ' ':
			_, rest = l.cut(offset + 1) // The break itself shows this space.
		default:
			row, rest = l.cut(breakIn(row.String(), rest, width-hang))
		}
		rows = append(rows, row)
		if len(rest) == 0 {
			return rows
		}
		l = append(Line{Space(hang)}, rest...)
	}
}

// breakIn returns the offset at which to end a full row, whose last word goes on in rest.
// The next row has room columns.
func breakIn(row string, rest Line, room int) int {
	lead := Indent(row)
	wordStart := strings.LastIndexByte(row, ' ') + 1
	if wordStart > lead {
		ending, _, _ := strings.Cut(rest.Slice(0, room+1).String(), " ")
		if Width(row[wordStart:]+ending) <= room {
			return wordStart
		}
	}
	earliest := max(lead, len(row)/3)
	for _, after := range []string{" ", "/", Joints} {
		if at := strings.LastIndexAny(row, after); at > earliest {
			return at + 1
		}
	}
	return len(row)
}

// Indent returns the columns that a line's leading spaces and its list marker take. The rows into which the line is
// wrapped read best if they start there too.
func Indent(text string) int {
	item := strings.TrimLeft(text, " ")
	spaces := len(text) - len(item)
	marker, _, hasText := strings.Cut(item[:min(len(item), len("999. "))], " ")
	ending := strings.TrimLeft(marker, "0123456789")
	isNumber := ending != marker && (ending == "." || ending == ")")
	if hasText && (isNumber || len(marker) == 1 && strings.Contains("-*+>", marker)) {
		return spaces + len(marker) + 1
	}
	return spaces
}

// Flow sets entries side by side, on as many rows as it takes to keep each of them whole.
func Flow(entries []Line, width int) (rows Block) {
	const gap = 2
	for _, entry := range entries {
		if last := len(rows) - 1; last >= 0 && rows[last].Width()+gap+entry.Width() <= width {
			rows[last] = slices.Concat(rows[last], Line{Space(gap)}, entry)
		} else {
			rows = append(rows, entry)
		}
	}
	return rows
}
