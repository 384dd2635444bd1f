package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrChanged means that a file is no longer what the caller read.
var ErrChanged = errors.New("changed on disk since it was read")

// Replace writes data to path only if the file still holds was.
func Replace(path string, was, data []byte) error {
	now, err := Read(path)
	if err != nil {
		return err
	}
	if !bytes.Equal(now, was) {
		return fmt.Errorf("%s %w", path, ErrChanged)
	}
	return Write(path, data, 0o644)
}

// Write replaces the file at path in one step, so that a crash leaves the old
// text or the new. A link keeps pointing at the file, which keeps its mode and
// owner; mode is for a file that does not exist yet.
func Write(path string, data []byte, mode fs.FileMode) error {
	if err := write(path, data, mode); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, Cause(err))
	}
	return nil
}

func write(path string, data []byte, mode fs.FileMode) error {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return ErrNotRegular
	case old.Mode().Perm()&0o222 == 0:
		return errors.New("the file is read-only")
	default:
		mode = old.Mode().Perm()
	}
	temp, err := stage(path, data, mode)
	if err != nil {
		return err
	}
	if old != nil && hasHardLinks(old) {
		// A rename would part the names. The staged copy stays if this write fails.
		if err := os.WriteFile(path, data, mode); err != nil {
			return fmt.Errorf("%s; the new text is in %s", Cause(err).Error(), temp)
		}
		return os.Remove(temp)
	}
	if old != nil {
		keepOwner(temp, old)
	}
	if err := os.Rename(temp, path); err != nil {
		_ = os.Remove(temp)
		return err
	}
	return nil
}

func stage(path string, data []byte, mode fs.FileMode) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(path), ".skillbench-*.tmp")
	if err != nil {
		return "", err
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
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}
