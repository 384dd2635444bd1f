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
		if from, _ := e.buffer.Selection(); e.find.Type(msg) {
			e.search(from, false)
		}
		return
	}
	switch msg := msg.(type) {
	case tea.PasteMsg:
		e.act(func() { e.buffer.Insert(msg.Content) })
	case tea.KeyPressMsg:
		e.act(func() { e.key(msg) })
	}
}

func (e *Editor) key(msg tea.KeyPressMsg) {
	b, at := e.buffer, e.buffer.Cursor()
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
		b.Insert("\n" + line[:len(line)-len(strings.TrimLeft(line, " \t"))])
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

func (e *Editor) motion(name string) (buffer.Pos, bool) {
	b, at := e.buffer, e.buffer.Cursor()
	if rows, ok := map[string]int{"up": -1, "down": 1, "pgup": -e.area.size.H, "pgdown": e.area.size.H}[name]; ok {
		return e.area.vertical(rows), true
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
