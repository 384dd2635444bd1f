// Package changeset changes several files as one operation. The operation is done whole or, if a step fails, undone.
// Each step is noted in a journal before it is taken, so Recover can undo an operation whose process was killed.
// A finished operation goes into a history, from which it can be taken back later. The journal and the history are
// among the user's state, so a checkout cannot supply them.
package changeset

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"skillbench/internal/base/words"
)

// Set is a list of steps. Nothing happens until Apply takes them, in order: each step sees what the earlier ones did.
// A step makes the folders that it needs.
type Set struct {
	// Title names the operation in the history and when it is recovered, as in "the move of triage".
	Title string
	// Remedy says how else to reverse the operation, once its files have changed too much for an undo.
	Remedy string
	// SkipsHistory is for a write that is not the user's own. NeedsHistory refuses one that could not be undone.
	SkipsHistory, NeedsHistory bool

	steps []func(*journal) error
	// leaving has the paths that some step moves or removes.
	leaving []string
}

// File is a file of a new folder. Its Path is relative to that folder.
type File struct {
	Path string
	Data []byte
	Mode fs.FileMode
}

// ExistsError refuses a path at which something exists.
type ExistsError struct{ Path string }

func (e *ExistsError) Error() string {
	return e.Path + " exists already, and is never overwritten; move it away first"
}

// Checkpoint is called before each change on disk. Tests replace it to fail or to stop an operation at that point.
var Checkpoint = func() error { return nil }

// Create makes a file where there is nothing yet.
func (s *Set) Create(path string, data []byte, mode fs.FileMode) {
	s.add("write", path, func(j *journal, path string) error { return j.createFile(path, data, mode) })
}

// CreateFolder makes a folder where there is nothing yet. The folder appears with all of its files at once.
func (s *Set) CreateFolder(path string, files []File) {
	s.add("write", path, func(j *journal, path string) error {
		return j.create(path, func(staged string) error { return writeFolder(staged, files) })
	})
}

// Write makes or replaces a file. As with textfile.Write, links to the file stay, and mode is for a new file.
func (s *Set) Write(path string, data []byte, mode fs.FileMode) {
	s.add("write", path, func(j *journal, path string) error { return j.write(path, data, mode) })
}

// Replace replaces a file that still holds was. If it does not, Apply fails with textfile.ErrChanged.
func (s *Set) Replace(path string, was, data []byte) {
	s.add("write", path, func(j *journal, path string) error { return j.replace(path, was, data) })
}

// Update replaces a file by what change makes of it, once other writers are done with it. Change must write no file.
func (s *Set) Update(path string, change func(old []byte) ([]byte, error)) {
	s.add("write", path, func(j *journal, path string) error { return j.update(path, change) })
}

// Link makes a symbolic link to target where there is nothing yet.
func (s *Set) Link(path, target string) {
	s.add("link", path, func(j *journal, path string) error { return j.link(path, target) })
}

// Copy copies a file, a link or a whole folder to where there is nothing yet.
func (s *Set) Copy(from, to string) {
	s.add("copy", from, func(j *journal, from string) error { return j.copy(from, absolute(to)) })
}

// Move takes a file, a link or a whole folder to where there is nothing yet, also on another file system.
func (s *Set) Move(from, to string) {
	s.leaving = append(s.leaving, absolute(from))
	s.add("move", from, func(j *journal, from string) error { return j.move(from, absolute(to)) })
}

// Remove deletes a file, a link or a whole folder, if it exists.
func (s *Set) Remove(path string) {
	s.leaving = append(s.leaving, absolute(path))
	s.add("remove", path, func(j *journal, path string) error { return j.remove(path) })
}

// Prune deletes dir and the folders above it, up to but not including root, as far as they are empty.
func (s *Set) Prune(dir, root string) {
	s.add("remove", dir, func(j *journal, dir string) error { return j.prune(dir, absolute(root)) })
}

func (s *Set) add(verb, path string, step func(j *journal, path string) error) {
	s.steps = append(s.steps, func(j *journal) error {
		err := step(j, absolute(path))
		if _, exists := errors.AsType[*ExistsError](err); err == nil || exists {
			return err
		}
		return fmt.Errorf("cannot %s %s: %w", verb, path, withoutPath(err, absolute(path)))
	})
}

// Apply takes all of the steps or none. Getenv tells where the user's state is. If there is no such folder, or it
// cannot be written, a failed step is still undone, but a killed process is not.
//
// A signal that would end the process undoes the steps instead, and Apply fails with ErrInterrupted.
func (s *Set) Apply(getenv func(string) string) error {
	return s.apply(getenv, func(taken traces) {
		if !s.SkipsHistory {
			keep(getenv, record{Title: s.Title, Remedy: s.Remedy}, taken)
		}
	})
}

// apply calls finished once the operation is whole, while the user's other operations still wait.
func (s *Set) apply(getenv func(string) string, finished func(traces)) error {
	j := begin(getenv, s.Title)
	defer j.close()
	if s.NeedsHistory && (j.file == nil || os.MkdirAll(recordsOf(getenv).Dir, 0o700) != nil) {
		return errors.New("nothing was written, as no copy of the old files can be kept; " +
			"set XDG_STATE_HOME to a folder that can be written")
	}
	j.leaving = words.SetOf(s.leaving)
	isInterrupted, release := holdInterrupts()
	defer release()
	var err error
	for _, step := range s.steps {
		if isInterrupted() {
			err = fmt.Errorf("%s %w, and was taken back", cmp.Or(s.Title, "the change"), ErrInterrupted)
			break
		}
		if err = step(j); err != nil {
			break
		}
	}
	if err == nil && s.NeedsHistory && j.taken.lack != "" {
		err = fmt.Errorf("nothing was written, as the change could not be taken back: %s", j.taken.lack)
	}
	if err == nil {
		syncFolders(j.entries...)
		err = j.note(entry{Action: committed})
	}
	if err == nil {
		_ = j.finish() // The operation is whole; the journal stays, so the next one tries to tidy up again.
		finished(j.taken)
		return nil
	}
	kept, undoErr := j.undo()
	if undoErr != nil {
		return fmt.Errorf("%w; the earlier steps could not be undone either: %w", err, undoErr)
	}
	if len(kept) > 0 {
		return fmt.Errorf("%w; %s", err, strings.Join(kept, "; "))
	}
	return err
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// ErrInterrupted is why an operation was undone when a signal asked the process to end.
var ErrInterrupted = errors.New("was interrupted")

// holdInterrupts keeps the signals that would end the process from doing so, until release is called.
func holdInterrupts() (hasArrived func() bool, release func()) {
	arrived := make(chan os.Signal, 1)
	for _, each := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(each) {
			signal.Notify(arrived, each)
		}
	}
	return func() bool { return len(arrived) > 0 }, func() { signal.Stop(arrived) }
}
