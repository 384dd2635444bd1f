package changeset

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/store"
)

// The history drops its oldest records beyond these limits, which hold for all projects together.
const (
	mostRecords  = 500
	mostBytes    = 200 << 20
	largestWrite = 64 << 20
)

// projectKey is answered by InProject. No variable of a real environment can have this name.
const projectKey = "=project"

// InProject returns a getenv under which writes belong to the project of a file or folder.
// Under any other getenv, they belong to the project of the current folder.
func InProject(getenv func(string) string, place string) func(string) string {
	return func(name string) string {
		if name == projectKey {
			return place
		}
		return getenv(name)
	}
}

// projectOf returns the repository that holds a place, or else the place's folder. "" is the current folder.
// A home folder that is a repository, as for dotfiles, does not make one project of all the folders in it.
func projectOf(getenv func(string) string, place string) rawPath {
	place = paths.Real(absolute(place))
	if !paths.IsDir(place) {
		place = filepath.Dir(place)
	}
	home := paths.Real(paths.HomeDir(getenv))
	if repository := repositoryOf(place); repository != "" && repository != home {
		return rawPath(repository)
	}
	return rawPath(place)
}

// record is a finished operation.
type record struct {
	Title string    `json:"title"`
	Time  time.Time `json:"time"`
	// StartedIn is the project of the current folder. It differs from Project if the user named another.
	Project   rawPath `json:"project"`
	StartedIn rawPath `json:"started_in"`
	// IsUndo is set if the steps took back the write with this title. Taking them back in turn is a redo.
	IsUndo bool      `json:"is_undo,omitempty"`
	Remedy string    `json:"remedy,omitempty"`
	Lack   string    `json:"lack,omitempty"`
	Steps  []trace   `json:"steps"`
	Left   []holding `json:"left"`
}

func recordsOf(getenv func(string) string) store.Folder[record] {
	return store.Of[record](getenv, "history")
}

// keep adds a finished operation to the history. The caller holds the lock of the journals.
func keep(getenv func(string) string, r record, taken traces) {
	if len(taken.list) == 0 {
		return
	}
	r.Time, r.Lack = time.Now(), taken.lack
	r.Project = cmp.Or(r.Project, projectOf(getenv, getenv(projectKey)))
	r.StartedIn = cmp.Or(r.StartedIn, projectOf(getenv, ""))
	if r.Lack == "" {
		r.Steps, r.Left = taken.list, holdingsOf(taken.list)
	}
	records := recordsOf(getenv)
	earlier := records.List("")
	var last, size int64
	for newer, listed := range slices.Backward(earlier) {
		number, _ := strconv.ParseInt(listed.Name, 10, 64) // Another name is not one of the sequence.
		last = max(last, number)
		if size += listed.Size; size > mostBytes || len(earlier)-newer >= mostRecords {
			_ = os.Remove(records.Path(listed.Name)) // The next write tries again.
		}
	}
	// Records are numbered, since a clock may go back. The write is whole even if its record cannot be kept.
	_ = records.Put(fmt.Sprintf("%012d", last+1), r)
}

// Series makes one write of the history out of several sets, of which some may fail.
type Series struct{ taken traces }

// Apply is Set.Apply for a set of the series.
func (s *Series) Apply(set *Set, getenv func(string) string) error {
	return set.apply(getenv, func(taken traces) {
		for _, step := range taken.list {
			s.taken.add(step)
		}
		s.taken.lack = cmp.Or(s.taken.lack, taken.lack)
	})
}

// Close adds the sets that were applied to the history.
func (s *Series) Close(title string, getenv func(string) string) {
	if len(s.taken.list) > 0 {
		_ = new(Set).apply(getenv, func(traces) { keep(getenv, record{Title: title}, s.taken) }) // This takes the lock.
	}
}

// Past is a write of the history, or the undo of one.
type Past struct {
	Title  string
	Time   time.Time
	IsUndo bool

	name   string
	record record
	getenv func(string) string
}

// History returns the project's writes and undos, the newest first.
func History(getenv func(string) string) iter.Seq[Past] {
	return func(yield func(Past) bool) {
		records, project := recordsOf(getenv), projectOf(getenv, getenv(projectKey))
		for _, listed := range slices.Backward(records.List("")) {
			r, isKept := records.Get(listed.Name)
			past := Past{Title: r.Title, Time: r.Time, IsUndo: r.IsUndo, name: listed.Name, record: r, getenv: getenv}
			if isKept && (r.Project == project || r.StartedIn == project) && !yield(past) {
				return
			}
		}
	}
}

// Obstacle says why the write cannot be taken back as the files are now, or returns "".
func (p Past) Obstacle() string {
	return cmp.Or(p.record.Lack, firstChange(p.record.Left, holdingsOf(p.record.Steps)))
}

// Remedy is that of the write's Set.
func (p Past) Remedy() string { return p.record.Remedy }

// Effect is what taking back a write does to one of the user's files or folders.
// From is "" for one that comes back, and To for one that goes. Now and Then are the texts of a file that stays,
// unless it may hold credentials.
type Effect struct {
	From, To  string
	Now, Then []byte
}

// Effects says what TakeBack would do, in order.
func (p Past) Effects() (effects []Effect) {
	state := paths.Real(filepath.Dir(recordsOf(p.getenv).Dir))
	ifUsers := func(path rawPath) string {
		if _, isState := paths.Within(state, string(path)); isState {
			return ""
		}
		return string(path)
	}
	for _, step := range slices.Backward(p.record.Steps) {
		var effect Effect
		switch path := ifUsers(step.Path); step.Action {
		case placed, renamed:
			effect = Effect{From: path, To: ifUsers(step.From)}
		case discarded:
			effect = Effect{To: path}
		case replaced:
			effect = Effect{From: path, To: path, Now: step.New, Then: step.Old}
		}
		if effect.From != "" || effect.To != "" {
			effects = append(effects, effect)
		}
	}
	return effects
}

// TakeBack reverses all of the steps, or none. The reversal takes their place in the history, so what an undo removes
// can be had back by a redo.
func (p Past) TakeBack() error {
	set := Set{Title: "the undoing of " + p.Title, NeedsHistory: true}
	if p.IsUndo {
		set.Title = "the redoing of " + p.Title
	}
	set.steps = append(set.steps, p.dropRecord, func(*journal) error {
		if obstacle := p.Obstacle(); obstacle != "" {
			return errors.New(obstacle)
		}
		return nil
	})
	for _, step := range slices.Backward(p.record.Steps) {
		set.takeBack(step)
	}
	reversal := record{Title: p.Title, Project: p.record.Project, StartedIn: p.record.StartedIn, IsUndo: !p.IsUndo}
	return set.apply(p.getenv, func(taken traces) { keep(p.getenv, reversal, taken) })
}

// Forget drops the write from the history, and leaves the files as they are.
func (p Past) Forget() error {
	set := Set{Title: "the forgetting of " + p.Title, SkipsHistory: true, steps: []func(*journal) error{p.dropRecord}}
	return set.Apply(p.getenv)
}

func (p Past) dropRecord(j *journal) error {
	records := recordsOf(p.getenv)
	if now, isKept := records.Get(p.name); !isKept || !now.Time.Equal(p.Time) {
		return errors.New("another run of skillbench has dealt with it meanwhile")
	}
	_, err := j.setAside(records.Path(p.name))
	return err
}
