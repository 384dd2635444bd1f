package tui

import (
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/pane"
)

func (m *workbench) undoHandler() pane.Handler { return m.manager.Handler(action.UndoWrite, nil) }
