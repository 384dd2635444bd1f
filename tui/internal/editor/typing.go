package editor

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/tui/internal/buffer"
)

// Typing implements pane.Pane.
func (e *Editor) Typing() bool { return true }

// Type implements pane.Pane. These are the keys that any text field has.
func (e *Editor) Type(msg tea.Msg) {
	if e.finding {
		from, _ := e.buffer.Selection()
		changed := e.find.Type(msg)
		if changed {
			e.search(from, false)
		}
		return
	}
	switch msg := msg.(type) {
	case tea.PasteMsg:
		e.insert(msg.Content)
	case tea.KeyPressMsg:
		version := e.buffer.Version()
		e.act(func() { e.key(msg) })
		if e.buffer.Version() != version {
			e.suggest(false)
		}
	}
}

func (e *Editor) key(msg tea.KeyPressMsg) {
	b := e.buffer
	at := e.buffer.Cursor()
	name := strings.Replace(msg.String(), "shift+", "", 1)
	if msg.Text != "" {
		b.Insert(msg.Text)
		return
	}
	if to, ok := e.motion(name); ok {
		b.Move(to, msg.Mod.Contains(tea.ModShift))
		return
	}
	switch name {
	case "enter":
		line := b.Line(at.Line)[:at.Offset]
		indent := strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
		b.Insert("\n" + indent)
	case "tab":
		if e.area.stateAt(at.Line).InYAML() {
			b.Insert("  ")
		} else {
			b.Insert("\t")
		}
	case "backspace", "ctrl+h":
		b.Erase(b.Left(at))
	case "delete":
		b.Erase(b.Right(at))
	case "ctrl+w", "alt+backspace", "ctrl+backspace":
		b.Erase(b.WordLeft(at))
	case "ctrl+u":
		b.Erase(buffer.Pos{Line: at.Line})
	case "ctrl+k":
		b.Erase(buffer.Pos{Line: at.Line, Offset: len(b.Line(at.Line))})
	}
}

// motion returns where a key moves the cursor, if it is a key that moves it.
func (e *Editor) motion(name string) (buffer.Pos, bool) {
	b := e.buffer
	at := e.buffer.Cursor()
	switch name {
	case "up":
		return e.area.vertical(-1), true
	case "down":
		return e.area.vertical(1), true
	case "pgup":
		return e.area.vertical(-e.area.size.H), true
	case "pgdown":
		return e.area.vertical(e.area.size.H), true
	}
	e.area.goal = -1
	switch name {
	case "left":
		return b.Left(at), true
	case "right":
		return b.Right(at), true
	case "ctrl+left", "alt+left", "alt+b":
		return b.WordLeft(at), true
	case "ctrl+right", "alt+right", "alt+f":
		return b.WordRight(at), true
	case "home":
		return buffer.Pos{Line: at.Line}, true
	case "end", "ctrl+e":
		return buffer.Pos{Line: at.Line, Offset: len(b.Line(at.Line))}, true
	case "ctrl+home":
		return buffer.Pos{}, true
	case "ctrl+end":
		return b.End(), true
	}
	return at, false
}
