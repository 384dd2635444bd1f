package tui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/spelling"
	"skillbench/internal/workspace"
	"skillbench/layers"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// smallest is the least room in which the panes are of use.
var smallest = draw.Size{W: 32, H: 11}

// View implements tea.Model.
func (m *workbench) View() tea.View {
	frame := m.frame()
	view := tea.NewView(m.painter.Paint(frame.Block))
	view.AltScreen, view.WindowTitle = true, "skillbench"
	if !m.options.NoMouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	if at := frame.Cursor; at != nil && (draw.Rect{W: m.size.W, H: m.size.H}).Contains(*at) {
		view.Cursor = tea.NewCursor(at.X, at.Y)
		view.Cursor.Shape = tea.CursorBar // a block would hide the edge of a selection
	}
	// A theme that the user chose may not suit the terminal's own background.
	if m.themeChosen && m.system.getenv("NO_COLOR") == "" {
		view.BackgroundColor = m.theme.Color(themes.Background)
	}
	return view
}

func (m *workbench) frame() pane.Frame {
	if m.size.W < smallest.W || m.size.H < smallest.H {
		notice := draw.Line{draw.Muted(fmt.Sprintf("The window is too small; skillbench needs %d×%d.", smallest.W, smallest.H))}
		return pane.Frame{Block: draw.Block(notice.Wrap(m.size.W, 0)).Fit(m.size)}
	}
	if m.snapshot == nil {
		progress := "Reading skills…"
		if m.scanned > 0 {
			progress += " " + spelling.Number(m.scanned)
		}
		return pane.Frame{Block: draw.Block{m.header(), nil, {draw.Space(2), draw.Muted(progress)}}.Fit(m.size)}
	}
	body := m.body()
	frame, origin := m.base().View(), body
	block := append(draw.Block{m.header()}, frame.Block[:min(len(frame.Block), body.H)]...)
	for len(block) <= body.H {
		block = append(block, draw.Line{draw.Space(body.W)})
	}
	for _, dialog := range m.dialogs {
		frame = dialog.View()
		origin = m.centre(frame.Block)
		if !m.formIsLive() {
			block = block.Dimmed()
		}
		block = block.Overlay(frame.Block, draw.Point{X: origin.X, Y: origin.Y})
	}
	if frame.Cursor != nil {
		frame.Cursor = &draw.Point{X: origin.X + frame.Cursor.X, Y: origin.Y + frame.Cursor.Y}
	}
	frame.Block = append(m.withLongStatus(block), m.statusLine(), m.footer())
	return frame
}

// formIsLive reports whether the dialog changes what lies behind it, which then must stay readable.
func (m *workbench) formIsLive() bool {
	form, ok := m.focused().(*widget.Form)
	return ok && form.Changed != nil
}

func (m *workbench) centre(block draw.Block) draw.Rect {
	body, width := m.body(), 0
	if len(block) > 0 {
		width = block[0].Width()
	}
	if m.formIsLive() {
		return draw.Rect{Y: body.Y + max(0, body.H-len(block)), W: width, H: len(block)}
	}
	return draw.Rect{X: (body.W - width) / 2, Y: body.Y + max(0, body.H-len(block))/3, W: width, H: len(block)}
}

func (m *workbench) brand() draw.Line {
	if m.size.W < 90 && len(m.tabs) > 4 {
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
	return row
}

func (m *workbench) header() draw.Line {
	var state draw.Line
	switch {
	case m.live.polling != "":
		state = draw.Line{draw.In(themes.Warn, "◐ polling ")}
	case m.live.following:
		state = draw.Line{draw.In(themes.Good, "● live ")}
	}
	if m.agents.chosen != nil {
		state = append(draw.Line{draw.In(themes.Violet, "as "+m.agents.chosen.Name+" ")}, state...)
	}
	return draw.Spread(append(m.brand(), m.tabRow().View(m.size.W-m.brand().Width()-state.Width())...), state, m.size.W)
}

// withLongStatus lets a message that is too long for its line grow upwards, so that none is cut.
func (m *workbench) withLongStatus(block draw.Block) draw.Block {
	lines := m.status.Wrap(m.size.W-1, 0)
	lines = lines[max(0, len(lines)-len(block)):]
	for i, line := range lines[:len(lines)-1] {
		block[len(block)-len(lines)+1+i] = append(draw.Line{draw.Space(1)}, line...).Fit(m.size.W)
	}
	return block
}

// statusLine has the latest news, and in the room that is left the folders that are read.
func (m *workbench) statusLine() draw.Line {
	lines := m.status.Wrap(m.size.W-1, 0)
	line := append(draw.Line{draw.Space(1)}, lines[len(lines)-1]...)
	if m.status == nil && m.folderErrors > 0 {
		line = append(line, draw.In(themes.Bad, fmt.Sprintf("✗ %s (%s)", spelling.Count(m.folderErrors, "folder problem"), action.Folders.Key(false))))
	}
	if line.Width() == 1 {
		return append(line, m.folders(m.size.W-1)...).Fit(m.size.W)
	}
	if room := m.size.W - line.Width() - 3; room >= 12 {
		return draw.Spread(line, append(m.folders(room), draw.Space(1)), m.size.W)
	}
	return line.Fit(m.size.W)
}

func (m *workbench) folders(width int) draw.Line {
	roots := slices.DeleteFunc(m.snapshot.Roots(), func(r layers.Root) bool { return r.Missing })
	short := workspace.Place(m.snapshot).Short
	var line draw.Line
	for longest := width; longest >= 8; longest = longest * 3 / 4 {
		line = nil
		for i, root := range roots {
			path := short(root.Path)
			if longest < width && filepath.Dir(path) != "." {
				path = strings.TrimSuffix(path, "/skills") // it is the rest that tells them apart
			}
			if i > 0 {
				line = append(line, draw.In(themes.Border, " › "))
			}
			if line = append(line, draw.Label(root.Layer)); root.Layer != layers.Bundled {
				line = append(append(line, draw.Space(1)), draw.Line{draw.Muted(path)}.ClipLeft(longest)...)
			}
		}
		if line.Width() <= width {
			break
		}
	}
	return line.Clip(width)
}

// footer shows the keys of the focused pane, and always keeps those for help.
func (m *workbench) footer() draw.Line {
	typing := m.focused().Typing()
	var hints []draw.Line
	var last draw.Line
	taken := map[string]bool{}
	for _, a := range action.All() {
		handler := m.handler(a)
		if !handler.Applies() {
			continue
		}
		key := a.Key(typing)
		if a.Hint != "" && key != "" && !taken[key] && handler.Run != nil {
			hint := draw.Line{draw.Space(1), draw.In(themes.Accent, key), draw.Muted(" " + a.Hint + " ")}
			if a == action.Help || a == action.Palette && (typing || m.size.W >= 100) {
				last = append(last, hint...)
			} else if a != action.Palette {
				hints = append(hints, hint)
			}
		}
		for _, k := range a.Keys {
			taken[k] = true
		}
	}
	var line draw.Line
	for _, hint := range hints {
		if line.Width()+hint.Width()+last.Width() <= m.size.W {
			line = append(line, hint...)
		}
	}
	return draw.Spread(line, last, m.size.W)
}
