package widget

import (
	"strings"

	"skillbench/tui/internal/draw"
)

// Tabs is a row of names, of which one is current.
type Tabs struct {
	Names   []string
	Current int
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

func (t Tabs) layout(width int) (line draw.Line, owners []int) {
	gap := " "
	if draw.Width(strings.Join(t.Names, "  "))+2 > width {
		gap = ""
	}
	for first := 0; ; first++ {
		line, owners = nil, nil
		end := 0
		for i := first; i < len(t.Names); i++ {
			span := draw.Muted(gap + t.Names[i] + " ")
			if i == t.Current {
				span = draw.Title("[" + t.Names[i] + "]" + " "[len(gap):])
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
