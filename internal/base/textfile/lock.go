package textfile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const (
	// lockPatience ends the wait for a writer that is suspended, and so would never finish.
	lockPatience = 2 * time.Minute
	lockRetry    = 3 * time.Millisecond
)

// LockFolders waits until no other writer, in any process, is at work in the folders, and keeps them out until
// unlock is called or this process dies. The locks are not reentrant: their holder must not call Write, Update,
// Replace or Create for a file in one of the folders.
func LockFolders(dirs ...string) (unlock func(), err error) {
	resolved := make([]string, len(dirs))
	for i, dir := range dirs {
		resolved[i] = resolve(dir)
	}
	// All writers lock in one order, so no two of them wait for each other.
	slices.Sort(resolved)
	var held []*flock.Flock
	unlock = func() {
		for _, lock := range held {
			_ = lock.Unlock() // Closing the descriptor releases the lock in any case.
		}
	}
	var previous string
	for _, dir := range resolved {
		if dir == previous {
			continue
		}
		previous = dir
		lock, err := acquire(dir)
		if err != nil {
			unlock()
			return nil, err
		}
		held = append(held, lock)
	}
	return unlock, nil
}

// IsLocked reports whether a writer is at work in a folder.
func IsLocked(dir string) bool {
	lock, err := lockOf(resolve(dir))
	if err != nil {
		return false
	}
	defer func() { _ = lock.Unlock() }()
	isFree, err := lock.TryLock()
	return err == nil && !isFree
}

// acquire waits for the lock of a folder or file.
func acquire(path string) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	for {
		before, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		lock, err := lockOf(path)
		if err != nil {
			return nil, err
		}
		_, err = lock.TryLockContext(ctx, lockRetry)
		if errors.Is(err, context.DeadlineExceeded) {
			return nil, fmt.Errorf("another program has kept %s locked for %v; end it, and try again",
				path, lockPatience)
		}
		if err != nil {
			return nil, err
		}
		if after, err := os.Stat(path); err == nil && os.SameFile(before, after) {
			return lock, nil
		}
		// The folder was moved or replaced during the wait, so this lock guards nothing at path.
		_ = lock.Unlock()
	}
}

// LockFile is LockFolders for the folder of the file that path leads to. A file with several names is locked itself
// as well, because its other names may be in other folders.
func LockFile(path string) (unlock func(), err error) {
	path = resolve(path)
	unlockFolder, err := LockFolders(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !hasHardLinks(path, info) {
		return unlockFolder, nil
	}
	lock, err := acquire(path)
	if err != nil {
		unlockFolder()
		return nil, err
	}
	return func() {
		_ = lock.Unlock()
		unlockFolder()
	}, nil
}

// resolve returns an absolute path without links, as far as the path exists.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	if target, err := filepath.EvalSymlinks(absolute); err == nil {
		return target
	}
	return absolute
}
