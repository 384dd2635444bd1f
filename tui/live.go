package tui

import (
	"fmt"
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
	progress := make(chan int, 1)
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
		return pane.Done(func() { m.loaded(snapshot, err) })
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

func (m *workbench) loaded(snapshot *layers.Snapshot, err error) {
	if err != nil {
		m.fatal = err
		m.Start(tea.Quit)
		return
	}
	m.adopt(snapshot)
	if watch := m.system.watch; watch != nil {
		pane.Go(m, func() *layers.Watcher { return watch(snapshot) }, func(w *layers.Watcher) {
			m.watcher = w
			m.awaitUpdate()
		})
	}
	for _, msg := range m.early {
		m.handle(msg)
	}
	m.early = nil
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
		m.adopt(update.Snapshot)
		m.awaitUpdate()
	})
}

// refresh looks at every file again.
func (m *workbench) refresh() {
	if m.watcher != nil {
		m.watcher.Refresh()
		return
	}
	snapshot := m.snapshot
	pane.Go(m, func() *layers.Snapshot { return snapshot.Reload() }, m.adopt)
}

func (m *workbench) adopt(snapshot *layers.Snapshot) {
	if old := m.snapshot; old != nil {
		m.announce(snapshot.ChangesSince(old))
	}
	m.snapshot = snapshot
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
