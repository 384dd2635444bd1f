// Package revision shows a git checkout as it was at a commit. It asks git only for what is stored, so nothing that
// the checkout configures is run, nothing is fetched and nothing is written.
package revision

import (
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
	// includes what git ignores and the contents of submodules. Open the revision again after a file has changed.
	Files fs.FS
	// Changes are the files that differ now, in order of path.
	Changes []Change
}

// Change is a file or a link that differs between the revision and the disk.
type Change struct {
	// Path is absolute, and lies in the revision's Dir.
	Path string
	Kind Kind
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
	return OpenListed(dir, name, func(string) int { return 0 })
}

// OpenListed is Open for a caller that has just listed some folders, which then need not be listed again.
// FolderSize returns how many names a real folder holds, or 0 if that is not known.
func OpenListed(dir, name string, folderSize func(real string) int) (*Revision, error) {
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
	differing, err := repo.compare(commit.Hash, folderSize)
	if err != nil {
		return nil, err
	}
	if err := repo.readBlobs(differing); err != nil {
		return nil, err
	}
	opened := &Revision{Commit: commit, Dir: repo.top, Files: newOverlay(repo, differing)}
	for _, name := range slices.Sorted(maps.Keys(differing)) {
		opened.Changes = append(opened.Changes, Change{Path: repo.path(name), Kind: differing[name].kind})
	}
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
