// Package drafts keeps unsaved edits on disk, so that they survive a killed terminal.
package drafts

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"skillbench/internal/textfile"
)

const version = 1

// Draft is an unsaved buffer.
type Draft struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	// Base is the SHA-256 of the file that was being edited.
	Base string `json:"base"`
	Data []byte `json:"data"`
}

// Store is a folder of drafts, one for each file.
type Store string

func (s Store) file(path string) string {
	return filepath.Join(string(s), textfile.Hash([]byte(path))[:32]+".json")
}

// Save keeps data as the draft of a file that holds base.
func (s Store) Save(path string, base, data []byte) error {
	if s == "" {
		return errors.New("there is no folder for drafts; set HOME or XDG_STATE_HOME")
	}
	encoded, err := json.Marshal(Draft{version, path, textfile.Hash(base), data})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	return textfile.Write(s.file(path), encoded, 0o600)
}

// Drop forgets the draft of a file, if there is one.
func (s Store) Drop(path string) error {
	if s == "" {
		return nil
	}
	if err := os.Remove(s.file(path)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Find returns the draft of a file.
func (s Store) Find(path string) (Draft, bool) { return s.read(s.file(path)) }

// All returns every draft.
func (s Store) All() []Draft {
	entries, _ := os.ReadDir(string(s)) // no folder, no drafts
	var all []Draft
	for _, entry := range entries {
		if draft, ok := s.read(filepath.Join(string(s), entry.Name())); ok && filepath.Ext(entry.Name()) == ".json" {
			all = append(all, draft)
		}
	}
	return all
}

func (s Store) read(file string) (draft Draft, ok bool) {
	data, err := textfile.ReadLimit(file, 16*textfile.MaxSize)
	return draft, s != "" && err == nil && json.Unmarshal(data, &draft) == nil && draft.Version == version
}
