package session

import (
	"context"
	"time"

	"skillbench/layers"
)

const (
	// SaveTime is how long a file may be gone, or half written, while an editor saves it.
	SaveTime = time.Second
	// longestHold keeps a steady stream of deletions from holding every change back.
	longestHold = 5 * SaveTime
)

// settled passes on the updates of a watch that began at from, less those that catch an editor in mid-save.
// Many editors rename a file away before they write it anew. So a snapshot in which a skill's file or the
// manifest has gone or turned invalid waits until the file is back, or until SaveTime has passed.
func settled(ctx context.Context, from *layers.Snapshot, updates <-chan layers.Update) <-chan layers.Update {
	passed := make(chan layers.Update)
	go func() {
		defer close(passed)
		pending := hold{served: validFiles(from)}
		var latest layers.Update
		var release <-chan time.Time
		for {
			select {
			case update, open := <-updates:
				if !open {
					return
				}
				latest = update
				pending.changed.add(update.Changed)
			case <-release:
			}
			files := validFiles(latest.Snapshot)
			if wait := pending.remaining(files, from.Options().Now()); wait > 0 {
				release = time.After(wait)
				continue
			}
			latest.Changed = pending.changed.paths
			send(ctx, passed, latest)
			pending = hold{served: files}
			release = nil
		}
	}()
	return passed
}

// validFiles tells, for the path of each skill and of the manifest, whether the file is valid.
func validFiles(s *layers.Snapshot) map[string]bool {
	files := make(map[string]bool, len(s.Entries()))
	for _, entry := range s.Entries() {
		for _, c := range entry.Copies() {
			files[c.Skill.Path] = !c.Skill.Invalid()
		}
	}
	if manifest := s.Manifest(); manifest != nil {
		files[manifest.Path] = !manifest.Invalid
	}
	return files
}

// hold is what has been lost since the last snapshot that was passed on.
type hold struct {
	changed changedPaths
	served  map[string]bool
	began   time.Time
	lostAt  map[string]time.Time
}

// remaining returns how much longer the lost files have to come back.
func (h *hold) remaining(files map[string]bool, now time.Time) time.Duration {
	if h.began.IsZero() {
		h.began = now
		h.lostAt = map[string]time.Time{}
	}
	var wait time.Duration
	for path, wasValid := range h.served {
		if valid, exists := files[path]; exists && (valid || !wasValid) {
			delete(h.lostAt, path)
			continue
		}
		if h.lostAt[path].IsZero() {
			h.lostAt[path] = now
		}
		wait = max(wait, SaveTime-now.Sub(h.lostAt[path]))
	}
	return min(wait, longestHold-now.Sub(h.began))
}
