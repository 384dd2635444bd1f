package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"

	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// These methods implement pane.Host.

func (m *workbench) Snapshot() *layers.Snapshot { return m.snapshot }

func (m *workbench) Theme() themes.Theme { return m.theme }

func (m *workbench) Getenv(name string) string { return m.system.getenv(name) }

func (m *workbench) Start(cmd tea.Cmd) { m.commands = append(m.commands, cmd) }

func (m *workbench) Say(text string) { m.status = draw.Line{draw.In(themes.Good, text)} }

func (m *workbench) Fail(err error) { m.status = draw.Line{draw.In(themes.Bad, "✗ "+err.Error())} }

func (m *workbench) Open(dialog pane.Pane) {
	m.dialogs = append(m.dialogs, dialog)
	dialog.Sync(m.body().Size())
}

func (m *workbench) Close(dialog pane.Pane) {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(d pane.Pane) bool { return d == dialog })
}

// Copy tries both ways, since OSC 52 reaches through SSH but not every terminal has it.
func (m *workbench) Copy(what, text string) {
	native := m.system.copy
	m.Start(tea.SetClipboard(text))
	m.Start(func() tea.Msg { native(text); return nil })
	m.Say("copied " + what + ", " + words.Count(len(text), "byte"))
}

func copyNatively(text string) { _ = clipboard.WriteAll(text) } // fails without a clipboard program

func (m *workbench) Select(name string) { m.skills.Select(name) }

func (m *workbench) Reveal(name string) {
	m.show(m.skills)
	m.skills.Select(name)
}

func (m *workbench) Report(skill, issue, fix string) { m.review.Report(skill, issue, fix) }

func (m *workbench) Inputs() map[string]string { return m.inputs }

func (m *workbench) SetInputs(values map[string]string) {
	m.inputs = values
	m.sync()
}

func (m *workbench) Worst(path string) model.Severity { return m.problems.Worst(path) }

func (m *workbench) Run(text string) {
	m.compose.Set(text)
	m.show(m.runs)
}

func (m *workbench) Compose(text string) {
	m.compose.Set(text)
	m.compose.Focus()
	m.show(m.compose)
}
