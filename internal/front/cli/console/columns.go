package console

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"skillbench/internal/base/safetext"
)

// Column is a text between a title and a foot, such as a quotation with its author and its place.
type Column struct {
	Title, Foot Span
	Text        string
}

// SideBySide prints two columns. If there is no terminal, or a title or a foot would not fit, it prints one column
// below the other, so that a path stays whole.
func (p *Printer) SideBySide(indent string, left, right Column) {
	const divider, narrowest = " │ ", 24
	width := (p.width - len(indent) - ansi.StringWidth(divider)) / 2
	widthOf := func(s Span) int { return ansi.StringWidth(safetext.Line(s.Text)) }
	if width < max(narrowest, widthOf(left.Title), widthOf(left.Foot), widthOf(right.Title), widthOf(right.Foot)) {
		for _, c := range []Column{left, right} {
			p.Line(Plain(indent), c.Title, Plain("  "), c.Foot)
			p.Line(Plain(indent + "  " + c.Text))
		}
		return
	}
	row := func(a, b Span) {
		p.Line(Plain(indent), a, Plain(strings.Repeat(" ", max(0, width-widthOf(a)))), Muted(divider), b)
	}
	wrapped := func(text string) []string { return strings.Split(ansi.Wrap(safetext.Line(text), width, ""), "\n") }
	lefts, rights := wrapped(left.Text), wrapped(right.Text)
	height := max(len(lefts), len(rights))
	lefts = append(lefts, make([]string, height-len(lefts))...)
	rights = append(rights, make([]string, height-len(rights))...)
	row(left.Title, right.Title)
	for i := range height {
		row(Plain(lefts[i]), Plain(rights[i]))
	}
	row(left.Foot, right.Foot)
}
