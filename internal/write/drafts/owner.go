package drafts

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// thisProcess is the owner of the drafts that are saved here.
var thisProcess = rand.Text()

// claimed holds this process's lock for each store. The system releases it however the process ends.
var claimed sync.Map

// ownersFolder lies beside the drafts. It holds a locked file for each running workbench that has kept one.
func (s Store) ownersFolder() string { return string(s) + "-owners" }

// claim marks this process as running. If that fails, other workbenches merely offer its drafts too early.
func (s Store) claim() {
	lock := flock.New(filepath.Join(s.ownersFolder(), thisProcess))
	if _, done := claimed.LoadOrStore(s, lock); done {
		return
	}
	if err := os.MkdirAll(s.ownersFolder(), 0o700); err == nil {
		_ = lock.Lock()
	}
}

// otherOwners returns the other workbenches that still run, and deletes the files of those that have ended.
func (s Store) otherOwners() map[string]bool {
	running := map[string]bool{}
	if s == "" {
		return running
	}
	entries, _ := os.ReadDir(s.ownersFolder()) // A missing folder holds no owners.
	for _, entry := range entries {
		if entry.Name() == thisProcess {
			continue
		}
		lock := flock.New(filepath.Join(s.ownersFolder(), entry.Name()))
		if free, err := lock.TryRLock(); free {
			_ = lock.Unlock()
			_ = os.Remove(lock.Path()) // A file that stays is found free again.
		} else if err == nil {
			running[entry.Name()] = true
		}
	}
	return running
}
