// Package dispatch runs skills when their triggers fire. It decides which version of a skill serves and who may
// start it, and it keeps the queue of runs. It knows nothing of HTTP.
package dispatch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"skillbench/internal/run/engine"
	"skillbench/internal/run/settings"
	"skillbench/layers"
)

const (
	// DefaultQueue is how many runs may wait, unless Options gives another number.
	DefaultQueue = 256
	// MaxDepth is how many runs long a chain of skills that trigger each other may get.
	MaxDepth = 8
	// Workers is how many runs are executed at a time.
	Workers = 8
	// keptRuns is how many ended runs stay in memory, with their output.
	keptRuns = 1000
)

// Options configure a Dispatcher.
type Options struct {
	// Order holds what every run shares: runtime, model, trust and caps.
	Order  engine.Order
	Getenv func(string) string
	Logger *slog.Logger
	// Queue is how many runs may wait.
	Queue int
	// Grace is how long runs get to finish once the dispatcher is told to stop.
	Grace time.Duration
}

// Dispatcher turns signals into runs. Its methods may be called from many goroutines.
type Dispatcher struct {
	options  Options
	settings settings.Settings
	callers  []Caller
	catalog  atomic.Pointer[catalog]
	files    fileWatch
	queue    chan *job

	// mutex guards the fields below, and the state of each job.
	mutex    sync.Mutex
	jobs     map[string]*job // by the id of the run
	finished []string        // the ids of the ended runs, oldest first
	active   map[string]int  // how many runs of each skill are queued or running
	closed   bool
}

// New returns a dispatcher of a snapshot's skills. It runs nothing before Start.
func New(snapshot *layers.Snapshot, options Options) (*Dispatcher, error) {
	userSettings, err := settings.Load(options.Getenv)
	if err != nil {
		return nil, err
	}
	d := &Dispatcher{
		options:  options,
		settings: userSettings,
		files:    fileWatch{pending: map[skillPath]change{}},
		queue:    make(chan *job, cmp.Or(options.Queue, DefaultQueue)),
		jobs:     map[string]*job{},
		active:   map[string]int{},
	}
	d.Update(snapshot)
	return d, d.readTokens()
}

// Start executes the queued runs, and fires schedules and file triggers until ctx ends.
// Calling stop refuses further runs, and returns once every accepted run has ended.
func (d *Dispatcher) Start(ctx context.Context) (stop func()) {
	ctx, stopClock := context.WithCancel(ctx)
	var working sync.WaitGroup
	for range Workers {
		working.Go(d.work)
	}
	working.Go(func() { d.keepTime(ctx) })
	return func() {
		stopClock()
		d.mutex.Lock()
		d.closed = true
		close(d.queue)
		d.mutex.Unlock()
		grace := time.AfterFunc(d.options.Grace, d.cancelAll)
		defer grace.Stop()
		working.Wait()
	}
}

// ErrNoRun is the error for a run that does not exist, or that is another caller's.
var ErrNoRun = errors.New("no run of yours has this id")

// Report is the state of a run.
type Report struct {
	engine.Result
	// FromRecord tells a client that the output is empty because records keep none.
	FromRecord bool `json:"from_record,omitempty"`
}

// Show reports on a caller's run from memory, or else from the run's record.
func (d *Dispatcher) Show(caller Caller, id string) (Report, error) {
	if j, result := d.jobOf(caller, id); j != nil {
		return Report{Result: result}, nil
	}
	record, err := engine.ReadRecord(d.options.Getenv, id)
	if errors.Is(err, fs.ErrNotExist) {
		return Report{}, ErrNoRun
	} else if err != nil {
		return Report{}, err
	}
	user := d.ownCaller().owner() // The user owns a record that names no owner.
	if record.Manual() || !caller.sees(*cmp.Or(record.Owner(), &user)) {
		return Report{}, ErrNoRun
	}
	return Report{Result: record.Result(), FromRecord: true}, nil
}

// Cancel cancels a caller's run, and reports the state that the run had until then.
func (d *Dispatcher) Cancel(caller Caller, id string) (Report, error) {
	if j, result := d.jobOf(caller, id); j != nil {
		j.cancel()
		return Report{Result: result}, nil
	}
	return d.Show(caller, id)
}

// jobOf returns a job that is in memory and that the caller may see, with its present result. Otherwise the job is nil.
func (d *Dispatcher) jobOf(caller Caller, id string) (*job, engine.Result) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if j := d.jobs[id]; j != nil && caller.sees(j.cause.caller.owner()) {
		return j, j.result
	}
	return nil, engine.Result{}
}
