// Package revision shows a git checkout as it was at a commit. It asks git only for what is stored, so nothing that
// the checkout configures is run, nothing is fetched and nothing is written.
package revision

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/fsnotify/fsnotify"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/plumbing"
)

// Revision is a checkout with every change since a commit taken back, whether committed, staged or neither.
type Revision struct {
	Commit
	// Head is the commit that a range ends in. It then stands for "now" and "the disk" below.
	Head *Commit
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

	headFiles fs.FS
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
	repo, err := repositoryAround(dir)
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

// repository is a checkout, of which git can be asked.
type repository struct {
	top, indexFile string
	isShallow      bool
	// gitDir is set for a submodule that has no checkout, and of which only the stored objects can be read.
	gitDir string

	askFileMode    sync.Once
	trustsFileMode bool
}

// repositoryAround opens the checkout that holds a folder.
func repositoryAround(dir string) (*repository, error) {
	dirs, inRepository := paths.UpToGitRoot(paths.Real(dir))
	if !inRepository {
		return nil, fmt.Errorf("%s is not in a git repository, so there is no revision to compare with; "+
			"run the command in a clone", dir)
	}
	return openRepository(dirs[len(dirs)-1])
}

func openRepository(top string) (*repository, error) {
	r := &repository{top: top}
	out, err := r.git("rev-parse", "--is-shallow-repository", "--git-path", "index")
	if err != nil {
		return nil, err
	}
	shallow, indexFile, _ := strings.Cut(strings.TrimSpace(out), "\n")
	r.isShallow = shallow == "true"
	r.indexFile = paths.Place{Dir: top}.Abs(indexFile)
	return r, nil
}

func (r *repository) git(args ...string) (string, error) { return r.gitWithInput("", args...) }

func (r *repository) gitWithInput(input string, args ...string) (string, error) {
	if r.gitDir != "" {
		args = append([]string{"--git-dir=" + r.gitDir}, args...)
	}
	return plumbing.Git{Top: r.top}.RunWithInput(input, args...)
}

// records splits what git prints with -z.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// Watch signals whenever HEAD may have moved in the checkout that holds dir, until ctx ends. A commit changes no
// file of the checkout, so no other watch notices it. Without a repository, or a way to watch it, nothing is signalled.
func Watch(ctx context.Context, dir string) <-chan struct{} {
	repo, err := repositoryAround(dir)
	if err != nil {
		return nil
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil
	}
	_ = watcher.Add(filepath.Dir(repo.indexFile)) // If that fails, no event comes.
	moved := make(chan struct{}, 1)
	go func() {
		defer watcher.Close()
		for {
			select {
			case <-ctx.Done():
				return
			case <-watcher.Errors: //nolint:errcheck // Whatever the cause, an event about HEAD may be lost.
			case event := <-watcher.Events:
				// Git holds this lock while it moves HEAD or the current branch, and lets go of it last.
				if filepath.Base(event.Name) != "HEAD.lock" || !event.Has(fsnotify.Remove|fsnotify.Rename) {
					continue
				}
			}
			select {
			case moved <- struct{}{}:
			default:
			}
		}
	}()
	return moved
}
