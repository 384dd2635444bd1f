// Package pane is the contract between the root model and its tabs and dialogs.
// Their methods run inside Update or View and do no IO; that is for a Job.
package pane

import (
	tea "charm.land/bubbletea/v2"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/layers"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
)

// Pane is a tab or a dialog.
type Pane interface {
	// Sync is called when the pane comes into view, and then whenever the
	// files, the theme or its room change.
	Sync(room draw.Size)
	// Handler says what an action does now. The zero Handler means that it does not apply.
	Handler(a *action.Action) Handler
	// Typing reports whether keys are text. Type then gets keys and pastes.
	Typing() bool
	Type(msg tea.Msg)
	Mouse(m Mouse)
	View() Frame
}

// Sided is a tab whose sides have keys of their own.
type Sided interface {
	// Side names the side that has the focus, and tells which of the tab's actions belong to it.
	Side() (name string, owns func(*action.Action) bool)
}

// Host is what every pane needs of the root model. A pane that needs more declares an interface that embeds it.
type Host interface {
	// Snapshot holds the files with the unsaved buffer, and the copy that wins in the view is each entry's winner.
	// It is never nil for a pane that has been synced.
	Snapshot() *layers.Snapshot
	// Viewed is the view that the header names.
	Viewed() *app.View
	Theme() themes.Theme
	// Start has a command run after this Update.
	Start(cmd tea.Cmd)
	// Say and Fail write to the status line.
	Say(text string)
	Fail(err error)
	// Open puts a dialog on top, and Close takes it away.
	Open(dialog Pane)
	Close(dialog Pane)
}

// Agents is the agents' side of the workspace. A job may keep and use it.
type Agents struct {
	Env    survey.Env
	Chosen *survey.Profile
	// Survey is as if installed if the user has asked for that, or if most of the skills lie where no agent reads
	// them. It reads the disk at its first call, so only a job may call it.
	Survey func() *survey.Survey
	// InPlace and Installed are the two surveys between which the Agents tab switches. Only a job may call them.
	InPlace   func() *survey.Survey
	Installed func() (*survey.Survey, error)
	// ViewOf returns an agent's view, and has the watch follow the files of its first request. Only a job may call it.
	ViewOf func(*survey.Profile) *app.View
	// AsIfInstalled is set if the user has asked for the installed view.
	AsIfInstalled bool
	// Saved is the snapshot that the surveys are of.
	Saved *layers.Snapshot
}

// Place is a line of a file.
type Place struct {
	Path string
	Line int
}

// Handler is an action's effect, or the reason why it is disabled.
type Handler struct {
	Run     func()
	Blocked string
}

// Applies reports whether the action belongs here, even if it is disabled.
func (h Handler) Applies() bool { return h.Run != nil || h.Blocked != "" }

// Do returns a handler that always works.
func Do(run func()) Handler { return Handler{Run: run} }

// When returns a handler that applies only under a condition.
func When(condition bool, run func()) Handler {
	if condition {
		return Handler{Run: run}
	}
	return Handler{}
}

// Unless returns a handler that is disabled, for a reason, under a condition.
func Unless(condition bool, reason string, run func()) Handler {
	if condition {
		return Handler{Blocked: reason}
	}
	return Handler{Run: run}
}

// Step returns 1 for a move forward, and -1 for one back.
func Step(forward bool) int {
	if forward {
		return 1
	}
	return -1
}

// Frame is what a pane shows. Cursor is nil unless text is being typed.
type Frame struct {
	Block  draw.Block
	Cursor *draw.Point
}

// Gesture is what the mouse did.
type Gesture uint8

// The gestures.
const (
	Click Gesture = iota
	Drag
	Release
	WheelUp
	WheelDown
)

// Mouse is a gesture at a point of the pane.
type Mouse struct {
	draw.Point
	Gesture Gesture
}

// Scroll returns the rows that a turn of the wheel moves, or 0.
func (m Mouse) Scroll() int {
	const rows = 3
	switch m.Gesture {
	case WheelUp:
		return -rows
	case WheelDown:
		return rows
	}
	return 0
}
