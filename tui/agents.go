package tui

import (
	"slices"
	"sync"

	"skillbench/internal/agents"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/tui/internal/pane"
)

// agentSide is the agents' view of the files. It costs nothing until a pane asks for it.
type agentSide struct {
	chosen *agents.Profile
	// survey is nil after any change.
	survey    func() *agents.Survey
	following bool
}

// Chosen implements pane.Host.
func (m *workbench) Chosen() *agents.Profile { return m.agents.chosen }

// Agents implements pane.Host.
func (m *workbench) Agents() pane.Agents {
	side, saved := &m.agents, m.saved
	env := agents.Env{Place: query.Place(saved), Getenv: m.system.getenv, Options: m.options.AgentOptions}
	if side.survey == nil {
		side.survey = sync.OnceValue(func() *agents.Survey { return agents.TakeSurvey(env, query.Skills(saved), agents.Profiles()...) })
	}
	if survey, watch := side.survey, m.system.watch; !side.following && watch != nil {
		side.following = true
		pane.Try(m, func() (*layers.Watcher, error) {
			folders, err := layers.Load(agents.Followed(survey().Views...))
			if err != nil {
				return nil, err
			}
			return watch(folders), nil
		}, m.awaitAgentFolders)
	}
	return pane.Agents{Env: env, Chosen: side.chosen, Survey: side.survey}
}

func (m *workbench) awaitAgentFolders(watcher *layers.Watcher) {
	pane.Go(m, func() layers.Update { return <-watcher.Updates() }, func(update layers.Update) {
		if update.Snapshot != nil {
			m.agents.survey = nil
			m.sync()
			m.awaitAgentFolders(watcher)
		}
	})
}

func (m *workbench) nextAgent() {
	cycle := append(slices.Clone(agents.Profiles()), nil)
	m.agents.chosen = cycle[(slices.Index(cycle, m.agents.chosen)+1)%len(cycle)]
	if p := m.agents.chosen; p != nil {
		m.Say("as " + p.Name + " " + p.Version + " sees it; System is typed by the user, and Body loaded by the model")
	} else {
		m.Say("skillbench's own view")
	}
	m.sync()
}
