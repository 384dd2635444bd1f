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
	return pane.Agents{
		Env:           m.session.AgentEnv(),
		Chosen:        m.agent,
		Survey:        m.session.LikeliestSurvey(),
		InPlace:       m.session.Survey(),
		Installed:     m.session.InstalledSurvey(),
		AsIfInstalled: m.options.Installed || len(m.options.Plugins) > 0,
		Saved:         m.session.Saved(),
	}
}

func (m *workbench) nextAgent() {
	cycle := append(slices.Clone(agents.Profiles()), nil)
	next := slices.Index(cycle, m.agent) + 1
	m.agent = cycle[next%len(cycle)]
	if m.agent == nil {
		m.Say("showing skills as skillbench itself sends them")
	} else {
		m.Say("showing skills as " + m.agent.Name + " " + m.agent.Version + " sends them")
	}
	m.sync()
}
