package session

import (
	"context"
	"slices"
	"sync"
	"time"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// AgentEnv returns the place and the settings in which the agents look for skills.
func (s *Session) AgentEnv() survey.Env { return s.agentEnv(s.Saved()) }

func (s *Session) agentEnv(saved *layers.Snapshot) survey.Env {
	s.mu.Lock()
	start := s.start
	s.mu.Unlock()
	env := survey.Env{Place: query.Place(saved), Getenv: s.options.Getenv, Options: s.options.AgentOptions}
	env.Dir = start()
	return env
}

// Survey returns a function that gives every agent's view of the saved files, where they lie.
// The function reads the disk at its first call, and is shared until a file changes.
func (s *Session) Survey() func() *survey.Survey {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.survey == nil {
		saved := s.saved
		s.survey = sync.OnceValue(func() *survey.Survey { return s.takeSurvey(s.agentEnv(saved), saved) })
	}
	return s.survey
}

// InstalledSurvey is Survey with the project's skills as if they were installed.
// Its function fails if one of the session's Plugins is not there.
func (s *Session) InstalledSurvey() func() (*survey.Survey, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.installed == nil {
		saved := s.saved
		s.installed = sync.OnceValues(func() (*survey.Survey, error) {
			request := app.AgentRequest{Env: s.agentEnv(saved), Installed: s.options.Installed, Plugins: s.options.Plugins}
			request.Env.Dir = request.Start(query.Place(saved), saved.Options().Path)
			request.Installed = true
			request, err := request.On(saved)
			if err != nil {
				return nil, err
			}
			return s.takeSurvey(request.Env, saved), nil
		})
	}
	return s.installed
}

// LikeliestSurvey is InstalledSurvey if the session's options ask for that, or if most of the skills lie where no
// agent reads them. It is Survey otherwise, and also if a plugin that was asked for is gone.
func (s *Session) LikeliestSurvey() func() *survey.Survey {
	inPlace, installed, saved := s.Survey(), s.InstalledSurvey(), s.Saved()
	return func() *survey.Survey {
		if s.options.Installed || inPlace().ReadsFewOf(saved) {
			if taken, err := installed(); err == nil {
				return taken
			}
		}
		return inPlace()
	}
}

func (s *Session) takeSurvey(env survey.Env, saved *layers.Snapshot) *survey.Survey {
	taken := survey.Take(env, app.Surveyed(saved), agents.Profiles()...)
	s.mu.Lock()
	defer s.mu.Unlock()
	// Each of the two kinds of survey replaces the last of its kind, since they may start in different folders.
	if env.Installation == nil {
		s.viewsInPlace = taken.Views
	} else {
		s.viewsInstalled = taken.Views
	}
	s.signalSurvey()
	return taken
}

func (s *Session) signalSurvey() {
	select {
	case s.surveyed <- struct{}{}:
	default: // The watch has yet to take the last signal.
	}
}

func (s *Session) forgetSurveysLocked() {
	s.survey = nil
	s.installed = nil
	clear(s.views)
}

// forgetSurvey notes a change in the agents' folders, or in the given files, on which lint depends too.
func (s *Session) forgetSurvey(polling string, files []string) Update {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forgetSurveysLocked()
	if len(files) > 0 {
		s.unlinted.add(files)
	}
	return Update{Snapshot: s.saved, Polling: polling, Idle: len(files) == 0}
}

// watchAgents signals each change in what the agents read. It costs nothing until a survey is taken, and starts anew
// when a survey depends on other paths, as it does after a plugin was installed.
func (s *Session) watchAgents(ctx context.Context, changed chan<- []string) {
	var followed []string
	stop := func() {}
	defer func() { stop() }()
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.surveyed:
		}
		s.mu.Lock()
		views, sources := slices.Concat(s.viewsInPlace, s.viewsInstalled), s.sources
		s.mu.Unlock()
		folders, files := survey.Followed(views...), slices.Concat(survey.SettingsFiles(views...), sources)
		if next := slices.Concat(folders.OptionalPacks, files); !slices.Equal(next, followed) {
			stop()
			followed = next
			stop = s.follow(ctx, folders, files, changed)
		}
	}
}

// follow signals once when no change can be missed any more, and then at each change, until it is stopped.
func (s *Session) follow(ctx context.Context, folders layers.Options, files []string, changed chan<- []string) func() {
	ctx, stop := context.WithCancel(ctx)
	// Settings are polled, because most of them lie in folders in which other programs write all the time.
	const settingsPoll = 400 * time.Millisecond
	go pollFiles(ctx, files, textfile.StampsOf(files), max(s.options.Poll, settingsPoll), changed)
	go func() {
		snapshot, err := layers.Load(folders)
		if err != nil {
			return // Only a working folder that is gone fails here, and it holds nothing to follow.
		}
		for range layers.Watch(ctx, snapshot, s.options.Poll).Updates() {
			send(ctx, changed, nil)
		}
	}()
	return stop
}

func pollFiles(
	ctx context.Context, files []string, seen []textfile.Stamp, interval time.Duration, changed chan<- []string,
) {
	for ticks := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		now := textfile.StampsOf(files)
		var differing []string
		for i, file := range files {
			if now[i] != seen[i] {
				differing = append(differing, file)
			}
		}
		seen = now
		if differing != nil {
			send(ctx, changed, differing)
		}
	}
}

// Plugins returns the only plugins that InstalledSurvey installs, if there are any.
func (s *Session) Plugins() []string { return s.options.Plugins }
