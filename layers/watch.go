package layers

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"skillbench/internal/base/paths"
)

const (
	// quiet is how long events must pause before a reload, as one save is several.
	quiet = 20 * time.Millisecond
	// patience is how long a stream of events can put a reload off.
	patience     = 250 * time.Millisecond
	fallbackPoll = time.Second
)

// Update is news from a Watcher. It also comes for a changed resource, which
// leaves Snapshot as it was.
type Update struct {
	Snapshot *Snapshot
	// Changed are the real paths that events named. It is empty if anything may have changed.
	Changed []string
	// Polling says why the files are polled, if they are not watched.
	Polling string
}

// Watcher follows the files of a snapshot.
type Watcher struct {
	updates chan Update
	refresh chan struct{}

	current  *Snapshot
	events   *fsnotify.Watcher // nil while polling
	watching map[string]bool
	home     *homeFolder
	// entries caches how many names each folder holds, on the systems where that matters.
	entries  map[string]int
	synced   *watchIndex
	polling  string
	interval time.Duration
}

// Watch follows the files until ctx ends. With a poll interval above zero it
// polls, as network disks need; it also does so on Windows, and if watching
// fails or would hold too many files open.
func Watch(ctx context.Context, from *Snapshot, poll time.Duration) *Watcher {
	w := &Watcher{updates: make(chan Update), refresh: make(chan struct{}, 1), current: from,
		watching: map[string]bool{}, home: newHomeFolder(from.options.Home), entries: map[string]int{},
		interval: cmp.Or(poll, fallbackPoll)}
	if poll > 0 {
		w.polling = "as asked"
	} else if events, err := fsnotify.NewBufferedWatcher(256); err != nil {
		w.polling = err.Error()
	} else {
		w.events = events
	}
	go w.run(ctx)
	return w
}

// Updates yields a first Update once no change can be missed any more, then one
// for each change. It is closed when the watch ends.
func (w *Watcher) Updates() <-chan Update { return w.updates }

// Refresh asks for an Update from a look at every file.
func (w *Watcher) Refresh() {
	select {
	case w.refresh <- struct{}{}:
	default:
	}
}

func (w *Watcher) run(ctx context.Context) {
	defer close(w.updates)
	defer w.stopWatching("")
	w.sync(nil)
	for next := (batch{verify: true}); ctx.Err() == nil; next = w.wait(ctx) {
		started := time.Now()
		w.apply(next)
		// Polling a large tree must not take over a core.
		w.interval = max(w.interval, 5*time.Since(started))
		if next.verify {
			next.changed = nil
		}
		select {
		case w.updates <- Update{Snapshot: w.current, Changed: next.changed, Polling: w.polling}:
		case <-ctx.Done():
		}
	}
}

// batch is a burst of events.
type batch struct {
	changed []string
	verify  bool
}

func (w *Watcher) apply(b batch) {
	w.current = w.current.reload(b.changed, b.verify)
	// Files may appear in a new folder before its watch does, so read it again.
	for added := w.sync(b.changed); len(added) > 0; added = w.sync(nil) {
		w.current = w.current.reload(added, false)
	}
}

func (w *Watcher) wait(ctx context.Context) batch {
	var events <-chan fsnotify.Event
	var failures <-chan error
	var settled, deadline, poll, lookAtHome <-chan time.Time
	if w.events != nil {
		events, failures = w.events.Events, w.events.Errors
	} else {
		poll = time.After(w.interval)
	}
	if w.events != nil && w.home.isNeeded() {
		lookAtHome = time.Tick(homePoll)
	}
	changed := map[string]bool{}
	note := func(path string) {
		changed[path], settled = true, time.After(quiet)
		if deadline == nil {
			deadline = time.After(patience)
		}
	}
	for verify := false; ; {
		select {
		case <-lookAtHome:
			for _, path := range w.home.changes() {
				note(path)
			}
			continue
		case event := <-events:
			if w.matters(event.Name) {
				note(event.Name)
			}
			continue
		case <-failures: //nolint:errcheck // whatever it was, events were lost and folders may have been swapped
			w.forget(func(string) bool { return true })
			verify = true
		case <-poll:
			verify = true
		case <-w.refresh:
			verify = true
		case <-settled:
		case <-deadline:
		case <-ctx.Done():
		}
		return batch{changed: slices.Collect(maps.Keys(changed)), verify: verify}
	}
}

// matters is false for the other files of a folder that is only watched for one name, and for those of a searched
// repository that lie in no skill's folder.
func (w *Watcher) matters(path string) bool {
	s, parent := w.current, filepath.Dir(path)
	f, index := s.tree.folders[parent], s.watched()
	switch {
	case f != nil && s.layout.roots[f.rank].Kind != Searched || index.files[path] != nil || s.reshapes(path):
		return true
	case f == nil:
		return index.skillDirs[parent]
	}
	return slices.ContainsFunc(paths.Ancestors(parent), func(dir string) bool { return index.skillDirs[dir] })
}

// sync makes the watches match the snapshot, and returns the paths that are newly followed.
func (w *Watcher) sync(changed []string) (added []string) {
	if w.events == nil {
		return nil
	}
	for _, path := range changed {
		delete(w.entries, path)
		delete(w.entries, filepath.Dir(path))
	}
	index := w.current.watched()
	if reason := reasonToPoll(runtime.GOOS, index.dirs, w.countEntries); reason != "" {
		w.stopWatching(reason)
		return nil
	}
	if index == w.synced {
		return nil
	}
	// A watch follows a folder that is moved, so those at or below a changed folder are made anew.
	swapped := map[string]bool{}
	for _, path := range changed {
		if w.watching[path] {
			swapped[path] = true
		}
	}
	w.forget(func(dir string) bool {
		isSwapped := func(path string) bool { return swapped[path] }
		return !index.dirs[dir] || len(swapped) > 0 && slices.ContainsFunc(paths.Ancestors(dir), isSwapped)
	})
	w.synced = index
	added = w.home.follow(w.current)
	for dir := range index.dirs {
		if w.watching[dir] || dir == w.home.dir {
			continue
		}
		switch err := w.events.Add(dir); {
		case err == nil:
			w.watching[dir] = true
			added = append(added, dir)
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && paths.IsDir(dir):
			w.stopWatching("the system's limit on watched files was reached: " + err.Error())
			return nil
		}
	}
	return added
}

// countEntries returns how many names a watch on dir covers.
func (w *Watcher) countEntries(dir string) int {
	count, known := w.entries[dir]
	if !known && dir != w.home.dir {
		entries, _ := os.ReadDir(dir) // a folder that cannot be read cannot be watched either
		count = len(entries)
		w.entries[dir] = count
	}
	return count
}

func (w *Watcher) forget(which func(dir string) bool) {
	for dir := range w.watching {
		if which(dir) {
			_ = w.events.Remove(dir) // fails if the folder is gone, and its watch with it
			delete(w.watching, dir)
		}
	}
}

func (w *Watcher) stopWatching(reason string) {
	if w.events != nil {
		_ = w.events.Close()
		w.events, w.polling = nil, reason
	}
}
