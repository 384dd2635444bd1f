package console

import (
	"iter"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"skillbench/internal/base/safetext"
	"skillbench/themes"
)

// Table is rows of cells.
type Table [][]Span

// Add appends a row.
func (t *Table) Add(cells ...Span) { *t = append(*t, cells) }

// Table prints rows in columns. On a terminal, a last column that is muted is shortened to fit.
func (p *Printer) Table(rows Table) { p.LongTable(slices.Values(rows), 120) }

// LongTable is Table for more rows than should be held at once. It goes through the rows twice.
// A cell that is wider than widest pushes only its own row out of line.
func (p *Printer) LongTable(rows iter.Seq[[]Span], widest int) {
	var widths []int
	for row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if i < len(row)-1 {
				widths[i] = max(widths[i], min(widest, cellWidth(cell.Text)))
			}
		}
	}
	for row := range rows {
		p.row(row, widths)
	}
}

// row holds padding back until a cell with text follows it, so that no line ends in spaces.
func (p *Printer) row(cells []Span, widths []int) {
	const gap, narrowestCut = 2, 20
	used, padding := 0, 0
	for i, cell := range cells {
		isLast := i == len(cells)-1
		if room := p.width - used - padding; isLast && room > narrowestCut && cell.Role == themes.Muted {
			cell.Text = ansi.Truncate(safetext.Line(p.redact(cell.Text)), room, "…")
		}
		if cell.Text != "" {
			p.Raw(strings.Repeat(" ", padding))
			p.Raw(p.paint(cell))
			used += padding
			padding = 0
		}
		if !isLast && widths[i] > 0 {
			width := cellWidth(cell.Text)
			used += width
			padding += max(0, widths[i]-width) + gap
		}
	}
	p.Raw("\n")
}

func cellWidth(text string) int {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return ansi.StringWidth(safetext.Line(text))
		}
	}
	return len(text)
}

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
