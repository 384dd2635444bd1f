package serve

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/internal/format/triggers"
)

// quiet is how long a file must stay as it is before it fires.
const quiet = 500 * time.Millisecond

type skillPath struct{ skill, path string }

type change struct {
	at    time.Time
	depth int
}

// fileWatch compares files with their last stamps. Nobody can tell who wrote a file,
// so a change is put down to each run that could write at the time.
type fileWatch struct {
	mutex   sync.Mutex
	stamps  map[skillPath]map[string]textfile.Stamp // by skill and glob
	pending map[skillPath]change
	writers []*job
}

// watchWrites marks a job as a possible writer, until the result is called.
func (s *Server) watchWrites(j *job) (done func()) {
	if !j.run.Writes() {
		return func() {}
	}
	edit := func(change func([]*job) []*job) {
		s.scanFiles()
		s.files.mutex.Lock()
		defer s.files.mutex.Unlock()
		s.files.writers = change(s.files.writers)
	}
	edit(func(all []*job) []*job { return append(all, j) })
	return func() {
		edit(func(all []*job) []*job { return slices.DeleteFunc(all, func(other *job) bool { return other == j }) })
	}
}

func (s *Server) scanFiles() {
	w := &s.files
	w.mutex.Lock()
	defer w.mutex.Unlock()
	served, before, depth := s.catalog.Load(), w.stamps, 0
	w.stamps = map[skillPath]map[string]textfile.Stamp{}
	if w.pending == nil {
		w.pending = map[skillPath]change{}
	}
	for _, j := range w.writers {
		depth = max(depth, j.depth+1)
	}
	for _, t := range served.triggers {
		if t.Kind != triggers.File || t.Problem != "" {
			continue
		}
		own := slices.ContainsFunc(w.writers, func(j *job) bool { return j.skill == t.Skill })
		for _, glob := range t.On {
			key := skillPath{t.Skill, glob}
			w.stamps[key] = stampsOf(query.Root(served.snapshot), glob)
			for path, stamp := range w.stamps[key] {
				if before[key] != nil && before[key][path] != stamp && !own {
					w.pending[skillPath{t.Skill, path}] = change{time.Now(), depth}
				}
			}
		}
	}
	for key, c := range w.pending {
		if time.Since(c.at) < quiet {
			continue
		}
		delete(w.pending, key)
		if served.snapshot.Entry(key.skill) != nil {
			fired := s.startLogged(served, key.skill, cause{Signal: triggers.Signal{Kind: triggers.File, Text: key.path}, caller: s.ownCaller(), depth: c.depth})
			if errors.Is(fired.err, errFull) {
				w.pending[key] = change{time.Now(), c.depth}
			}
		}
	}
}

func stampsOf(root, glob string) map[string]textfile.Stamp {
	stamps := map[string]textfile.Stamp{}
	options := []doublestar.GlobOption{doublestar.WithFilesOnly(), doublestar.WithNoFollow()}
	if !strings.Contains("/"+glob, "/.") {
		options = append(options, doublestar.WithNoHidden())
	}
	_ = doublestar.GlobWalk(os.DirFS(root), glob, func(path string, _ fs.DirEntry) error { // a folder that cannot be read has no files
		if stamp, err := textfile.StampOf(filepath.Join(root, path)); err == nil {
			stamps[path] = stamp
		}
		return nil
	}, options...)
	return stamps
}
