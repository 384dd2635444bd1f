// Package draw builds frames out of lines of styled text. Text is made harmless
// as it enters a Span, and colours are only chosen when a Painter paints.
package draw

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"skillbench/internal/base/safetext"
	"skillbench/themes"
)

// Attr is a set of looks that work without colour too.
type Attr uint8

// The attributes.
const (
	Bold Attr = 1 << iota
	Underline
	Reverse
	Selected
)

type style struct {
	role themes.Role
	attr Attr
	sgr  string // Glamour's own colours
}

// Span is a run of text in one style.
type Span struct {
	text  string
	style style
}

// In returns text in a role, with control and invisible characters marked.
func In(role themes.Role, text string) Span { return harmless(role, safetext.Line(text)) }

// harmless is In for text that has no character to mark.
func harmless(role themes.Role, text string) Span { return Span{text: text, style: style{role: role}} }

// Text returns ordinary text.
func Text(text string) Span { return In(themes.Text, text) }

// Muted returns text of lesser weight.
func Muted(text string) Span { return In(themes.Muted, text) }

// Title returns text that heads something.
func Title(text string) Span { return In(themes.Accent, text).With(Bold) }

// Label returns a layer, severity or domain in its colour.
func Label[L ~string](label L) Span { return In(themes.RoleOf(label), string(label)) }

// Space returns n blanks.
func Space(n int) Span { return Span{text: strings.Repeat(" ", max(0, n))} }

// With adds attributes.
func (s Span) With(attr Attr) Span {
	s.style.attr |= attr
	return s
}

// Line is a row of spans.
type Line []Span

// With adds attributes to every span.
func (l Line) With(attr Attr) Line {
	out := make(Line, len(l))
	for i, span := range l {
		out[i] = span.With(attr)
	}
	return out
}

// String returns the line's text without styles.
func (l Line) String() string {
	if len(l) == 1 {
		return l[0].text
	}
	var out strings.Builder
	for _, span := range l {
		out.WriteString(span.text)
	}
	return out.String()
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return false
		}
	}
	return true
}

// Width returns the columns that harmless text takes.
func Width(text string) int {
	if isASCII(text) {
		return len(text)
	}
	return ansi.StringWidth(text)
}

// Cluster returns the first character of text as a reader sees it, and its width.
func Cluster(text string) (string, int) {
	if text[0] < 0x80 && (len(text) == 1 || text[1] < 0x80) {
		return text[:1], 1
	}
	return ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
}

// Width returns the columns that the line takes.
func (l Line) Width() (width int) {
	for _, span := range l {
		width += Width(span.text)
	}
	return width
}

// offsetAt returns how many bytes of the line fit in width, and the columns they take.
func (l Line) offsetAt(width int) (offset, used int) {
	for _, span := range l {
		for text := span.text; text != ""; {
			cluster, w := Cluster(text)
			if used+w > width {
				return offset, used
			}
			offset += len(cluster)
			used += w
			text = text[len(cluster):]
		}
	}
	return offset, used
}

// cut splits the line at a byte offset of its text.
func (l Line) cut(offset int) (before, after Line) {
	for i, span := range l {
		if offset < len(span.text) {
			before = append(l[:i:i], Span{text: span.text[:offset], style: span.style})
			return before, append(Line{{text: span.text[offset:], style: span.style}}, l[i+1:]...)
		}
		offset -= len(span.text)
	}
	return l[:len(l):len(l)], nil
}

// Restyle gives a role and attributes to a range of bytes of the line's text.
func (l Line) Restyle(from, to int, role themes.Role, attr Attr) Line {
	before, rest := l.cut(from)
	middle, after := rest.cut(to - from)
	for _, span := range middle {
		before = append(before, Span{text: span.text, style: style{role: role, attr: span.style.attr | attr}})
	}
	return append(before, after...)
}

// Clip shortens the line to width, and shows with … that it did.
func (l Line) Clip(width int) Line {
	if l.Width() <= width {
		return l[:len(l):len(l)]
	}
	if width <= 0 {
		return nil
	}
	offset, _ := l.offsetAt(width - 1)
	before, _ := l.cut(offset)
	return append(before, Muted("…"))
}

// ClipLeft is like Clip, but keeps the end.
func (l Line) ClipLeft(width int) Line {
	if excess := l.Width() - width; excess > 0 {
		return append(Line{Muted("…")}, l.Slice(excess+1, width-1)...).Clip(width)
	}
	return l
}

// Fit clips or pads the line to exactly width.
func (l Line) Fit(width int) Line {
	used := l.Width()
	if used > width {
		l = l.Clip(width)
		used = l.Width()
	}
	return append(l[:len(l):len(l)], Space(width-used))
}

// Slice returns exactly width columns, starting at column from.
func (l Line) Slice(from, width int) Line {
	offset, used := l.offsetAt(from)
	_, rest := l.cut(offset)
	if used < from && len(rest) > 0 { // A wide character straddles the edge.
		offset, _ = rest.offsetAt(2)
		_, rest = rest.cut(offset)
		rest = append(Line{Space(1)}, rest...)
	}
	offset, used = rest.offsetAt(width)
	rest, _ = rest.cut(offset)
	return append(rest, Space(width-used))
}

// Spread puts left and right at the two ends of width. Left gives way.
func Spread(left, right Line, width int) Line {
	right = right.Clip(width)
	return append(left.Fit(width-right.Width()), right...)
}

// Marked returns a line of a file with its marks set off, so that they cannot
// be taken for text. Tabs and spaces at the end are shown too.
func Marked(role themes.Role, text string, endsLine bool) Line {
	var line Line
	trailing := ""
	if trimmed := strings.TrimRight(text, " "); endsLine {
		text, trailing = trimmed, strings.Repeat("·", len(text)-len(trimmed))
	}
	start := 0
	for i := 0; i < len(text); {
		mark, size := safetext.Next(text, i)
		if mark != "" {
			shown := In(themes.Warn, mark).With(Reverse)
			if text[i] == '\t' {
				shown = In(themes.Border, "→   ")
			}
			line = append(line, harmless(role, text[start:i]), shown)
			start = i + size
		}
		i += size
	}
	line = append(line, harmless(role, text[start:]))
	if trailing != "" {
		line = append(line, In(themes.Border, trailing))
	}
	return line
}
