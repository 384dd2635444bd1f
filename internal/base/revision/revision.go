// Package revision shows a git checkout as it was at a commit. It asks git only for what is stored, so nothing that
// the checkout configures is run, nothing is fetched and nothing is written.
package revision

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
)

// Revision is a checkout with every change since a commit taken back, whether committed, staged or neither.
type Revision struct {
	Commit
	// Dir is the real path of the checkout's top folder.
	Dir string
	// Files stands for Dir. It reads from the disk whatever had not changed when the revision was opened, and that
	// includes what git ignores. Open the revision again after a file has changed.
	Files fs.FS
	// Changes are the files that differ now, in order of path. Those in submodules are among them.
	Changes []Change
	// Present names the files on disk that git tracks, or would track, from Dir and with forward slashes.
	Present []string
	// Links holds the paths of the symbolic links that git tracks now.
	Links []string
	// Unexamined are the changed submodules whose files are not among the Changes.
	Unexamined []Submodule
	// LeftOut holds the paths of the changed files that a sparse checkout keeps off the disk.
	LeftOut []string
}

// Change is a file or a link that differs between the revision and the disk.
type Change struct {
	// Path is absolute, and lies in the revision's Dir.
	Path string
	Kind Kind
	// IsFiltered is set if git stores the file through a filter, so that the revision has it only in the stored form.
	IsFiltered bool
}

// Kind says what has happened to a file since the revision.
type Kind int

// The kinds of change.
const (
	Edited Kind = iota
	Added
	Removed
	// Relinked is a link that leads elsewhere now, or a file that has become a link or has ceased to be one.
	Relinked
)

// Open reads a revision of the checkout that holds the folder dir. The name is one that git knows, such as "HEAD~2".
// "BRANCH..." is the commit at which HEAD left that branch, and "" is the one at which it left the main branch.
func Open(dir, name string) (*Revision, error) {
	dirs, inRepository := paths.UpToGitRoot(paths.Real(dir))
	if !inRepository {
		return nil, fmt.Errorf("%s is not in a git repository, so there is no revision to compare with; "+
			"run the command in a clone", dir)
	}
	repo, err := openRepository(dirs[len(dirs)-1])
	if err != nil {
		return nil, err
	}
	commit, err := repo.find(name)
	if err != nil {
		return nil, err
	}
	found, err := repo.compare(commit.Hash)
	if err != nil {
		return nil, err
	}
	isGone := func(name string) bool { return found.differing[name] != nil && found.differing[name].kind == Removed }
	opened := &Revision{
		Commit:     commit,
		Dir:        repo.top,
		Files:      newOverlay(repo, found.differing),
		Present:    slices.DeleteFunc(found.present, isGone),
		Links:      found.links,
		Unexamined: found.unexamined,
	}
	for _, name := range slices.Sorted(maps.Keys(found.differing)) {
		file := found.differing[name]
		change := Change{Path: repo.path(name), Kind: file.kind, IsFiltered: file.filter != ""}
		opened.Changes = append(opened.Changes, change)
	}
	for _, name := range slices.Sorted(slices.Values(found.leftOut)) {
		opened.LeftOut = append(opened.LeftOut, repo.path(name))
	}
	slices.SortFunc(opened.Unexamined, func(a, b Submodule) int { return cmp.Compare(a.Path, b.Path) })
	return opened, nil
}

// Paths returns the path of each change.
func (r *Revision) Paths() []string {
	changed := make([]string, len(r.Changes))
	for i, change := range r.Changes {
		changed[i] = change.Path
	}
	return changed
}

// path returns the absolute path of a file that git names.
func (r *repository) path(name string) string { return filepath.Join(r.top, filepath.FromSlash(name)) }
