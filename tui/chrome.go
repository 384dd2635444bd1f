package tui

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

func (m *workbench) brand() draw.Line {
	if m.size.W < 90 {
		return nil
	}
	return draw.Line{draw.Title(" skillbench ").With(draw.Reverse), draw.Space(1)}
}

func (m *workbench) tabRow() widget.Tabs {
	row := widget.Tabs{Current: m.current}
	for i, t := range m.tabs {
		name := t.open.Key(false) + " " + t.name
		if n := m.problems.Count(); t.pane == m.problems && n > 0 {
			name += fmt.Sprint("·", n)
		}
		if m.editor != nil && m.editorTab == i {
			name += "✎"
		}
		row.Names = append(row.Names, name)
	}
	// Where the names do not fit, the other tabs keep their digits.
	room := m.tabRoom()
	for i := range slices.Backward(m.tabs) {
		if draw.Width(strings.Join(row.Names, " "))+3 <= room {
			break
		}
		if i != m.current {
			row.Names[i] = m.tabs[i].open.Key(false)
		}
	}
	return row
}

func (m *workbench) tabRoom() int { return m.size.W - m.brand().Width() - m.state().Width() }

// state says how the files are followed, and whose view is shown.
func (m *workbench) state() draw.Line {
	var state draw.Line
	switch {
	case m.live.polling != "":
		state = draw.Line{draw.In(themes.Warn, "◐ polling ")}
	case m.live.following:
		state = draw.Line{draw.In(themes.Good, "● live ")}
	}
	name := "as " + m.Viewed().Name()
	if m.Viewed().AsIfInstalled() && m.size.W >= 100 { // A narrow header leaves that to the pages.
		name += ", installed"
	}
	if m.view.isPending() {
		name += "…"
	}
	return append(draw.Line{draw.In(themes.Violet, name+" ")}, state...)
}

func (m *workbench) header() draw.Line {
	return draw.Spread(append(m.brand(), m.tabRow().View(m.tabRoom())...), m.state(), m.size.W)
}

// withLongStatus lets a message that is too long for its line grow upwards, so that none is cut.
func (m *workbench) withLongStatus(block draw.Block) draw.Block {
	lines := m.status.Wrap(m.size.W-1, 0)
	lines = lines[max(0, len(lines)-len(block)):]
	above := lines[:len(lines)-1]
	first := len(block) - len(above)
	for i, line := range above {
		block[first+i] = append(draw.Line{draw.Space(1)}, line...).Fit(m.size.W)
	}
	return block
}

// statusLine has the end of the latest news, which the next key clears.
func (m *workbench) statusLine() draw.Line {
	lines := m.status.Wrap(m.size.W-1, 0)
	return append(draw.Line{draw.Space(1)}, lines[len(lines)-1]...).Fit(m.size.W)
}
