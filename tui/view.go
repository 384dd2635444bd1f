package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/base/words"
	"skillbench/themes"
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
	view.AltScreen = true
	view.WindowTitle = "skillbench"
	if !m.options.NoMouse {
		view.MouseMode = tea.MouseModeCellMotion
	}
	if at := frame.Cursor; at != nil && (draw.Rect{W: m.size.W, H: m.size.H}).Contains(*at) {
		view.Cursor = tea.NewCursor(at.X, at.Y)
		view.Cursor.Shape = tea.CursorBar // A block would hide the edge of a selection.
	}
	// A theme that the user chose may not suit the terminal's own background.
	if m.themeChosen && m.system.getenv("NO_COLOR") == "" {
		view.BackgroundColor = m.theme.Color(themes.Background)
	}
	return view
}

func (m *workbench) frame() pane.Frame {
	if m.size.W < smallest.W || m.size.H < smallest.H {
		text := fmt.Sprintf("The window is too small; skillbench needs %d×%d.", smallest.W, smallest.H)
		notice := draw.Line{draw.Muted(text)}
		return pane.Frame{Block: draw.Block(notice.Wrap(m.size.W, 0)).Fit(m.size)}
	}
	if m.snapshot == nil {
		progress := "Reading skills…"
		if m.scanned > 0 {
			progress += " " + words.Number(m.scanned)
		}
		return pane.Frame{Block: draw.Block{m.header(), nil, {draw.Space(2), draw.Muted(progress)}}.Fit(m.size)}
	}
	body := m.body()
	frame := m.base().View()
	origin := body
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
	body := m.body()
	width := 0
	if len(block) > 0 {
		width = block[0].Width()
	}
	if m.formIsLive() {
		return draw.Rect{Y: body.Y + max(0, body.H-len(block)), W: width, H: len(block)}
	}
	return draw.Rect{X: (body.W - width) / 2, Y: body.Y + max(0, body.H-len(block))/3, W: width, H: len(block)}
}
