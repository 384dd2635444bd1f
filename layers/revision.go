package layers

import (
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/model"
)

// At returns the snapshot that Load would give for a revision, and reads only the files that differ in it.
// Differing holds the real path of every such file. An unsaved buffer does not carry over.
func (s *Snapshot) At(revision Revision, differing ...string) *Snapshot {
	options := s.options
	options.Revision = Revision{Dir: paths.Real(revision.Dir), Files: revision.Files}
	view, known := options.files(), s.tree
	if known.partial {
		known = &scan{}
	}
	scanner := newScanner(view, known, slices.Concat(differing, s.touched))
	for _, path := range differing {
		// A folder that only one of the two has changes the listing of the folder above it.
		for _, dir := range paths.Ancestors(filepath.Dir(path)) {
			scanner.relist[dir] = true
			if known.folders[dir] != nil && view.IsDir(dir) {
				break
			}
		}
	}
	plan := discover(options)
	return resolve(options, plan, scanner.scan(plan), nil)
}

// FolderSize returns how many names a real folder held when it was last listed, or 0 if it was not.
func (s *Snapshot) FolderSize(real string) int {
	if f := s.tree.folders[real]; f != nil {
		return f.size
	}
	return 0
}

// readFrom returns the file with another source for the same text, such as a revision in which it had not changed.
func (f *file) readFrom(source model.Source) *file {
	moved := *f.skill
	moved.Source = source
	moved.Plugin = f.skill.Plugin
	next := *f
	next.skill = &moved
	return &next
}
