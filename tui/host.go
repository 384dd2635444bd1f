package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/atotto/clipboard"

	"skillbench/internal/app/session"
	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// These methods implement pane.Host.

func (m *workbench) Snapshot() *layers.Snapshot { return m.snapshot }

func (m *workbench) Theme() themes.Theme { return m.theme }

func (m *workbench) Start(cmd tea.Cmd) { m.commands = append(m.commands, cmd) }

func (m *workbench) Say(text string) { m.setStatus(themes.Good, text) }

func (m *workbench) Fail(err error) { m.setStatus(themes.Bad, "✗ "+err.Error()) }

// setStatus writes the paths in a message as the rest of the screen writes them.
func (m *workbench) setStatus(role themes.Role, message string) {
	if m.snapshot != nil {
		message = query.Place(m.snapshot).ShortIn(message)
	}
	m.status = draw.Line{draw.In(role, message)}
}

func (m *workbench) Open(dialog pane.Pane) {
	m.dialogs = append(m.dialogs, dialog)
	dialog.Sync(m.body().Size())
}

func (m *workbench) Close(dialog pane.Pane) {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(d pane.Pane) bool { return d == dialog })
}

// The methods below implement the hosts that the panes declare for themselves.

// IsOpen reports whether a dialog has not been closed.
func (m *workbench) IsOpen(dialog pane.Pane) bool { return slices.Contains(m.dialogs, dialog) }

func (m *workbench) Session() *session.Session { return m.session }

// Getenv reads the environment. A job may call it.
func (m *workbench) Getenv(name string) string { return m.system.getenv(name) }

// Copy uses both the terminal and the system's clipboard, since OSC 52 reaches through SSH but not every terminal.
func (m *workbench) Copy(what, text string) {
	native := m.system.copy
	m.Start(tea.SetClipboard(text))
	m.Start(func() tea.Msg {
		native(text)
		return nil
	})
	m.Say("copied " + what + ", " + words.Count(len(text), "byte"))
}

// copyNatively does nothing on a system without a clipboard program.
func copyNatively(text string) { _ = clipboard.WriteAll(text) }

// Select moves the cursor of the Skills tab to a name.
func (m *workbench) Select(name string) { m.skills.Select(name) }

// Likeliest returns the skill that a tab offers when it has nothing else to show, or nil.
func (m *workbench) Likeliest() *model.Skill { return m.skills.Likeliest() }

// Reveal shows the Skills tab, with its cursor on a name.
func (m *workbench) Reveal(name string) {
	m.show(m.skills)
	m.skills.Select(name)
}

// Report opens the form for a Section 10 issue, filled in.
func (m *workbench) Report(skill, issue, fix string) { m.review.Report(skill, issue, fix) }

// Inputs returns the values typed for declared inputs. The map is replaced, never changed.
func (m *workbench) Inputs() map[string]string { return m.inputs }

func (m *workbench) SetInputs(values map[string]string) {
	m.inputs = values
	m.sync()
}

// Tallies counts the linter's errors and warnings, by path.
func (m *workbench) Tallies() map[string]lint.Tally { return m.problems.Tallies() }

// Findings returns all that the Problems tab has. The slice is replaced, never changed.
func (m *workbench) Findings() []model.Diagnostic { return m.problems.Findings() }

// Linted lets the Skills tab count and sort by the new findings.
func (m *workbench) Linted() { m.skills.Linted() }

// Run puts text in the Compose tab, and shows the Run tab.
func (m *workbench) Run(text string) {
	m.compose.Set(text)
	m.show(m.runs)
}

// Compose shows text in the Compose tab.
func (m *workbench) Compose(text string) {
	m.compose.Set(text)
	m.compose.Focus()
	m.show(m.compose)
}

// Agents returns how the agents see the files.
func (m *workbench) Agents() pane.Agents {
	return pane.Agents{
		Env:           m.session.AgentEnv(),
		Chosen:        m.Chosen(),
		Survey:        m.session.LikeliestSurvey(),
		InPlace:       m.session.Survey(),
		Installed:     m.session.InstalledSurvey(),
		ViewOf:        m.session.View,
		AsIfInstalled: m.options.Installed || len(m.options.Plugins) > 0,
		Saved:         m.session.Saved(),
	}
}

// OfferSections implements problems.Host.
func (m *workbench) OfferSections(skill *model.Skill) { m.manager.OfferSections(skill) }
