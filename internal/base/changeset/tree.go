package changeset

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"skillbench/internal/base/textfile"
)

// isFolder is false for a link to a folder.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func writeFile(path string, content io.Reader, mode fs.FileMode) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close())
}

func writeFolder(dir string, files []File) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	for _, file := range files {
		if !filepath.IsLocal(file.Path) {
			return fmt.Errorf("%s lies outside the folder", file.Path)
		}
		path := filepath.Join(dir, file.Path)
		if err := cmp.Or(Checkpoint(), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
			return err
		}
		if err := writeFile(path, bytes.NewReader(file.Data), file.Mode); err != nil {
			return fmt.Errorf("%s: %w", file.Path, textfile.Cause(err))
		}
	}
	return nil
}

// copyAll copies a file, link or folder with its modes and times. It follows no link.
func copyAll(from, to string) error {
	info, err := os.Lstat(from)
	if err = cmp.Or(err, Checkpoint()); err != nil {
		return err
	}
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		return os.Symlink(target, to)
	case info.IsDir():
		err = copyFolder(from, to, info.Mode().Perm())
	case info.Mode().IsRegular():
		err = copyFile(from, to, info.Mode().Perm())
	default:
		err = fmt.Errorf("%s is a pipe, socket or device, which cannot be copied; remove it first", from)
	}
	if err == nil {
		_ = os.Chtimes(to, time.Time{}, info.ModTime()) // Not every file system keeps times.
	}
	return err
}

func copyFolder(from, to string, mode fs.FileMode) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	if err := os.Mkdir(to, 0o700); err != nil {
		return err
	}
	for _, child := range entries {
		if err := copyAll(filepath.Join(from, child.Name()), filepath.Join(to, child.Name())); err != nil {
			return err
		}
	}
	return os.Chmod(to, mode)
}

func copyFile(from, to string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return writeFile(to, source, mode)
}

// fingerprint hashes the names and contents of a file, link or folder. It does not depend on where that is.
func fingerprint(root string) (string, error) {
	sum := sha256.New()
	err := filepath.WalkDir(root, func(path string, found fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		var content string
		switch {
		case found.Type()&fs.ModeSymlink != 0:
			content, err = os.Readlink(path)
		case found.Type().IsRegular():
			content, err = hashFile(path)
		}
		fmt.Fprintf(sum, "%q %v %q\n", strings.TrimPrefix(path, root), found.Type(), content)
		return err
	})
	return hex.EncodeToString(sum.Sum(nil)), err
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// removeAll deletes read-only folders too.
func removeAll(root string) error {
	if os.RemoveAll(root) == nil {
		return nil
	}
	_ = filepath.WalkDir(root, func(path string, found fs.DirEntry, err error) error {
		if err == nil && found.IsDir() {
			_ = os.Chmod(path, 0o700) // The second removal reports what is still in the way.
		}
		return nil
	})
	return os.RemoveAll(root)
}

// syncTree puts the listings of a folder, and of those below it, on disk.
func syncTree(root string) {
	_ = filepath.WalkDir(root, func(path string, found fs.DirEntry, err error) error {
		if err == nil && found.IsDir() {
			textfile.SyncFolder(path)
		}
		return nil
	})
}
