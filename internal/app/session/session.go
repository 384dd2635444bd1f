// Package session keeps a collection of skills over time: the saved files, the unsaved buffers, and what is known of
// both.
package session

import (
	"log/slog"
	"sync"
	"time"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/check/lint"
	"skillbench/internal/check/unsaved"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Options say which files a session reads, and how it follows them.
type Options struct {
	Layers layers.Options
	// Poll, if above zero, polls the files instead of watching them.
	Poll time.Duration
	// Settle holds back the snapshots that catch an editor in mid-save, which a server must not serve.
	Settle bool
	// FollowCommits also brings an update when git commits, or turns to another branch.
	FollowCommits bool
	// Logger, if set, is told of each masking once.
	Logger *slog.Logger
	// Getenv and AgentOptions decide what the agents see. Only a session that asks about agents needs them.
	Getenv       func(name string) string
	AgentOptions []string
	// Plugins, if there are any, are the only ones that InstalledSurvey installs.
	Plugins []string
	// Installed is set if the user has asked to see the skills as if they were installed.
	Installed bool
}

// Session is a collection of skills over time: the saved files, the unsaved buffers, and what is known about both.
// Any goroutine may use it, once Load has succeeded. Its methods do no IO, unless they say so.
type Session struct {
	options Options
	// surveyed tells the watch of each survey, so that it follows the agents' folders and settings too.
	surveyed chan struct{}

	// mu guards the next group of fields. It is never held while files are read.
	mu    sync.Mutex
	saved *layers.Snapshot
	// start gives the folder in which the agents start. It looks at the disk once after each change.
	start     func() string
	buffers   map[string]*model.Skill        // by path
	overlaid  *layers.Snapshot               // nil until it is asked for
	survey    func() *survey.Survey          // nil until it is asked for
	installed func() (*survey.Survey, error) // nil until it is asked for
	views     map[*survey.Profile]func() *app.View
	index     func() *unsaved.Index
	unlinted  changedPaths
	maskings  *app.MaskingLog
	watcher   *layers.Watcher
	// These are the views of the last survey of each kind.
	viewsInPlace, viewsInstalled []*survey.View
	// sources are those of the first requests of every view so far.
	sources []string

	// linting guards the linter and its last findings.
	linting  sync.Mutex
	linter   lint.Live
	findings []model.Diagnostic
}

// Update is the news that a session has looked at its files.
type Update struct {
	// Snapshot holds the saved files.
	Snapshot *layers.Snapshot
	// Changes are the differences from the snapshot before.
	Changes []layers.Change
	// Polling says why the watch polls the files, if it does.
	Polling string
	// Idle is set if Lint has nothing new to look at, as after most rounds of polling.
	Idle bool
}

// changedPaths gathers the paths of several changes.
type changedPaths struct {
	paths []string
	// anywhere is set, in place of paths, if any file may have changed.
	anywhere bool
}

// add notes one change. A change without paths may be anywhere.
func (c *changedPaths) add(paths []string) {
	if c.anywhere || len(paths) == 0 {
		*c = changedPaths{anywhere: true}
		return
	}
	c.paths = append(c.paths, paths...)
}

// New returns a session that has read nothing yet.
func New(options Options) *Session {
	return &Session{
		options:  options,
		surveyed: make(chan struct{}, 1),
		buffers:  map[string]*model.Skill{},
		views:    map[*survey.Profile]func() *app.View{},
		maskings: app.NewMaskingLog(options.Logger),
	}
}

// Load reads the files for the first time.
func (s *Session) Load() (*layers.Snapshot, error) {
	snapshot, err := layers.Load(s.options.Layers)
	if err != nil {
		return nil, err
	}
	s.adopt(layers.Update{Snapshot: snapshot})
	return snapshot, nil
}

// Saved returns the snapshot of the files, without the unsaved buffers.
func (s *Session) Saved() *layers.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.saved
}

// Reload reads the given paths again, or every file if none is given.
// It does not wait for the watch, which comes to the same result a moment later.
func (s *Session) Reload(changed ...string) Update {
	from := s.Saved()
	next := from.Reload(changed...)

	s.mu.Lock()
	if s.saved != from {
		// Another snapshot came meanwhile, and its news must not be undone.
		s.mu.Unlock()
		return s.Reload(changed...)
	}
	defer s.mu.Unlock()
	if s.watcher != nil && len(changed) == 0 {
		s.watcher.Refresh()
	}
	return s.adoptLocked(layers.Update{Snapshot: next, Changed: changed})
}

func (s *Session) adopt(news layers.Update) Update {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.adoptLocked(news)
}

// adoptLocked makes a snapshot the saved one, and forgets what was worked out from the one before.
func (s *Session) adoptLocked(news layers.Update) Update {
	update := Update{Snapshot: news.Snapshot, Polling: news.Polling}
	if s.saved != nil {
		update.Changes = news.Snapshot.ChangesSince(s.saved)
	}
	update.Idle = news.Polling != "" && len(news.Changed) == 0 && len(update.Changes) == 0
	if !update.Idle {
		s.unlinted.add(news.Changed)
	}
	if s.saved != news.Snapshot {
		s.index = sync.OnceValue(func() *unsaved.Index { return unsaved.NewIndex(news.Snapshot) })
	}
	if s.start == nil || !update.Idle {
		place, path := query.Place(news.Snapshot), news.Snapshot.Options().Path
		s.start = sync.OnceValue(func() string { return app.AgentRequest{}.Start(place, path) })
	}
	s.saved = news.Snapshot
	s.overlaid = nil
	if !update.Idle {
		s.forgetSurveysLocked()
	}
	s.maskings.Note(news.Snapshot)
	return update
}

// Lint returns the findings in the saved files. It reads only the skills that have changed since its last call.
// The caller must not change the findings.
func (s *Session) Lint() []model.Diagnostic {
	s.linting.Lock()
	defer s.linting.Unlock()

	s.mu.Lock()
	saved, changed := s.saved, s.unlinted
	s.unlinted = changedPaths{}
	s.mu.Unlock()

	if changed.anywhere || len(changed.paths) > 0 {
		s.findings = s.linter.Check(saved, changed.paths)
	}
	return s.findings
}
