package widget

import (
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// List is a cursor over rows, of which only the visible ones are drawn.
type List struct {
	Cursor             int
	top, count, height int
}

// Resize sets the number of rows, and how many are visible.
func (l *List) Resize(count, height int) {
	l.count = count
	l.height = max(1, height)
	l.Move(l.Cursor)
}

// Move puts the cursor on a row, and scrolls to it.
func (l *List) Move(to int) {
	l.Cursor = max(0, min(to, l.count-1))
	l.top = max(0, min(max(l.top, l.Cursor-l.height+1), l.Cursor, l.count-l.height))
}

// Follow is Move for a row that has a new number: it keeps its place on the screen.
func (l *List) Follow(to, count int) {
	l.top, l.count = l.top+to-l.Cursor, count
	l.Move(to)
}

// Handler handles the actions that move, and calls moved after each. While
// typing, only keys that no text field needs apply.
func (l *List) Handler(a *action.Action, typing bool, moved func()) pane.Handler {
	step, ok := stepOf(a, l.height, l.count)
	return pane.When(ok && (!typing || a == action.Up || a == action.Down), func() {
		l.Move(l.Cursor + step)
		moved()
	})
}

func stepOf(a *action.Action, page, all int) (int, bool) {
	page = max(1, page-1)
	switch a {
	case action.Up:
		return -1, true
	case action.Down:
		return 1, true
	case action.PageUp:
		return -page, true
	case action.PageDown:
		return page, true
	case action.Top:
		return -all, true
	case action.Bottom:
		return all, true
	}
	return 0, false
}

// Mouse moves the cursor for a gesture over the list, drawn in area, and
// reports whether it hit a row.
func (l *List) Mouse(m pane.Mouse, area draw.Rect) bool {
	if rows := m.Scroll(); rows != 0 {
		l.Move(l.Cursor + rows)
		return true
	}
	row := l.top + m.Y - area.Y
	if m.Gesture != pane.Click || m.Y < area.Y || m.Y >= area.Y+area.H || row >= l.count {
		return false
	}
	l.Move(row)
	return true
}

// View draws the visible rows. Each gets two columns less than width, for the cursor.
func (l *List) View(width int, row func(i, width int) draw.Line) draw.Block {
	var block draw.Block
	for i := l.top; i < min(l.count, l.top+l.height); i++ {
		line := append(draw.Line{draw.Space(2)}, row(i, max(0, width-2))...)
		if i == l.Cursor {
			line[0] = draw.In(themes.Accent, "› ")
			line = line.Fit(width).With(draw.Selected | draw.Bold)
		}
		block = append(block, line)
	}
	return block
}

// Top returns the first visible row.
func (l *List) Top() int { return l.top }

// Round returns the index among count items that a step past either end leads to.
func Round(index, count int) int { return (index + count) % count }
