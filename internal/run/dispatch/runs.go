package dispatch

import (
	"cmp"
	"errors"
	"io/fs"

	"skillbench/internal/run/engine"
)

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
