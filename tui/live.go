package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/app/session"
	"skillbench/layers"
	"skillbench/tui/internal/pane"
)

// liveness says how the files are followed.
type liveness struct {
	following bool
	// polling says why the files are polled, if they are.
	polling string
}

// scanProgress carries the number of files that the first scan has read, from the scan to the screen.
type scanProgress chan int

// report passes on a number now and then, and never makes the scan wait.
func (p scanProgress) report(files int) {
	const step = 250
	if files%step != 0 {
		return
	}
	select {
	case p <- files:
	default:
	}
}

// load starts the first scan. The first frame does not wait for it.
func (m *workbench) load() {
	releaseKeys := m.HoldKeys()
	scan := func() error {
		defer close(m.progress)
		snapshot, err := m.session.Load()
		if err == nil {
			snapshot.Documents() // The list needs them, and must not read the disk for them.
		}
		return err
	}
	pane.Go(m, scan, func(err error) {
		if err != nil {
			m.fatal = err
			m.Start(tea.Quit)
			return
		}
		m.adopt(session.Update{Snapshot: m.session.Saved()})
		if m.status == nil {
			m.greet()
		}
		m.offerDrafts()
		if m.system.watch != nil {
			m.awaitUpdate(m.system.watch(m.session))
		}
		releaseKeys()
	})
	m.awaitProgress()
}

func (m *workbench) awaitProgress() {
	pane.Go(m, func() int { return <-m.progress }, func(files int) {
		if files > 0 {
			m.scanned = files
			m.awaitProgress()
		}
	})
}

func (m *workbench) awaitUpdate(updates <-chan session.Update) {
	pane.Go(m, func() session.Update { return <-updates }, func(update session.Update) {
		if update.Snapshot == nil {
			return // The watch has ended.
		}
		if update.Polling != m.live.polling {
			m.Say(pollingNotice(update.Polling))
		}
		m.live = liveness{following: true, polling: update.Polling}
		m.adopt(update)
		m.awaitUpdate(updates)
	})
}

// Refresh reads a path again that was just written. News, if any, comes first on the status line.
func (m *workbench) Refresh(path, news string) {
	before := m.saved
	pane.Go(m, func() session.Update { return m.session.Reload(path) }, func(update session.Update) {
		m.adopt(update)
		if news == "" {
			return
		}
		// That the file changed is no news to whoever saved it.
		others := slices.DeleteFunc(m.saved.ChangesSince(before), func(c layers.Change) bool { return c.Edited })
		m.announce(append([]layers.Change{{Text: news}}, others...))
	})
}

// Reload looks at every file again, and calls then once Snapshot has the result.
// Keys wait for it, as they are meant for what then is shown.
func (m *workbench) Reload(then func()) {
	releaseKeys := m.HoldKeys()
	pane.Go(m, func() session.Update { return m.session.Reload() }, func(update session.Update) {
		m.adopt(update)
		then()
		releaseKeys()
	})
}

// adopt shows an update of the session.
func (m *workbench) adopt(update session.Update) {
	m.announce(update.Changes)
	// Updates from the watch and from a reload can overtake each other, so the session is asked for the newest files.
	m.saved = m.session.Saved()
	if !update.Idle && m.Chosen() == nil { // The findings of an agent wait for its new view.
		m.problems.Check()
	}
	m.look()
	m.warnOfLoadingProblems()
	m.sync()
}

// announce puts the first few changes on the status line.
func (m *workbench) announce(changes []layers.Change) {
	const named = 2
	var texts []string
	for _, change := range changes[:min(len(changes), named)] {
		texts = append(texts, change.Text)
	}
	if len(changes) > named {
		texts = append(texts, fmt.Sprintf("%d more", len(changes)-named))
	}
	if len(texts) > 0 {
		m.Say(strings.Join(texts, "; "))
	}
}

func pollingNotice(cause string) string {
	return "skillbench looks for changed files at intervals (polling): " + cause
}
