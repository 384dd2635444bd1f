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
	if m.size.W < 110 {
		return nil
	}
	return draw.Line{draw.Title(" skillbench ").With(draw.Reverse), draw.Space(1)}
}

func (m *workbench) tabNames() (names []string) {
	for i, t := range m.tabs {
		name := t.open.Key(false) + " " + t.name
		if n := m.problems.Count(); t.pane == m.problems && n > 0 {
			name += fmt.Sprint("·", n)
		}
		if m.editor != nil && m.editorTab == i {
			name += "✎"
		}
		names = append(names, name)
	}
	return names
}

// widthOfTabs counts the brackets around the current name.
func widthOfTabs(names []string) int { return draw.Width(strings.Join(names, " ")) + len("[]") }

func (m *workbench) tabRow(room int) widget.Tabs {
	row := widget.Tabs{Names: m.tabNames(), Current: m.current}
	// Where the names do not fit, the other tabs keep their digits.
	for i := range slices.Backward(m.tabs) {
		if widthOfTabs(row.Names) <= room {
			break
		}
		if i != m.current {
			row.Names[i] = m.tabs[i].open.Key(false)
		}
	}
	return row
}

func (m *workbench) tabRoom(state draw.Line) int { return m.size.W - m.brand().Width() - state.Width() }

// state says whose view is shown, and how the files are followed. It gives up words before a tab gives up its name.
func (m *workbench) state() draw.Line {
	var following draw.Line
	switch {
	case m.live.polling != "":
		following = draw.Line{draw.In(themes.Warn, "◐ polling ")}
	case m.live.following:
		following = draw.Line{draw.In(themes.Good, "● live ")}
	}
	named := func(name string) draw.Line {
		if m.view.isPending() {
			name += "…"
		}
		return draw.Line{draw.In(themes.Violet, " "+name+" ")}
	}
	name := m.Viewed().Name()
	whole := "as " + name
	if m.Viewed().AsIfInstalled() {
		whole += ", installed"
	}
	firstWord, _, _ := strings.Cut(name, " ")
	forms := []draw.Line{
		append(named(whole), following...), named(whole), named("as " + name), named("as " + firstWord), named(firstWord),
	}
	room := m.size.W - m.brand().Width() - widthOfTabs(m.tabNames())
	for _, form := range forms {
		if form.Width() <= room {
			return form
		}
	}
	return forms[len(forms)-1]
}

func (m *workbench) header() draw.Line {
	state := m.state()
	room := m.tabRoom(state)
	return draw.Spread(append(m.brand(), m.tabRow(room).View(room)...), state, m.size.W)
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
