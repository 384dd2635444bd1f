package session

import (
	"slices"
	"sync"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/store"
	"skillbench/internal/base/textfile"
)

var ownView = &app.View{}

// View returns the saved files as an agent sees them, or as skillbench does for nil. It reads the disk, and its result
// is shared until a file changes. The watch follows the sources of the agent's first request from then on.
func (s *Session) View(agent *survey.Profile) *app.View {
	if agent == nil {
		return ownView
	}
	s.mu.Lock()
	view := s.views[agent]
	if view == nil {
		view = sync.OnceValue(func() *app.View { return s.takeView(agent) })
		s.views[agent] = view
	}
	s.mu.Unlock()
	return view()
}

func (s *Session) takeView(agent *survey.Profile) *app.View {
	view := app.ViewOf(s.Saved(), s.LikeliestSurvey()(), agent)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sources = slices.Concat(s.sources, view.Request.Sources)
	slices.Sort(s.sources)
	s.sources = slices.Compact(s.sources)
	s.signalSurvey()
	return view
}

// viewChoice is the record of the view that the user chose for a project.
type viewChoice struct {
	Project string `json:"project"`
	// View is the ID of an agent, or app.OwnView.
	View string `json:"view"`
}

func (s *Session) choices() store.Folder[viewChoice] {
	return store.Of[viewChoice](s.options.Getenv, "views")
}

// project returns the folder for which a choice of view holds, and the name of its record.
func (s *Session) project() (dir, record string) {
	start := s.agentEnv(s.Saved()).Dir
	dirs, inRepository := paths.UpToGitRoot(paths.Real(start))
	dir = dirs[0]
	if inRepository {
		dir = dirs[len(dirs)-1]
	}
	return dir, textfile.Hash([]byte(dir))[:32]
}

// OpeningAgent returns the agent whose view the user last chose for the project, or else the one that fits it.
// It returns nil for skillbench's own view, and reads the disk.
func (s *Session) OpeningAgent() *survey.Profile {
	_, record := s.project()
	if choice, isKept := s.choices().Get(record); isKept {
		if agent, err := agents.ProfileOf(choice.View); err == nil || choice.View == app.OwnView {
			return agent
		}
	}
	return app.FittingAgent(s.Saved())
}

// RememberView writes down the user's choice for the project.
func (s *Session) RememberView(agent *survey.Profile) error {
	dir, record := s.project()
	choice := viewChoice{Project: dir, View: app.OwnView}
	if agent != nil {
		choice.View = agent.ID
	}
	return s.choices().Put(record, choice)
}
