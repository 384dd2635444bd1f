package textfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// ErrChanged means that a file is no longer what the caller read.
var ErrChanged = errors.New("changed on disk since it was read")

// ErrReadOnly refuses to replace a file that nobody may write.
var ErrReadOnly = errors.New("the file is read-only")

// Write replaces the file at path in one step, so that a crash leaves the old
// text or the new. A link keeps pointing at the file, which keeps its mode and
// owner; mode is for a file that does not exist yet.
func Write(path string, data []byte, mode fs.FileMode) error {
	target := resolve(path)
	unlock, err := LockFile(target)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer unlock()
	return cannotWrite(path, write(target, data, mode))
}

// WriteLocked is Write for a caller that holds the lock of LockFile, and that names the file in its own error.
func WriteLocked(path string, data []byte, mode fs.FileMode) error {
	return write(resolve(path), data, mode)
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, Cause(err))
}

func write(path string, data []byte, mode fs.FileMode) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return ErrNotRegular
	case old.Mode().Perm()&0o222 == 0:
		return ErrReadOnly
	default:
		mode = old.Mode().Perm()
	}
	RemoveLeftovers(filepath.Dir(path))
	staged := filepath.Join(filepath.Dir(path), stagedName)
	if err := stage(staged, data, mode); err != nil {
		return err
	}
	if old != nil && hasHardLinks(path, old) {
		return writeInPlace(path, staged, data)
	}
	if old != nil {
		keepOwner(staged, old)
	}
	if err := os.Rename(staged, path); err != nil {
		_ = os.Remove(staged)
		return err
	}
	SyncFolder(filepath.Dir(path))
	return nil
}

// SyncFolder puts a folder's listing on disk, so that a rename in it survives a power cut.
func SyncFolder(dir string) {
	if folder, err := os.Open(dir); err == nil {
		_ = folder.Sync() // Windows and some network file systems cannot do this.
		_ = folder.Close()
	}
}

// writeInPlace is for a file with several names, which a rename would part. The file is never emptied first, and
// the staged copy is kept if the write fails.
func writeInPlace(path, staged string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		_ = os.Remove(staged)
		return err
	}
	_, err = file.Write(data)
	if err == nil {
		err = file.Truncate(int64(len(data)))
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		return os.Remove(staged)
	}
	if kept := path + ".unsaved-" + Hash(data)[:8]; os.Rename(staged, kept) == nil {
		staged = kept
	}
	return fmt.Errorf("%s; the new text is in %s", Cause(err).Error(), staged)
}

// One name serves a whole folder, because only the holder of the folder's lock stages a file in it.
const (
	stagedName    = ".skillbench-write.tmp"
	stagedPattern = ".skillbench-*.tmp"
)

// swept holds the folders that this process has listed. Listing one for each write would take quadratic time.
var swept sync.Map

// RemoveLeftovers deletes the temporary files of killed writes from a folder, whose lock the caller holds.
func RemoveLeftovers(dir string) {
	_ = os.Remove(filepath.Join(dir, stagedName)) // There is usually no such file.
	if _, done := swept.LoadOrStore(dir, true); done {
		return
	}
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed keeps its leftovers.
	for _, entry := range entries {
		if matches, _ := filepath.Match(stagedPattern, entry.Name()); matches && entry.Type().IsRegular() {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func stage(path string, data []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil {
		err = file.Chmod(mode)
	}
	if err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		_ = os.Remove(path)
	}
	return err
}
