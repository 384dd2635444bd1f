// Package tree reads files by their absolute paths: from the disk, or with one folder replaced by other files, such as
// those of a git revision. Whatever reads through a Tree treats such files exactly as it treats a folder.
package tree

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

// Tree is a view of the files. The zero value is the disk as it is.
type Tree struct {
	// Dir is the real path of the folder that Files replaces. Its .git stays that of the disk.
	Dir string
	// Files has links only if it implements fs.ReadLinkFS.
	Files fs.FS
}

// IsDisk reports whether no folder is replaced.
func (t Tree) IsDisk() bool { return t.Files == nil }

// Name returns the name in Files of a path that has no link in it, or false if the disk has that path.
func (t Tree) Name(real string) (name string, replaced bool) {
	if t.IsDisk() {
		return "", false
	}
	relative, inside := paths.Within(t.Dir, real)
	name = filepath.ToSlash(relative)
	return name, inside && name != ".git" && !strings.HasPrefix(name, ".git/")
}

var errLinkLoop = errors.New("too many links")

// Resolve follows every link in a path, which must exist.
func (t Tree) Resolve(path string) (string, error) {
	if t.IsDisk() {
		return filepath.EvalSymlinks(path)
	}
	budget := 255
	return t.resolve(filepath.Clean(path), &budget)
}

func (t Tree) resolve(path string, linksLeft *int) (string, error) {
	if filepath.Dir(path) == path {
		return path, nil
	}
	parent, err := t.resolve(filepath.Dir(path), linksLeft)
	if err != nil {
		return "", err
	}
	path = filepath.Join(parent, filepath.Base(path))
	info, err := t.lstatIn(path)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return path, err
	}
	*linksLeft--
	if *linksLeft < 0 {
		return "", errLinkLoop
	}
	target, err := t.ReadLink(path)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(parent, target)
	}
	return t.resolve(target, linksLeft)
}

// Real follows every link in a path, as far as the path exists.
func (t Tree) Real(path string) string {
	if real, err := t.Resolve(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(t.Real(parent), filepath.Base(path))
	}
	return path
}

// inRealFolder follows the links in all of a path but its last name.
func (t Tree) inRealFolder(path string) string {
	if t.IsDisk() {
		return path
	}
	return filepath.Join(t.Real(filepath.Dir(path)), filepath.Base(path))
}

func (t Tree) lstatIn(path string) (fs.FileInfo, error) {
	if name, replaced := t.Name(path); replaced {
		return fs.Lstat(t.Files, name)
	}
	return os.Lstat(path)
}

// Lstat describes what is at a path, and does not follow it if it is a link.
func (t Tree) Lstat(path string) (fs.FileInfo, error) { return t.lstatIn(t.inRealFolder(path)) }

// Stat describes what a path leads to.
func (t Tree) Stat(path string) (fs.FileInfo, error) {
	if t.IsDisk() {
		return os.Stat(path)
	}
	real, err := t.Resolve(path)
	if err != nil {
		return nil, err
	}
	return t.lstatIn(real)
}

// Exists reports whether anything is at a path, even a link to nothing.
func (t Tree) Exists(path string) bool {
	_, err := t.Lstat(path)
	return err == nil
}

// IsDir reports whether a path leads to a folder.
func (t Tree) IsDir(path string) bool {
	info, err := t.Stat(path)
	return err == nil && info.IsDir()
}

// ReadLink returns the target of a link, as it is written.
func (t Tree) ReadLink(path string) (string, error) {
	if name, replaced := t.Name(t.inRealFolder(path)); replaced {
		return fs.ReadLink(t.Files, name)
	}
	return os.Readlink(path)
}

// locate returns the real path of a file, and its name in Files if it is there.
func (t Tree) locate(path string) (real, name string, replaced bool) {
	if t.IsDisk() {
		return path, "", false
	}
	real = t.Real(path)
	name, replaced = t.Name(real)
	return real, name, replaced
}

// ReadDir lists a folder in order of name.
func (t Tree) ReadDir(dir string) ([]fs.DirEntry, error) {
	real, name, replaced := t.locate(dir)
	if replaced {
		return fs.ReadDir(t.Files, name)
	}
	return os.ReadDir(real)
}

// Read returns the bytes of a regular file of at most textfile.MaxSize.
func (t Tree) Read(path string) ([]byte, error) { return t.ReadLimit(path, textfile.MaxSize) }

// ReadLimit returns the bytes of a regular file of at most limit bytes.
func (t Tree) ReadLimit(path string, limit int64) ([]byte, error) {
	real, name, replaced := t.locate(path)
	if !replaced {
		return textfile.ReadLimit(real, limit)
	}
	info, err := fs.Lstat(t.Files, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, textfile.ErrNotRegular
	case info.Size() > limit:
		return nil, &textfile.TooLargeError{Limit: limit}
	}
	return fs.ReadFile(t.Files, name)
}

// Scan is Read for a real path that is known to be a regular file. On disk it reuses the scanner's buffer, so the
// bytes are valid until the scanner's next call.
func (t Tree) Scan(scanner *textfile.Scanner, real string) ([]byte, textfile.Stamp, error) {
	if _, replaced := t.Name(real); !replaced {
		return scanner.Read(real)
	}
	data, err := t.Read(real)
	return data, textfile.Stamp{}, err
}

// List is ReadDir for a real path.
func (t Tree) List(real string) ([]textfile.Entry, error) {
	name, replaced := t.Name(real)
	if !replaced {
		return textfile.List(real)
	}
	found, err := fs.ReadDir(t.Files, name)
	entries := make([]textfile.Entry, len(found))
	for i, entry := range found {
		entries[i] = textfile.Entry{Name: entry.Name(), Type: entry.Type()}
	}
	return entries, err
}

// LongestPointer bounds the size of a link that was written as text.
const LongestPointer = 1024

// Pointer recognises a link that Git wrote as a file which holds the link's target, as it does where links are
// turned off. It returns the absolute target, which need not exist.
func (t Tree) Pointer(path string, data []byte) (target string, isPointer bool) {
	if len(data) == 0 || len(data) > LongestPointer {
		return "", false
	}
	text := string(bytes.TrimRight(data, "\r\n"))
	if text == "" || strings.ContainsAny(text, "\r\n\x00") {
		return "", false
	}
	target = filepath.Join(filepath.Dir(path), filepath.FromSlash(strings.ReplaceAll(text, `\`, "/")))
	goesUp := strings.HasPrefix(text, "../") || strings.HasPrefix(text, `..\`)
	// Git adds no line end, which tells most links from a note of one word that happens to name a file.
	isBare := len(text) == len(data) || strings.Contains(text, "/")
	return target, goesUp || isBare && target != path && t.Exists(target)
}
