package changeset

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// maxReplaced is the size of the largest file that is replaced. The journal holds its old bytes.
const maxReplaced = 1 << 30

// rename is a variable so that tests can stand for a second file system.
var rename = os.Rename

func (j *journal) makeFolders(dir string) error {
	if paths.IsDir(dir) || filepath.Dir(dir) == dir {
		return nil
	}
	if err := j.makeFolders(filepath.Dir(dir)); err != nil {
		return err
	}
	if paths.Exists(dir) && !paths.IsDir(dir) {
		return fmt.Errorf("%s is not a folder", dir)
	}
	if err := j.note(entry{Action: madeFolder, Path: rawPath(dir)}); err != nil {
		return err
	}
	if !isTemporary(dir) {
		j.taken.add(trace{Action: madeFolder, Path: rawPath(dir)})
	}
	return os.MkdirAll(dir, 0o755)
}

// create has fill build something under a temporary name, and then renames it to path.
func (j *journal) create(path string, fill func(staged string) error) error {
	if err := j.makeFolders(filepath.Dir(path)); err != nil {
		return err
	}
	unlock, err := textfile.LockFolders(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer unlock()
	j.taken.add(trace{Action: placed, Path: rawPath(path)})
	_, err = j.createLocked(path, fill)
	return err
}

// createLocked returns the fingerprint of what it has made.
func (j *journal) createLocked(path string, fill func(staged string) error) (string, error) {
	if paths.Exists(path) {
		return "", &ExistsError{Path: path}
	}
	textfile.RemoveLeftovers(filepath.Dir(path))
	temporary := temporaryBeside(path)
	if err := j.note(entry{Action: staged, Path: rawPath(temporary)}); err != nil {
		return "", err
	}
	if err := fill(temporary); err != nil {
		return "", withoutPath(err, temporary)
	}
	syncTree(temporary)
	hash, err := fingerprint(temporary)
	if err != nil {
		return "", err
	}
	if err := j.note(entry{Action: placed, From: rawPath(temporary), Path: rawPath(path), Hash: hash}); err != nil {
		return "", err
	}
	return hash, rename(temporary, path)
}

func (j *journal) createFile(path string, data []byte, mode fs.FileMode) error {
	return j.create(path, func(staged string) error { return writeFile(staged, bytes.NewReader(data), mode) })
}

func (j *journal) link(path, target string) error {
	return j.create(path, func(staged string) error { return os.Symlink(target, staged) })
}

func (j *journal) copy(from, to string) error {
	if err := refuseInside(from, to); err != nil {
		return err
	}
	return j.create(to, func(staged string) error { return copyAll(from, staged) })
}

func (j *journal) write(path string, data []byte, mode fs.FileMode) error {
	if !paths.Exists(path) {
		return j.createFile(path, data, mode)
	}
	return j.overwrite(path, data, func([]byte) bool { return true })
}

func (j *journal) replace(path string, was, data []byte) error {
	return j.overwrite(path, data, func(old []byte) bool { return bytes.Equal(old, was) })
}

func (j *journal) overwrite(path string, data []byte, expected func(old []byte) bool) error {
	return j.update(path, func(old []byte) ([]byte, error) {
		if !expected(old) {
			return nil, fmt.Errorf("it %w", textfile.ErrChanged)
		}
		return data, nil
	})
}

func (j *journal) update(path string, change func(old []byte) ([]byte, error)) error {
	path = paths.Real(path)
	unlock, err := textfile.LockFile(path)
	if err != nil {
		return err
	}
	defer unlock()
	old, err := textfile.ReadLimit(path, maxReplaced)
	if err != nil {
		return err
	}
	data, err := change(old)
	if err != nil || bytes.Equal(old, data) {
		return err
	}
	if err := j.note(entry{Action: replaced, Path: rawPath(path), Old: old, Hash: textfile.Hash(data)}); err != nil {
		return err
	}
	j.taken.addReplacement(path, old, data)
	return textfile.Cause(textfile.WriteLocked(path, data, 0o644))
}

func (j *journal) move(from, to string) error {
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if other, err := os.Lstat(to); err == nil && from != to && strings.EqualFold(from, to) && os.SameFile(info, other) {
		// The file system ignores letter case, so the new name is free only once the old one is.
		between := temporaryBeside(from)
		if err := j.move(from, between); err != nil {
			return err
		}
		return j.move(between, to)
	}
	if paths.Exists(to) {
		return &ExistsError{Path: to}
	}
	if err := refuseInside(from, to); err != nil {
		return err
	}
	if err := j.makeFolders(filepath.Dir(to)); err != nil {
		return err
	}
	unlock, err := lockAround(from, filepath.Dir(to))
	if err != nil {
		return err
	}
	defer unlock()
	if paths.Exists(to) {
		return &ExistsError{Path: to}
	}
	j.taken.add(trace{Action: renamed, From: rawPath(from), Path: rawPath(to)})
	if err := j.rename(from, to); !crossesDevices(err) {
		return err
	}
	return j.moveByCopy(from, to)
}

func (j *journal) moveByCopy(from, to string) error {
	copied, err := j.createLocked(to, func(staged string) error { return copyAll(from, staged) })
	if err != nil {
		return err
	}
	aside, err := j.setAside(from)
	if err != nil {
		return err
	}
	original, err := fingerprint(aside)
	if err == nil && original != copied {
		return errors.New("it changed while it was copied; try again")
	}
	return err
}

func (j *journal) remove(path string) error {
	if !paths.Exists(path) {
		return nil
	}
	unlock, err := lockAround(path)
	if err != nil {
		return err
	}
	defer unlock()
	aside, err := j.setAside(path)
	if err == nil {
		j.taken.addRemoval(path, aside)
	}
	return err
}

// setAside gives something a temporary name, under which it is deleted once the operation is whole.
// That name lies outside every folder that another step moves or removes.
func (j *journal) setAside(path string) (string, error) {
	outermost := path
	for _, dir := range paths.Ancestors(path) {
		if j.leaving[dir] && isFolder(dir) {
			outermost = dir
		}
	}
	aside := temporaryBeside(outermost)
	if err := j.note(entry{Action: discarded, Path: rawPath(aside)}); err != nil {
		return "", err
	}
	return aside, j.renameNearby(path, aside)
}

// renameNearby renames within one file system. An overlay, as in a container, refuses that for the folders of its
// image, which then go entry by entry.
func (j *journal) renameNearby(from, to string) error {
	err := j.rename(from, to)
	if !crossesDevices(err) || !isFolder(from) {
		return err
	}
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := j.makeFolders(to); err != nil {
		return err
	}
	for _, child := range entries {
		if err := j.renameNearby(filepath.Join(from, child.Name()), filepath.Join(to, child.Name())); err != nil {
			return err
		}
	}
	return j.removeFolder(from)
}

func (j *journal) rename(from, to string) error {
	if err := j.note(entry{Action: renamed, From: rawPath(from), Path: rawPath(to)}); err != nil {
		return err
	}
	if err := rename(from, to); err != nil {
		if forgetErr := j.forgetLast(); forgetErr != nil {
			return forgetErr
		}
		return err
	}
	return nil
}

func (j *journal) removeFolder(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if err := j.note(entry{Action: removedFolder, Path: rawPath(dir), Mode: info.Mode().Perm()}); err != nil {
		return err
	}
	return os.Remove(dir)
}

// prune only takes note. Its folders hold what was set aside until the operation is whole, so finish removes them.
func (j *journal) prune(dir, root string) error {
	return j.note(entry{Action: pruned, Path: rawPath(dir), From: rawPath(root)})
}

// lockAround keeps other writers from the folder that holds path, from path if that is a folder, and from others.
func lockAround(path string, others ...string) (unlock func(), err error) {
	dirs := append([]string{filepath.Dir(path)}, others...)
	if isFolder(path) {
		dirs = append(dirs, path)
	}
	return textfile.LockFolders(dirs...)
}

// refuseInside keeps a folder from being put into itself, by whatever links.
func refuseInside(from, to string) error {
	if _, inside := paths.Within(paths.Real(from), paths.Real(to)); inside && isFolder(from) {
		return fmt.Errorf("%s lies inside it; choose another place", to)
	}
	return nil
}

func crossesDevices(err error) bool {
	const notSameDevice = syscall.Errno(17) // what Windows answers
	return errors.Is(err, syscall.EXDEV) || filepath.Separator == '\\' && errors.Is(err, notSameDevice)
}

// withoutPath strips the path from an error about path, for a message that names it already.
func withoutPath(err error, path string) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path != path {
		return err
	}
	return textfile.Cause(err)
}
