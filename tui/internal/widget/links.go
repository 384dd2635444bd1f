package widget

import (
	"slices"

	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// linkWidth is the room before a link, for its arrow or the cursor.
const linkWidth = 2

// AsLink returns the row as one that a Pager's cursor stops at. The pane decides where it leads.
func (r Row) AsLink() Row {
	r.isLink = true
	r.Gutter = append(draw.Line{draw.Muted("→")}.Fit(linkWidth), r.Gutter...)
	return r
}

// LinedUp gives each row with a gutter the room that a link has for its arrow, so that their columns agree.
func LinedUp(rows []Row) []Row {
	for i, row := range rows {
		if !row.isLink && row.Gutter != nil {
			rows[i].Gutter = append(draw.Line{draw.Space(linkWidth)}, row.Gutter...)
		}
	}
	return rows
}

// Rewind goes back to the top, and to the first link.
func (p *Pager) Rewind() {
	p.link = 0
	p.ScrollTo(0)
}

// positionsInView returns what each line of the view shows.
func (p *Pager) positionsInView() []position {
	var shown []position
	for at := p.top; at.row < len(p.rows) && len(shown) < p.size.H; {
		shown = append(shown, at)
		at.line++
		if at.line >= len(p.lines(at.row)) {
			at = position{row: at.row + 1}
		}
	}
	return shown
}

// Shows reports whether a row from a place is in view.
func (p *Pager) Shows(place pane.Place) bool {
	return slices.ContainsFunc(p.positionsInView(), func(at position) bool { return p.rows[at.row].From == place })
}

// linksInView returns the rows of the links that start in view, and which of them has the cursor.
func (p *Pager) linksInView() (rows []int, current int) {
	for _, at := range p.positionsInView() {
		if at.line == 0 && p.rows[at.row].isLink {
			rows = append(rows, at.row)
		}
	}
	current, _ = slices.BinarySearch(rows, p.link)
	return rows, min(current, len(rows)-1)
}

// Link returns the link that has the cursor, if one is in view.
func (p *Pager) Link() (Row, bool) {
	rows, current := p.linksInView()
	if len(rows) == 0 {
		return Row{}, false
	}
	return p.rows[rows[current]], true
}

// ClickedLink returns the link that a gesture clicks, where the text is drawn in area.
func (p *Pager) ClickedLink(m pane.Mouse, area draw.Rect) (Row, bool) {
	shown := p.positionsInView()
	line := m.Y - area.Y
	if m.Gesture != pane.Click || !area.Contains(m.Point) || line >= len(shown) || !p.rows[shown[line].row].isLink {
		return Row{}, false
	}
	p.link = shown[line].row
	return p.rows[p.link], true
}

// stepToLink moves the cursor to the next link in view in a direction. Without one, it scrolls by a line.
func (p *Pager) stepToLink(step int) {
	rows, current := p.linksInView()
	if next := current + step; len(rows) > 0 && next >= 0 && next < len(rows) {
		p.link = rows[next]
		return
	}
	p.Scroll(step)
}

// markLink draws the cursor on the lines in view.
func (p *Pager) markLink(block draw.Block) {
	rows, current := p.linksInView()
	if len(rows) == 0 {
		return
	}
	line := slices.Index(p.positionsInView(), position{row: rows[current]})
	text := block[line].Slice(linkWidth, max(0, p.size.W-linkWidth))
	block[line] = append(draw.Line{draw.In(themes.Accent, "› ")}, text...).With(draw.Selected | draw.Bold)
}
