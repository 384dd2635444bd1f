// Package assist answers what a text editor asks about the files that it has open: findings, fixes, completions,
// explanations, definitions, references, renames and costs. It knows no protocol. Lines and columns count from 1,
// columns in characters, and a byte order mark is no character.
package assist

import (
	"context"
	"sync"

	"skillbench/internal/app/session"
	"skillbench/internal/check/lint"
	"skillbench/internal/check/unsaved"
	"skillbench/model"
)

// workspace is one collection of skills, which it follows on disk.
type workspace struct {
	session *session.Session

	// mu guards saved, which the watch replaces.
	mu    sync.Mutex
	saved *savedState
}

// savedState is all that is worked out from one snapshot. It is made aside, so that no keystroke waits for it.
type savedState struct {
	index *unsaved.Index
	// compared holds, by path, the findings that come from a comparison of all skills.
	compared map[string][]model.Diagnostic

	// The next fields are filled on demand, by the editor's goroutine alone.
	anchored map[string][]anchoredFinding
	maskings map[pathAndName][]model.Diagnostic
}

func stateOf(index *unsaved.Index) *savedState {
	state := &savedState{
		index:    index,
		compared: map[string][]model.Diagnostic{},
		anchored: map[string][]anchoredFinding{},
		maskings: map[pathAndName][]model.Diagnostic{},
	}
	state.index.Prepare()
	for _, d := range lint.Compared(index.Witnesses()) {
		state.compared[d.Path] = append(state.compared[d.Path], d)
	}
	return state
}

// openWorkspace loads a collection, and signals each change on disk until ctx ends.
func openWorkspace(ctx context.Context, options session.Options, changed chan<- struct{}) (*workspace, error) {
	session := session.New(options)
	if _, err := session.Load(); err != nil {
		return nil, err
	}
	// The watch's first look brings another snapshot, so the state is made only once that is there.
	updates := session.Watch(ctx)
	<-updates
	w := &workspace{session: session, saved: stateOf(session.Index())}
	go w.follow(updates, changed)
	return w, nil
}

func (w *workspace) state() *savedState {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.saved
}

// catchUp brings the state up to the session's last snapshot.
func (w *workspace) catchUp() {
	index := w.session.Index()
	if index.Snapshot == w.state().index.Snapshot {
		return
	}
	state := stateOf(index)
	w.mu.Lock()
	defer w.mu.Unlock()
	if index.Snapshot == w.session.Saved() { // Otherwise whoever brought the newer snapshot catches up with it.
		w.saved = state
	}
}

func (w *workspace) follow(updates <-chan session.Update, changed chan<- struct{}) {
	for update := range updates {
		if update.Idle {
			continue
		}
		w.catchUp()
		select {
		case changed <- struct{}{}:
		default: // The last signal has yet to be taken.
		}
	}
}
