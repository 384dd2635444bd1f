package dispatch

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
func (d *Dispatcher) watchWrites(j *job) (done func()) {
	if !j.run.Writes() {
		return func() {}
	}
	d.scanFiles()
	d.files.mutex.Lock()
	defer d.files.mutex.Unlock()
	d.files.writers = append(d.files.writers, j)
	return func() {
		d.scanFiles()
		d.files.mutex.Lock()
		defer d.files.mutex.Unlock()
		d.files.writers = slices.DeleteFunc(d.files.writers, func(other *job) bool { return other == j })
	}
}

// scanFiles notes the changes of the watched files, and fires the triggers of those that have come to rest.
func (d *Dispatcher) scanFiles() {
	d.files.mutex.Lock()
	defer d.files.mutex.Unlock()
	served := d.catalog.Load()
	d.files.noteChanges(served)
	for key, changed := range d.files.pending {
		if time.Since(changed.at) < quiet {
			continue
		}
		delete(d.files.pending, key)
		if served.snapshot.Entry(key.skill) == nil {
			continue
		}
		signal := triggers.Signal{Kind: triggers.File, Text: key.path}
		fired := d.startLogged(served, key.skill, cause{signal: signal, caller: d.ownCaller(), depth: changed.depth})
		if errors.Is(fired.Err, ErrFull) {
			d.files.pending[key] = change{at: time.Now(), depth: changed.depth}
		}
	}
}

func (w *fileWatch) noteChanges(served *catalog) {
	before := w.stamps
	w.stamps = map[skillPath]map[string]textfile.Stamp{}
	depth := 0
	for _, j := range w.writers {
		depth = max(depth, j.cause.depth+1)
	}
	for _, t := range served.triggers {
		if t.Kind != triggers.File || t.Problem != "" {
			continue
		}
		own := slices.ContainsFunc(w.writers, func(j *job) bool { return j.skill == t.Skill })
		for _, glob := range t.On {
			key := skillPath{skill: t.Skill, path: glob}
			w.stamps[key] = stampsOf(query.Root(served.snapshot), glob)
			for path, stamp := range w.stamps[key] {
				if before[key] != nil && before[key][path] != stamp && !own {
					w.pending[skillPath{skill: t.Skill, path: path}] = change{at: time.Now(), depth: depth}
				}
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
	// A folder that cannot be read has no files.
	_ = doublestar.GlobWalk(os.DirFS(root), glob, func(path string, _ fs.DirEntry) error {
		if stamp, err := textfile.StampOf(filepath.Join(root, path)); err == nil {
			stamps[path] = stamp
		}
		return nil
	}, options...)
	return stamps
}
