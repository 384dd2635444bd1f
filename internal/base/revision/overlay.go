package revision

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

// overlay is the checkout with the changed files as they were. Like os.Lstat, it follows no link that a name ends in;
// package tree does that.
type overlay struct {
	repo  *repository
	files map[string]*formerFile
	// folders holds each folder above a changed file, with the names in it that are changed or lead to a change.
	folders map[string][]string
	// formerFolders are those that hold a file of the revision.
	formerFolders map[string]bool
	// plainFolders remembers the other folders, since each is looked at again for every path through it.
	plainFolders sync.Map
	// listings remembers the entries of each folder with a change. Only its listing tells whether a folder is new,
	// and making that looks at every folder below.
	listings sync.Map
	// hidesDisk is set if files holds the whole revision.
	hidesDisk bool
}

func newOverlay(repo *repository, files map[string]*formerFile) *overlay {
	o := &overlay{repo: repo, files: files, folders: map[string][]string{}, formerFolders: map[string]bool{".": true}}
	listed := map[string]bool{}
	for name, file := range files {
		for ; name != "."; name = path.Dir(name) {
			parent := path.Dir(name)
			o.formerFolders[parent] = o.formerFolders[parent] || file.kind != Added
			if !listed[name] {
				listed[name] = true
				o.folders[parent] = append(o.folders[parent], path.Base(name))
			}
		}
	}
	return o
}

// former returns the revision's version of a changed file, or nil.
func (o *overlay) former(name string) *formerFile {
	if file := o.files[name]; file != nil && file.kind != Added {
		return file
	}
	return nil
}

// showsDisk reports whether the disk has the revision's own version of a name. It has not where a file or a link
// has come in place of a folder, or a folder in place of a file.
func (o *overlay) showsDisk(name string) bool {
	if o.hidesDisk {
		return name == ".git" // It marks the top of the project.
	}
	for ; name != "."; name = path.Dir(name) {
		if o.files[name] != nil {
			return false
		}
	}
	return true
}

// Lstat implements fs.ReadLinkFS.
func (o *overlay) Lstat(name string) (fs.FileInfo, error) {
	if known, found := o.plainFolders.Load(name); found {
		return known.(fs.FileInfo), nil
	}
	if file := o.former(name); file != nil {
		return formerInfo{name: path.Base(name), size: file.size, mode: file.fileMode()}, nil
	}
	if o.formerFolders[name] {
		return formerInfo{name: path.Base(name), mode: fs.ModeDir | 0o755}, nil
	}
	// Git keeps no empty folder, so one that holds only new files is new itself.
	if !fs.ValidPath(name) || !o.showsDisk(name) || o.folders[name] != nil && len(o.entries(name)) == 0 {
		return nil, &fs.PathError{Op: "lstat", Path: name, Err: fs.ErrNotExist}
	}
	info, err := os.Lstat(o.repo.path(name))
	if err == nil && info.IsDir() {
		o.plainFolders.Store(name, info)
	}
	return info, err
}

// ReadLink implements fs.ReadLinkFS.
func (o *overlay) ReadLink(name string) (string, error) {
	info, err := o.Lstat(name)
	switch {
	case err != nil:
		return "", err
	case info.Mode()&fs.ModeSymlink == 0:
		return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
	case o.former(name) == nil:
		return os.Readlink(o.repo.path(name))
	}
	target, err := o.former(name).read()
	return string(target), err
}

// ReadDir implements fs.ReadDirFS.
func (o *overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	info, err := o.Lstat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, &fs.PathError{Op: "readdir", Path: name, Err: fs.ErrInvalid}
	case o.folders[name] == nil && !o.hidesDisk:
		return os.ReadDir(o.repo.path(name))
	}
	return slices.Clone(o.entries(name)), nil
}

// entries lists a folder in or below which something has changed.
func (o *overlay) entries(dir string) []fs.DirEntry {
	if known, found := o.listings.Load(dir); found {
		return known.([]fs.DirEntry)
	}
	var entries []fs.DirEntry
	if o.showsDisk(dir) {
		entries, _ = os.ReadDir(o.repo.path(dir)) // The folder may be gone.
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		name := path.Join(dir, entry.Name())
		return o.files[name] != nil || o.folders[name] != nil
	})
	for _, changed := range o.folders[dir] {
		if info, err := o.Lstat(path.Join(dir, changed)); err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	o.listings.Store(dir, entries)
	return entries
}

// Open implements fs.FS for regular files. Folders are read with ReadDir.
func (o *overlay) Open(name string) (fs.File, error) {
	info, err := o.Lstat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	case o.former(name) == nil:
		return os.Open(o.repo.path(name))
	}
	data, err := o.former(name).read()
	if err != nil {
		return nil, err
	}
	return openFile{ReadCloser: io.NopCloser(bytes.NewReader(data)), info: info}, nil
}

type openFile struct {
	io.ReadCloser
	info fs.FileInfo
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }

func (v version) fileMode() fs.FileMode {
	switch v.mode {
	case modeLink:
		return fs.ModeSymlink | 0o777
	case modeProgram:
		return 0o755
	}
	return 0o644
}

// formerInfo describes a file or a folder that need not be on disk.
type formerInfo struct {
	name string
	size int64
	mode fs.FileMode
}

func (i formerInfo) Name() string       { return i.name }
func (i formerInfo) Size() int64        { return i.size }
func (i formerInfo) Mode() fs.FileMode  { return i.mode }
func (i formerInfo) ModTime() time.Time { return time.Time{} }
func (i formerInfo) IsDir() bool        { return i.mode.IsDir() }
func (i formerInfo) Sys() any           { return nil }
