package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/layers"
	"skillbench/model"
	"skillbench/tui/internal/pane"
)

// liveness says how the files are followed.
type liveness struct {
	following bool
	polling   string // why, if they are polled
}

// load starts the first scan. The first frame does not wait for it.
func (m *workbench) load() {
	const step = 250
	progress, release := make(chan int, 1), m.holdKeys()
	options := m.options.Layers
	options.Progress = func(files int) {
		if files%step == 0 {
			select {
			case progress <- files:
			default:
			}
		}
	}
	m.Start(func() tea.Msg {
		defer close(progress)
		snapshot, err := layers.Load(options)
		return pane.Done(func() { m.loaded(snapshot, err, release) })
	})
	m.awaitProgress(progress)
}

func (m *workbench) awaitProgress(progress <-chan int) {
	pane.Go(m, func() int { return <-progress }, func(files int) {
		if files > 0 {
			m.scanned = files
			m.awaitProgress(progress)
		}
	})
}

func (m *workbench) loaded(snapshot *layers.Snapshot, err error, releaseKeys func()) {
	if err != nil {
		m.fatal = err
		m.Start(tea.Quit)
		return
	}
	m.adopt(snapshot, nil)
	m.offerDrafts()
	if watch := m.system.watch; watch != nil {
		pane.Go(m, func() *layers.Watcher { return watch(snapshot) }, func(w *layers.Watcher) {
			m.watcher = w
			m.awaitUpdate()
		})
	}
	releaseKeys()
}

func (m *workbench) awaitUpdate() {
	updates := m.watcher.Updates()
	pane.Go(m, func() layers.Update { return <-updates }, func(update layers.Update) {
		if update.Snapshot == nil {
			return
		}
		if update.Polling != m.live.polling {
			m.Say("polling the files: " + update.Polling)
		}
		m.live = liveness{true, update.Polling}
		m.adopt(update.Snapshot, update.Changed)
		m.awaitUpdate()
	})
}

// Refresh implements pane.Host.
func (m *workbench) Refresh(path, news string) {
	before := m.saved
	m.reload([]string{path}, func() {
		if news != "" {
			// That the file changed is no news to whoever saved it.
			others := slices.DeleteFunc(m.saved.ChangesSince(before), func(c layers.Change) bool { return c.Text == c.Name+" changed" })
			m.announce(append([]layers.Change{{Text: news}}, others...))
		}
	})
}

// Reload implements pane.Host. Keys wait for it, as they are meant for what then is shown.
func (m *workbench) Reload(then func()) {
	release := m.holdKeys()
	m.reload(nil, func() { then(); release() })
}

// reload does not wait for the watcher, which comes to the same result a moment later.
func (m *workbench) reload(changed []string, then func()) {
	from, watcher := m.saved, m.watcher
	pane.Go(m, func() *layers.Snapshot { return from.Reload(changed...) }, func(snapshot *layers.Snapshot) {
		if m.saved != from {
			m.reload(changed, then)
			return
		}
		if watcher != nil && changed == nil {
			watcher.Refresh()
		}
		m.adopt(snapshot, changed)
		then()
	})
}

func (m *workbench) adopt(snapshot *layers.Snapshot, changed []string) {
	var changes []layers.Change
	if m.saved != nil {
		changes = snapshot.ChangesSince(m.saved)
	}
	m.announce(changes)
	// While polling, an update comes on every round, and most bring no news.
	if m.saved == nil || m.live.polling == "" || len(changed)+len(changes) > 0 {
		m.problems.Check(snapshot, changed)
	}
	m.saved, m.agents.survey = snapshot, nil
	m.maskings.Note(snapshot)
	m.folderErrors = 0
	for _, d := range snapshot.LayerDiagnostics() {
		if d.Severity != model.Info {
			m.folderErrors++
		}
	}
	m.sync()
}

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
