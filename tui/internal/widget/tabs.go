package widget

import (
	"strings"

	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// Tabs is a row of names, of which one is current.
type Tabs struct {
	Names   []string
	Current int
	// Beside is the width of a label that shares the row. The tabs give up their gaps to make room for it.
	Beside int
}

// View draws as many names as fit around the current one.
func (t Tabs) View(width int) draw.Line {
	line, _ := t.layout(width)
	return line
}

// At returns the tab at a column of View.
func (t Tabs) At(column, width int) (int, bool) {
	_, owners := t.layout(width)
	if column < 0 || column >= len(owners) {
		return 0, false
	}
	return owners[column], true
}

// Clicked returns the tab that a gesture clicks, where the tabs are the title of a box that fills area.
func (t Tabs) Clicked(m pane.Mouse, area draw.Rect) (int, bool) {
	tab, ok := t.At(m.X-area.X-2, area.W-4)
	return tab, ok && m.Gesture == pane.Click && m.Y == area.Y
}

// layout shows only whole names. An arrow at either end stands for those that have no room, and leads to the next.
func (t Tabs) layout(width int) (line draw.Line, owners []int) {
	if len(t.Names) == 0 {
		return nil, nil
	}
	fits := func(first, last int) bool {
		line, _ := t.between(first, last, width)
		return draw.Width(strings.TrimRight(line.String(), " ")) <= width
	}
	first, last := 0, len(t.Names)-1
	for !fits(first, last) && first < last {
		// The name after the current one is the last to go, as it tells where the next key leads.
		if last > t.Current+1 || first == t.Current {
			last--
		} else {
			first++
		}
	}
	line, owners = t.between(first, last, width)
	if fits(first, last) {
		return line.Slice(0, min(width, line.Width())), owners
	}
	return line.Clip(width), owners
}

// between draws the names from first to last, and says which tab each column belongs to.
func (t Tabs) between(first, last, width int) (line draw.Line, owners []int) {
	// The brackets of the current name take the place of its gaps, if there is room for gaps.
	gap, afterCurrent := " ", ""
	if draw.Width(strings.Join(t.Names, "  "))+2+t.Beside > width {
		gap, afterCurrent = "", " "
	}
	add := func(tab int, span draw.Span) {
		line = append(line, span)
		for len(owners) < line.Width() {
			owners = append(owners, tab)
		}
	}
	if first > 0 {
		add(first-1, draw.Muted("‹ "))
	}
	for i := first; i <= last; i++ {
		if i == t.Current {
			add(i, draw.Title("["+t.Names[i]+"]"+afterCurrent))
		} else {
			add(i, draw.Muted(gap+t.Names[i]+" "))
		}
	}
	if last < len(t.Names)-1 {
		add(last+1, draw.Muted("›"))
	}
	return line, owners
}
