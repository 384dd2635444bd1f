package tree

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing/fstest"
)

// WithTexts returns the disk with texts in place of files, by real path. Neither those files nor their folders need
// to exist. Near is any path on the drive that is meant. The tree is for one moment: it may miss later changes.
func WithTexts(near string, texts map[string][]byte) Tree {
	top := filepath.VolumeName(near) + string(filepath.Separator)
	files := overlay{disk: os.DirFS(top), memory: fstest.MapFS{}, described: new(sync.Map)}
	for path, data := range texts {
		if name, onDrive := strings.CutPrefix(path, top); onDrive {
			files.memory[filepath.ToSlash(name)] = &fstest.MapFile{Data: data, Mode: 0o644}
		}
	}
	return Tree{Dir: top, Files: files}
}

// overlay is a disk with some files in memory.
type overlay struct {
	disk   fs.FS
	memory fstest.MapFS
	// described remembers what Lstat has found, since a Tree asks for each folder of each path that it resolves.
	described *sync.Map
}

// either asks memory for its own files, and for those of its folders that the disk does not have.
func either[T any](o overlay, name string, ask func(fs.FS, string) (T, error)) (T, error) {
	if o.memory[name] != nil {
		return ask(o.memory, name)
	}
	answer, err := ask(o.disk, name)
	if err != nil {
		if fromMemory, missing := ask(o.memory, name); missing == nil {
			return fromMemory, nil
		}
	}
	return answer, err
}

func (o overlay) Open(name string) (fs.File, error) { return either(o, name, fs.FS.Open) }

func (o overlay) Lstat(name string) (fs.FileInfo, error) {
	if info, isKnown := o.described.Load(name); isKnown {
		return info.(fs.FileInfo), nil
	}
	info, err := either(o, name, fs.Lstat)
	if err == nil {
		o.described.Store(name, info)
	}
	return info, err
}

func (o overlay) ReadLink(name string) (string, error) { return fs.ReadLink(o.disk, name) }

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	onDisk, err := fs.ReadDir(o.disk, name)
	inMemory, _ := o.memory.ReadDir(name) // Most folders have nothing in memory.
	if len(inMemory) == 0 {
		return onDisk, err
	}
	entries := slices.Concat(inMemory, onDisk)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}
