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

func (t Tabs) layout(width int) (line draw.Line, owners []int) {
	// The brackets of the current name take the place of its gaps, if there is room for gaps.
	gap, afterCurrent := " ", ""
	if draw.Width(strings.Join(t.Names, "  "))+2+t.Beside > width {
		gap, afterCurrent = "", " "
	}
	for first := 0; ; first++ {
		line, owners = nil, nil
		end := 0
		for i := first; i < len(t.Names); i++ {
			span := draw.Muted(gap + t.Names[i] + " ")
			if i == t.Current {
				span = draw.Title("[" + t.Names[i] + "]" + afterCurrent)
			}
			line = append(line, span)
			for len(owners) < line.Width() {
				owners = append(owners, i)
			}
			if i == t.Current {
				end = len(owners)
			}
		}
		if end < width || first >= t.Current {
			return line.Clip(width), owners
		}
	}
}
