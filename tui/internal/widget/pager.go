package widget

import (
	"fmt"
	"slices"

	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// Row is a line of a Pager, before wrapping.
type Row struct {
	Line draw.Line
	// Gutter stands before the row's first line, and Hang indents its others.
	Gutter draw.Line
	Hang   int
	// Rule makes the row a divider with Line as its label.
	Rule bool
	// From is where the text was written, if in a file.
	From pane.Place
	// Tag is for the pane, which may want to know what is in view.
	Tag int
	// isLink is set by AsLink.
	isLink bool
}

// position is a wrapped line of a row.
type position struct{ row, line int }

// Pager scrolls and searches a text. It wraps only the rows in view.
type Pager struct {
	rows    []Row
	size    draw.Size
	top     position
	wrapped map[int][]draw.Line
	search  search
	// link is the row of the link that was chosen last.
	link int
}

// Set replaces the text and keeps the scroll position.
func (p *Pager) Set(rows []Row) {
	p.rows, p.wrapped = rows, nil
	p.search.find(rows)
	p.Scroll(0)
}

// Resize sets the visible area.
func (p *Pager) Resize(size draw.Size) {
	if size != p.size && size.W > 0 {
		p.size, p.wrapped = size, nil
		p.Scroll(0)
	}
}

// ScrollTo puts a row at the top, as far as the text allows.
func (p *Pager) ScrollTo(row int) {
	p.top = position{row: row}
	p.Scroll(0)
}

// ShowTag puts the first row with a tag at the top, if there is one.
func (p *Pager) ShowTag(tag int) {
	if row := slices.IndexFunc(p.rows, func(r Row) bool { return r.Tag == tag }); row >= 0 {
		p.ScrollTo(row)
	}
}

// Top returns the first row in view.
func (p *Pager) Top() Row {
	if len(p.rows) == 0 {
		return Row{}
	}
	return p.rows[p.top.row]
}

// Place returns the place in a file that the reader is at: the current match,
// else the first row in view that has one.
func (p *Pager) Place() (pane.Place, bool) {
	start := p.top.row
	if row, ok := p.search.current(); ok && row >= start {
		start = row
	}
	for _, row := range p.rows[min(start, len(p.rows)):min(start+p.size.H, len(p.rows))] {
		if row.From.Path != "" {
			return row.From, true
		}
	}
	return pane.Place{}, false
}

func (p *Pager) lines(i int) []draw.Line {
	if lines, ok := p.wrapped[i]; ok {
		return lines
	}
	if len(p.wrapped) > 1024 || p.wrapped == nil {
		p.wrapped = map[int][]draw.Line{}
	}
	row := p.rows[i]
	lines := []draw.Line{draw.Rule(row.Line, p.size.W)}
	if gutter := row.Gutter.Width(); !row.Rule {
		lines = p.search.highlight(i, row.Line).Wrap(p.size.W-gutter, row.Hang)
		for n := range lines {
			lead := draw.Line{draw.Space(gutter)}
			if n == 0 {
				lead = row.Gutter
			}
			lines[n] = slices.Concat(lead, lines[n])
		}
	}
	p.wrapped[i] = lines
	return lines
}

// step moves a position by wrapped lines, and stops at either end.
func (p *Pager) step(at position, by int) position {
	at.line += by
	for at.line < 0 && at.row > 0 {
		at.row--
		at.line += len(p.lines(at.row))
	}
	for at.line >= len(p.lines(at.row)) && at.row < len(p.rows)-1 {
		at.line -= len(p.lines(at.row))
		at.row++
	}
	at.line = max(0, min(at.line, len(p.lines(at.row))-1))
	return at
}

func (p *Pager) lastTop() position {
	last := len(p.rows) - 1
	return p.step(position{row: last, line: len(p.lines(last))}, -max(1, p.size.H))
}

// Scroll moves the view by wrapped lines.
func (p *Pager) Scroll(by int) {
	if len(p.rows) == 0 {
		p.top = position{}
		return
	}
	p.top.row = max(0, min(p.top.row, len(p.rows)-1))
	p.top.line = min(p.top.line, len(p.lines(p.top.row))-1)
	p.top = p.step(p.top, by)
	if p.top.row+p.size.H >= len(p.rows) {
		if last := p.lastTop(); p.top.row > last.row || p.top.row == last.row && p.top.line > last.line {
			p.top = last
		}
	}
}

// Handler handles scrolling and searching.
func (p *Pager) Handler(a *action.Action) pane.Handler {
	if handler := p.searchHandler(a); handler.Applies() || p.Typing() {
		return handler
	}
	switch a {
	case action.Up, action.Down:
		return pane.Do(func() { p.stepToLink(pane.Step(a == action.Down)) })
	case action.Top:
		return pane.Do(p.Rewind)
	case action.Bottom:
		return pane.Do(func() { p.ScrollTo(len(p.rows)) })
	}
	step, ok := stepOf(a, p.size.H, 0)
	return pane.When(ok, func() { p.Scroll(step) })
}

// Lines returns the wrapped lines in view, and whether more follow.
func (p *Pager) Lines() (block draw.Block, more bool) {
	for row, skip := p.top.row, p.top.line; row < len(p.rows) && len(block) <= p.size.H; row, skip = row+1, 0 {
		lines := p.lines(row)
		block = append(block, lines[skip:min(len(lines), skip+p.size.H+1)]...)
	}
	return block[:min(len(block), p.size.H)], len(block) > p.size.H
}

// View draws the pager in a box that fills area, with below under the text.
// The search takes the box's foot.
func (p *Pager) View(box draw.Box, area draw.Rect, below ...draw.Line) pane.Frame {
	block, more := p.Lines()
	if box.Focused {
		p.markLink(block)
	}
	if more || p.top != (position{}) {
		percent := 100
		if more {
			percent = 100 * p.top.row / len(p.rows)
		}
		box.Count = draw.Line{draw.Muted(fmt.Sprintf("%d%%", percent))}
	}
	var frame pane.Frame
	if foot, column, ok := p.search.view(area.W - 4); ok {
		box.Foot = foot
		if p.Typing() {
			frame.Cursor = &draw.Point{X: area.X + 2 + column, Y: area.Y + area.H - 1}
		}
	}
	frame.Block = box.Around(append(block.Fit(p.size), below...), area.Size())
	return frame
}

// Moved reports whether the reader has scrolled or searched.
func (p *Pager) Moved() bool { return p.top != position{} || len(p.search.rows) > 0 }

// Reveal scrolls the last row from at or before a place into view, if it is not.
func (p *Pager) Reveal(at pane.Place) {
	target := -1
	for i, row := range p.rows {
		if row.From.Path != at.Path {
			continue
		}
		if target < 0 || row.From.Line <= at.Line && row.From.Line > p.rows[target].From.Line {
			target = i
		}
	}
	if target >= 0 && (target < p.top.row || target >= p.step(p.top, p.size.H-1).row) {
		p.top = position{row: target}
		p.Scroll(-p.size.H / 3)
	}
}
