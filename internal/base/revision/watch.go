package revision

import (
	"context"
	"path/filepath"

	"github.com/fsnotify/fsnotify"

	"skillbench/internal/base/paths"
)

// Watch signals whenever HEAD may have moved in the checkout that holds dir, until ctx ends. A commit changes no
// file of the checkout, so no other watch notices it. Without a repository, or a way to watch it, nothing is signalled.
func Watch(ctx context.Context, dir string) <-chan struct{} {
	dirs, inRepository := paths.UpToGitRoot(paths.Real(dir))
	if !inRepository {
		return nil
	}
	repo, err := openRepository(dirs[len(dirs)-1])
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
