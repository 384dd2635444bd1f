package tui

import (
	"slices"

	"skillbench/internal/agents"
	"skillbench/tui/internal/pane"
)

// Chosen returns the agent whose view is shown, or nil for skillbench's own.
func (m *workbench) Chosen() *agents.Profile { return m.agent }

// Agents returns how the agents see the files.
func (m *workbench) Agents() pane.Agents {
	return pane.Agents{Env: m.session.AgentEnv(), Chosen: m.agent, Survey: m.session.Survey()}
}

func (m *workbench) nextAgent() {
	cycle := append(slices.Clone(agents.Profiles()), nil)
	next := slices.Index(cycle, m.agent) + 1
	m.agent = cycle[next%len(cycle)]
	if m.agent == nil {
		m.Say("skillbench's own view")
	} else {
		const forms = "System is typed by the user, and Body loaded by the model"
		m.Say("as " + m.agent.Name + " " + m.agent.Version + " sees it; " + forms)
	}
	m.sync()
}
