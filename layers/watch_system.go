package layers

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"skillbench/internal/base/paths"
)

const homePoll = 250 * time.Millisecond

// homeFolder stands in for a watch on the home folder, by polling the few names in it that matter.
// Other programs write there all the time, and kqueue would open everything in it.
type homeFolder struct {
	dir string // its real path, or "" if there is no home
	// names are the paths in it that the snapshot depends on.
	names []string
	// searched is set if a new skill or folder in it would matter too.
	searched bool
	seen     map[string]fs.FileInfo // nil for a path that does not exist
}

func newHomeFolder(home string) *homeFolder {
	if home == "" {
		return &homeFolder{}
	}
	return &homeFolder{dir: paths.Real(home)}
}

func (h *homeFolder) isNeeded() bool { return h.searched || len(h.names) > 0 }

// follow takes the names that matter from a snapshot, and returns those that were not followed before.
func (h *homeFolder) follow(s *Snapshot) (added []string) {
	h.names = nil
	for path := range s.watched().pivots {
		if filepath.Dir(path) == h.dir {
			h.names = append(h.names, path)
		}
	}
	h.searched = s.tree.folders[h.dir] != nil || slices.Contains(s.layout.probed, h.dir)
	now := h.look()
	for path := range now {
		if _, known := h.seen[path]; !known {
			added = append(added, path)
		}
	}
	for path, before := range h.seen {
		now[path] = before // a change since the last look must still be reported
	}
	h.seen = now
	return added
}

// changes returns the paths that differ from the last look.
func (h *homeFolder) changes() (changed []string) {
	now := h.look()
	for path, info := range now {
		if !sameEntry(h.seen[path], info) {
			changed = append(changed, path)
		}
	}
	for path, before := range h.seen {
		if _, listed := now[path]; !listed && before != nil && !paths.Exists(path) {
			changed = append(changed, path)
		}
	}
	h.seen = now
	return changed
}

func (h *homeFolder) look() map[string]fs.FileInfo {
	found := map[string]fs.FileInfo{}
	for _, path := range h.names {
		found[path], _ = os.Lstat(path) // nil if it does not exist
	}
	if !h.searched {
		return found
	}
	entries, _ := os.ReadDir(h.dir) // the scan reports a folder that cannot be read
	for _, entry := range entries {
		if mattersToScan(entry.Name(), entry.Type(), 1) {
			found[filepath.Join(h.dir, entry.Name())], _ = entry.Info()
		}
	}
	return found
}

// sameEntry ignores what happens inside a folder, which has a watch of its own if that matters.
func sameEntry(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && (a.IsDir() || a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()))
}

// descriptorBudget is how many open files kqueue may cost. It leaves most of macOS's
// smallest limit for a process, 10,240, to the rest of the program.
const descriptorBudget = 4000

// reasonToPoll says why a system must poll these folders, or "" if it can watch them.
// countEntries tells how many names a folder holds.
func reasonToPoll(system string, dirs map[string]bool, countEntries func(dir string) int) string {
	switch system {
	case "windows":
		// A watch there locks every folder above it, and fsnotify cannot watch a whole tree from its top.
		return "on Windows, watching folders would keep them from being renamed"
	case "darwin", "ios", "dragonfly", "freebsd", "netbsd", "openbsd":
		// kqueue opens each watched folder, and each entry in it.
		descriptors := 0
		for dir := range dirs {
			descriptors += 1 + countEntries(dir)
			if descriptors > descriptorBudget {
				return fmt.Sprintf("watching would hold more than %d files open", descriptorBudget)
			}
		}
	}
	return ""
}
