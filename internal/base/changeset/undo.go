package changeset

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// finish deletes what a whole operation has set aside, and then its journal.
func (j *journal) finish() error {
	for _, e := range j.entries {
		if e.Action != discarded {
			continue
		}
		if err := Checkpoint(); err != nil {
			return err
		}
		if err := removeAll(string(e.Path)); err != nil {
			return err
		}
	}
	for _, e := range j.entries {
		if e.Action == pruned {
			j.removeEmpty(string(e.Path), string(e.From))
		}
	}
	return j.discard()
}

func (j *journal) removeEmpty(dir, root string) {
	for _, dir := range paths.Ancestors(dir) {
		if relative, inside := paths.Within(root, dir); !inside || relative == "." {
			return
		}
		info, err := os.Lstat(dir)
		if err != nil {
			continue
		}
		if !info.IsDir() || os.Remove(dir) != nil {
			return
		}
		j.taken.add(trace{Action: removedFolder, Path: rawPath(dir), Mode: info.Mode().Perm()})
	}
}

// undo takes the actions back, last first. What someone has changed since is left alone, and named in kept.
func (j *journal) undo() (kept []string, err error) {
	for len(j.entries) > 0 {
		if err := Checkpoint(); err != nil {
			return kept, err
		}
		note, err := j.entries[len(j.entries)-1].undo()
		if err != nil {
			return kept, err
		}
		if note != "" {
			kept = append(kept, note)
		}
		if err := Checkpoint(); err != nil {
			return kept, err
		}
		syncFolders(j.entries[len(j.entries)-1])
		if err := j.forgetLast(); err != nil {
			return kept, err
		}
	}
	return kept, j.discard()
}

// undo does no harm if the action was never taken, or is undone already.
func (e entry) undo() (note string, err error) {
	path := string(e.Path)
	switch e.Action {
	case madeFolder:
		if isFolder(path) {
			_ = os.Remove(path) // A folder that someone has filled since stays.
		}
	case removedFolder:
		return "", os.MkdirAll(path, e.Mode)
	case staged:
		return "", removeAll(path)
	case placed, renamed:
		return e.renameBack()
	case replaced:
		return e.writeBack()
	}
	return "", nil
}

func (e entry) renameBack() (note string, err error) {
	from, path := string(e.From), string(e.Path)
	if !paths.Exists(path) {
		return "", nil
	}
	unlock, err := lockAround(path)
	if err != nil {
		return "", err
	}
	defer unlock()
	if paths.Exists(from) {
		if e.Action == placed {
			return "", nil // The new file never left its temporary name.
		}
		return fmt.Sprintf("%s stays where it is, because %s is taken", path, from), nil
	}
	if e.Action == placed {
		if hash, err := fingerprint(path); err != nil || hash != e.Hash {
			return changedSince(path), nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(from), 0o755); err != nil {
		return "", err
	}
	return "", rename(path, from)
}

func (e entry) writeBack() (note string, err error) {
	path := string(e.Path)
	unlock, err := textfile.LockFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer unlock()
	textfile.RemoveLeftovers(filepath.Dir(path))
	now, err := textfile.ReadLimit(path, maxReplaced)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case bytes.Equal(now, e.Old):
		return "", nil
	case textfile.Hash(now) != e.Hash:
		return changedSince(path), nil
	}
	if err := textfile.WriteLocked(path, e.Old, 0o644); err != nil {
		return "", fmt.Errorf("cannot write %s: %w", path, textfile.Cause(err))
	}
	return "", nil
}

func changedSince(path string) string { return path + " was changed since, and stays as it is" }
