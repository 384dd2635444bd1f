package layers

import (
	"os"
	"path/filepath"
	"slices"

	"skillbench/internal/base/gitignore"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/core/plugin"
	"skillbench/model"
)

// watchIndex tells what a change to a real path means.
type watchIndex struct {
	files map[string]*file
	// dirs are all folders to watch.
	dirs map[string]bool
	// pivots are paths whose change can alter which files are read.
	pivots map[string]bool
	// probed are folders that were not scanned, in which a new Markdown file or folder matters.
	probed map[string]bool
	// skillDirs are the folders that hold a skill's file.
	skillDirs map[string]bool
	// documentDirs are the folders of rules and of subagents.
	documentDirs map[string]bool
}

func newWatchIndex(plan *layout, scanned *scan, documents *documentSet) *watchIndex {
	x := &watchIndex{
		files:        make(map[string]*file, len(scanned.files)),
		dirs:         make(map[string]bool, len(scanned.folders)),
		pivots:       map[string]bool{},
		probed:       map[string]bool{},
		skillDirs:    make(map[string]bool, len(scanned.files)),
		documentDirs: map[string]bool{},
	}
	for _, dir := range documents.folders {
		x.dirs[dir], x.documentDirs[dir] = true, true
	}
	for _, f := range scanned.files {
		x.files[f.real] = f
		x.skillDirs[filepath.Dir(f.real)] = true
	}
	for real := range scanned.folders {
		x.dirs[real] = true
	}
	for _, dir := range slices.Concat(plan.probed, scanned.probed) {
		x.dirs[dir], x.probed[dir] = true, true
	}
	for _, path := range slices.Concat(plan.wanted, scanned.targets, documents.targets) {
		// What does not exist cannot be watched, but its nearest parent can.
		for filepath.Dir(path) != path && !x.dirs[filepath.Dir(path)] && !paths.IsDir(filepath.Dir(path)) {
			path = filepath.Dir(path)
		}
		parent := filepath.Dir(path)
		if !x.dirs[parent] {
			parent = paths.Real(parent)
		}
		x.dirs[parent], x.pivots[filepath.Join(parent, filepath.Base(path))] = true, true
	}
	return x
}

// Reload returns the snapshot after the given paths have changed, and reads
// only those again. Without paths, it looks at the size and time of every file.
func (s *Snapshot) Reload(changed ...string) *Snapshot {
	real := make([]string, len(changed))
	for i, path := range changed {
		path = s.options.place().Abs(path)
		real[i] = filepath.Join(paths.Real(filepath.Dir(path)), filepath.Base(path))
	}
	return s.reload(real, len(changed) == 0)
}

func (s *Snapshot) reload(changed []string, verify bool) *Snapshot {
	verify = verify || s.tree.partial
	if !verify {
		if next := s.reloadFiles(changed); next != nil {
			return next
		}
	}
	plan := discover(s.options)
	scanner := newScanner(s.options.files(), s.tree, slices.Concat(changed, s.touched))
	scanner.verify = verify
	for _, path := range changed {
		// A folder above a layer was swapped, or one on the way to the path is new.
		for _, dir := range paths.Ancestors(filepath.Dir(path)) {
			scanner.relist[dir] = true
			if s.tree.folders[dir] != nil {
				break
			}
		}
		for _, root := range plan.roots {
			if _, above := paths.Within(path, root.Path); above {
				scanner.changed[paths.Real(root.Path)] = true
			}
		}
	}
	return resolve(s.options, plan, scanner.scan(plan), nil).following(s)
}

// reloadFiles handles the usual save, in which no name comes or goes, without
// walking the tree. It returns nil for any other change.
func (s *Snapshot) reloadFiles(changed []string) *Snapshot {
	const mostTouched = 256
	index, next := s.watched(), s
	var disk textfile.Scanner
	reader := scanner{view: s.options.files()}
	for _, path := range changed {
		f := index.files[path]
		if _, isDocument := s.Document(path); isDocument {
			return nil
		}
		if f == nil {
			if s.reshapes(path) {
				return nil
			}
			continue
		}
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || len(next.touched) > mostTouched {
			return nil
		}
		fresh := reader.readFile(&disk, f.spot, f.skill.Source)
		if fresh.skill == nil {
			return nil
		}
		if next = next.replace(fresh.skill); next == nil {
			return nil
		}
		if !slices.Contains(next.touched, path) {
			marked := *next
			marked.touched = append(slices.Clip(next.touched), path)
			next = &marked
		}
	}
	return next
}

// reshapes reports whether a change to path, which is no known skill file, may add or remove skills.
func (s *Snapshot) reshapes(path string) bool {
	index, name, parent := s.watched(), filepath.Base(path), filepath.Dir(path)
	if index.pivots[path] || index.dirs[path] || !index.dirs[parent] {
		return true
	}
	if plugin.IsManifestName(name) || name == gitignore.FileName {
		return true
	}
	f := s.tree.folders[parent]
	if index.documentDirs[parent] || f != nil && documentMarkers[name] {
		return true
	}
	if f != nil && slices.ContainsFunc(f.entries, func(e textfile.Entry) bool { return e.Name == name }) {
		return true
	}
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return false
	case index.probed[parent] && mattersToScan(name, info.Mode(), 1):
		return true
	}
	return f != nil && s.layout.roots[f.rank].looksAt(f.spot, name, info.Mode())
}

// At returns the snapshot that Load would give for a revision, and reads only the files that differ in it.
// Differing holds the real path of every such file. An unsaved buffer does not carry over.
func (s *Snapshot) At(revision Revision, differing ...string) *Snapshot {
	options := s.options
	options.Revision = Revision{Dir: paths.Real(revision.Dir), Files: revision.Files}
	view, known := options.files(), s.tree
	// A skill of another revision would go on reading its resources from that one.
	if known.partial || s.options.Revision.Files != nil {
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
//
// Deprecated: Nothing in skillbench depends on the size of a folder. List the folder instead.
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
