// Package drafts keeps unsaved edits on disk, so that they survive a killed terminal.
package drafts

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/textfile"
)

const version = 1

// Draft is an unsaved buffer.
type Draft struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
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
	return Slot{store: s, name: prefix(path) + "-" + rand.Text()[:12] + ".json"}
}

func (s Slot) file() string { return filepath.Join(string(s.store), s.name) }

// Save keeps data as the draft of a file that holds base.
func (s Slot) Save(path string, base, data []byte) error {
	if s.store == "" {
		return errors.New("there is no folder for drafts; set HOME or XDG_STATE_HOME")
	}
	s.store.claim()
	draft := Draft{Version: version, Path: path, Base: textfile.Hash(base), Data: data, Owner: thisProcess}
	encoded, err := json.Marshal(draft)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(s.store), 0o700); err != nil {
		return err
	}
	return textfile.Write(s.file(), encoded, 0o600)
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
	if _, ok := d.slot.read(); !ok {
		return nil
	}
	unlock, err := textfile.LockFile(d.slot.file())
	if err != nil {
		return err
	}
	defer unlock()
	if now, ok := d.slot.read(); !ok || !bytes.Equal(now.Data, d.Data) {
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
	entries, _ := os.ReadDir(string(s)) // A missing folder holds no drafts.
	var found []Draft
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), start) || filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		if draft, ok := (Slot{store: s, name: entry.Name()}).read(); ok {
			found = append(found, draft)
		}
	}
	slices.SortStableFunc(found, func(a, b Draft) int { return a.saved.Compare(b.saved) })
	return found
}

func (s Slot) read() (Draft, bool) {
	if s.store == "" {
		return Draft{}, false
	}
	info, err := os.Stat(s.file())
	if err != nil {
		return Draft{}, false
	}
	draft := Draft{slot: s, saved: info.ModTime()}
	data, err := textfile.ReadLimit(s.file(), 16*textfile.MaxSize)
	ok := err == nil && json.Unmarshal(data, &draft) == nil && draft.Version == version
	return draft, ok
}
