package bake

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/baked"
)

const largestFile = 64 << 20

// ErrNotBaked says that a folder has no record.
var ErrNotBaked = errors.New("it has no " + baked.RecordFile)

// RecordIn reads the record of the baked skill in a folder.
func RecordIn(dir string) (baked.Record, error) {
	file := filepath.Join(dir, baked.RecordFile)
	if !paths.Exists(file) {
		return baked.Record{}, ErrNotBaked
	}
	data, err := textfile.ReadLimit(file, largestFile)
	if err != nil {
		return baked.Record{}, fmt.Errorf("%s cannot be read: %w", baked.RecordFile, textfile.Cause(err))
	}
	return baked.Parse(data)
}

// Change says what writing does to a file.
type Change string

// The changes.
const (
	Added     Change = "added"
	Replaced  Change = "replaced"
	Removed   Change = "removed"
	Unchanged Change = "unchanged"
)

// FileChange is a file of a baked skill, by its path from the skill's folder.
type FileChange struct {
	Path   string `json:"path"`
	Size   int    `json:"size"`
	Change Change `json:"change"`
	// Edited is set if the file was changed or deleted by hand, and writing would undo that.
	Edited bool `json:"edited"`
}

// Writing is what it takes to put a baked skill into a folder. Files that no bake wrote stay where they are.
type Writing struct {
	Files []FileChange
	dir   string
	set   changeset.Set
}

// Into plans the writing of the skill's folder. Earlier is the record that lies there, if one does.
func (s Skill) Into(dir string, earlier baked.Record) (*Writing, error) {
	for _, source := range s.Sources {
		if _, inside := paths.Within(source.Skill.Dir(), paths.Real(dir)); inside && source.Skill.OwnsFolder() {
			return nil, fmt.Errorf("%s lies inside the source %s; choose a folder outside it", dir, source.Skill.Name)
		}
	}
	w := &Writing{dir: dir, set: changeset.Set{Title: "the baking of " + s.Name}}
	if !paths.Exists(dir) {
		w.create(s.Files)
		return w, nil
	}
	leftovers := maps.Clone(earlier.Files)
	for _, f := range s.Files {
		delete(leftovers, f.Path)
	}
	// Removal comes first, since a new file may differ from an old one only in its letter case.
	for _, file := range slices.Sorted(maps.Keys(leftovers)) {
		if err := w.remove(file, leftovers[file]); err != nil {
			return nil, err
		}
	}
	for _, f := range s.Files {
		if err := w.put(f, earlier.Files[f.Path]); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func modeOf(f baked.File) fs.FileMode {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

func (w *Writing) create(files []baked.File) {
	var folder []changeset.File
	for _, f := range files {
		folder = append(folder, changeset.File{Path: filepath.FromSlash(f.Path), Data: f.Data, Mode: modeOf(f)})
		w.Files = append(w.Files, FileChange{Path: f.Path, Size: len(f.Data), Change: Added})
	}
	w.set.CreateFolder(w.dir, folder)
}

// found is what lies at a path of the folder.
type found struct {
	path   string
	exists bool
	// hash is "" unless a regular file could be read there.
	hash       string
	data       []byte
	executable bool
}

func (w *Writing) look(file string) (found, error) {
	there := found{path: filepath.Join(w.dir, filepath.FromSlash(file))}
	if _, inside := paths.Within(paths.Real(w.dir), paths.Real(filepath.Dir(there.path))); !inside {
		return there, fmt.Errorf("%s lies behind a link out of the baked skill; remove that link", there.path)
	}
	info, err := os.Lstat(there.path)
	there.exists = err == nil
	if !there.exists || !info.Mode().IsRegular() {
		return there, nil
	}
	there.executable = info.Mode()&0o100 != 0
	if there.data, err = textfile.ReadLimit(there.path, largestFile); err == nil {
		there.hash = baked.Hash(there.data)
	}
	return there, nil
}

func (w *Writing) remove(file, recorded string) error {
	there, err := w.look(file)
	if err != nil || !there.exists {
		return err
	}
	w.set.Remove(there.path)
	w.set.Prune(filepath.Dir(there.path), w.dir)
	w.Files = append(w.Files, FileChange{Path: file, Change: Removed, Edited: there.hash != recorded})
	return nil
}

// put plans one file. Recorded is the hash that the earlier bake gave it, or "".
func (w *Writing) put(f baked.File, recorded string) error {
	there, err := w.look(f.Path)
	if err != nil {
		return err
	}
	hasMode := there.executable == f.Executable || runtime.GOOS == "windows"
	isCurrent := there.hash == baked.Hash(f.Data)
	isUntouched := there.hash == recorded && there.exists == (recorded != "") || f.Path == baked.RecordFile
	change := FileChange{Path: f.Path, Size: len(f.Data), Change: Replaced, Edited: !isCurrent && !isUntouched}
	switch {
	case !there.exists:
		change.Change = Added
		w.set.Create(there.path, f.Data, modeOf(f))
	case isCurrent && hasMode:
		change.Change = Unchanged
	case there.hash != "" && hasMode:
		w.set.Replace(there.path, there.data, f.Data)
	default:
		w.set.Remove(there.path)
		w.set.Create(there.path, f.Data, modeOf(f))
	}
	w.Files = append(w.Files, change)
	return nil
}

// Edited returns the files whose edits by hand would be lost.
func (w *Writing) Edited() (files []string) {
	for _, f := range w.Files {
		if f.Edited {
			files = append(files, f.Path)
		}
	}
	return files
}

// IsNeeded reports whether any file would change.
func (w *Writing) IsNeeded() bool {
	return slices.ContainsFunc(w.Files, func(f FileChange) bool { return f.Change != Unchanged })
}

// Apply writes all of the files or none. Getenv tells where the journal of unfinished writes is kept.
func (w *Writing) Apply(getenv func(string) string) error { return w.set.Apply(getenv) }
