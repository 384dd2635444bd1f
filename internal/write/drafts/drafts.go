// Package drafts keeps unsaved edits on disk, so that they survive a killed terminal.
package drafts

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"skillbench/internal/base/store"
	"skillbench/internal/base/textfile"
)

// Draft is an unsaved buffer.
type Draft struct {
	Path string `json:"path"`
	// Base is the SHA-256 of the file that was being edited.
	Base string `json:"base"`
	Data []byte `json:"data"`
	// Owner names the run of the workbench that kept the draft. Older drafts have none.
	Owner string `json:"owner,omitempty"`

	slot  Slot
	saved time.Time
}

// Store is a folder of drafts.
type Store string

// Slot is the place of one draft. Each editor has its own, so two editors of one file keep two drafts.
type Slot struct {
	store Store
	name  string
}

// prefix starts the names of all drafts of a file.
func prefix(path string) string { return textfile.Hash([]byte(path))[:32] }

// NewSlot returns an unused place for a draft of a file.
func (s Store) NewSlot(path string) Slot {
	return Slot{store: s, name: prefix(path) + "-" + rand.Text()[:12]}
}

func (s Store) records() store.Folder[Draft] { return store.Folder[Draft]{Dir: string(s)} }

func (s Slot) file() string { return s.store.records().Path(s.name) }

// Save keeps data as the draft of a file that holds base.
func (s Slot) Save(path string, base, data []byte) error {
	if s.store == "" {
		return errors.New("there is no folder for drafts; set HOME or XDG_STATE_HOME")
	}
	s.store.claim()
	return s.store.records().Put(s.name, Draft{Path: path, Base: textfile.Hash(base), Data: data, Owner: thisProcess})
}

// Clear forgets the draft in the slot, if there is one.
func (s Slot) Clear() error {
	if s.store == "" {
		return nil
	}
	if err := os.Remove(s.file()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Drop forgets a draft that was read, unless an editor that is still open has written more to it since.
func (d Draft) Drop() error {
	records := d.slot.store.records()
	if _, ok := records.Get(d.slot.name); !ok {
		return nil
	}
	unlock, err := textfile.LockFile(d.slot.file())
	if err != nil {
		return err
	}
	defer unlock()
	if now, ok := records.Get(d.slot.name); !ok || !bytes.Equal(now.Data, d.Data) {
		return nil
	}
	return d.slot.Clear()
}

// Of returns the drafts of a file, oldest first.
func (s Store) Of(path string) []Draft { return s.startingWith(prefix(path)) }

// All returns every draft, oldest first.
func (s Store) All() []Draft { return s.startingWith("") }

// Left returns the drafts that were left behind, without those that another workbench is still working on.
func (s Store) Left(drafts []Draft) []Draft {
	running := s.otherOwners()
	return slices.DeleteFunc(drafts, func(d Draft) bool { return running[d.Owner] })
}

func (s Store) startingWith(start string) []Draft {
	var found []Draft
	for _, listed := range s.records().List("") {
		if !strings.HasPrefix(listed.Name, start) {
			continue
		}
		if draft, ok := s.records().Get(listed.Name); ok {
			draft.slot, draft.saved = Slot{store: s, name: listed.Name}, listed.Modified
			found = append(found, draft)
		}
	}
	slices.SortStableFunc(found, func(a, b Draft) int { return a.saved.Compare(b.saved) })
	return found
}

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
