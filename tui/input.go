package tui

import (
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// press gives a key to a text field, else to the focused pane, else to the root.
func (m *workbench) press(msg tea.KeyPressMsg) {
	key := msg.String()
	if m.holds > 0 {
		// The first scan can be quit, but not by a letter in the middle of what is typed ahead.
		typedAhead := len(m.held) > 0 && action.IsText(key)
		if m.saved == nil && slices.Contains(action.Quit.Keys, key) && !typedAhead {
			m.Start(tea.Quit)
		}
		m.held = append(m.held, msg)
		return
	}
	m.status = nil
	focused := m.focused()
	isForField := action.IsText(key) || key == widget.ClearKey
	if !focused.Typing() || !isForField {
		for _, a := range action.All() {
			if !slices.Contains(a.Keys, key) {
				continue
			}
			if handler := m.handler(a); handler.Applies() {
				m.perform(handler)
				return
			}
		}
	}
	if focused.Typing() {
		focused.Type(msg)
	} else {
		m.sayUnused(key)
	}
}

// sayUnused tells the user that a key did nothing, and how to go on.
func (m *workbench) sayUnused(key string) {
	advice := action.Help.Key(false) + " to see the keys that work"
	if len(m.dialogs) > 0 {
		advice = action.Cancel.Key(false) + " to close this dialog"
	}
	m.setStatus(themes.Warn, "the key "+key+" does nothing here; press "+advice)
}

// HoldKeys makes keys wait until release is called, so that a quick typist's
// text does not reach the wrong pane as commands.
func (m *workbench) HoldKeys() (release func()) {
	m.holds++
	return func() {
		held := m.held
		m.held = nil
		m.holds--
		for _, msg := range held {
			m.handle(msg)
		}
	}
}

func (m *workbench) perform(handler pane.Handler) {
	if handler.Run != nil {
		handler.Run()
	} else if handler.Blocked != "" {
		m.Fail(errors.New(handler.Blocked))
	}
}

func (m *workbench) handler(a *action.Action) pane.Handler {
	if handler := m.focused().Handler(a); handler.Applies() {
		return handler
	}
	if len(m.dialogs) > 0 && a == action.Help {
		return pane.When(!m.focused().Typing(), m.openHelp)
	}
	if len(m.dialogs) > 0 {
		return pane.When(a == action.Quit, m.quit)
	}
	return m.globalHandler(a)
}

func (m *workbench) globalHandler(a *action.Action) pane.Handler {
	for _, t := range m.tabs {
		if t.open == a {
			return pane.Do(func() { m.open(t) })
		}
	}
	switch a {
	case action.Help:
		return pane.Do(m.openHelp)
	case action.Palette:
		return pane.Do(m.openPalette)
	case action.Folders:
		return pane.Do(m.openFolders)
	case action.Reload:
		return pane.Do(func() {
			m.Say("every file was read again")
			m.Reload(func() {})
		})
	case action.NextAgent:
		return pane.Do(m.nextView)
	case action.UndoWrite:
		return pane.Do(m.OfferUndo)
	case action.Manifest:
		return pane.Do(m.manager.OpenManifest)
	case action.NextTheme:
		return pane.Do(func() {
			m.themeChosen = true
			m.setTheme(m.theme.Next())
			m.Say("the theme is now " + m.theme.Name)
		})
	case action.Mouse:
		return pane.Do(func() {
			m.options.NoMouse = !m.options.NoMouse
			if m.options.NoMouse {
				m.Say("the mouse is off in skillbench, so your terminal can select text")
			} else {
				m.Say("the mouse works in skillbench again")
			}
		})
	case action.Suspend:
		return pane.Do(func() { m.Start(tea.Suspend) })
	case action.Quit:
		return pane.Do(m.quit)
	}
	return pane.Handler{}
}

func (m *workbench) open(t tab) {
	switch {
	case t.pane != m.compose:
	case m.base() == m.compose:
		m.compose.Focus()
	default:
		m.compose.Resume()
	}
	m.show(t.pane)
}

func (m *workbench) quit() {
	if m.editor == nil {
		m.Start(tea.Quit)
		return
	}
	m.dialogs = nil
	m.leaveEditor(func() { m.Start(tea.Quit) })
}

func gestureOf(msg tea.MouseMsg) (pane.Gesture, bool) {
	button := msg.Mouse().Button
	switch msg.(type) {
	case tea.MouseClickMsg:
		return pane.Click, button == tea.MouseLeft
	case tea.MouseMotionMsg:
		return pane.Drag, button == tea.MouseLeft
	case tea.MouseReleaseMsg:
		return pane.Release, true
	}
	if button == tea.MouseWheelUp {
		return pane.WheelUp, true
	}
	return pane.WheelDown, button == tea.MouseWheelDown
}

func (m *workbench) mouse(msg tea.MouseMsg) {
	gesture, ok := gestureOf(msg)
	if !ok || m.snapshot == nil {
		return
	}
	at := draw.Point{X: msg.Mouse().X, Y: msg.Mouse().Y}
	area := m.body()
	if len(m.dialogs) > 0 {
		area = m.centre(m.focused().View().Block)
	}
	switch {
	case gesture != pane.Click || area.Contains(at):
		m.focused().Mouse(pane.Mouse{Point: draw.Point{X: at.X - area.X, Y: at.Y - area.Y}, Gesture: gesture})
	case len(m.dialogs) > 0:
		m.perform(m.handler(action.Cancel))
	case at.Y == 0:
		room := m.tabRoom(m.state())
		if i, ok := m.tabRow(room).At(at.X-m.brand().Width(), room); ok {
			m.perform(m.handler(m.tabs[i].open))
		}
	}
}
