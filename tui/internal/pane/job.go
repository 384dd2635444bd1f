package pane

import (
	"context"

	tea "charm.land/bubbletea/v2"
)

// Done is the message of finished work. The root calls it inside Update.
type Done func()

// Go runs work in a command, and then gives its result to done inside Update.
// Work must not touch a pane.
func Go[T any](host Host, work func() T, done func(T)) {
	host.Start(func() tea.Msg {
		result := work()
		return Done(func() { done(result) })
	})
}

// Try is Go for work that can fail. A failure goes to the status line.
func Try[T any](host Host, work func() (T, error), done func(T)) {
	host.Start(func() tea.Msg {
		result, err := work()
		if err != nil {
			return Done(func() { host.Fail(err) })
		}
		return Done(func() { done(result) })
	})
}

// Job runs one piece of work at a time on a subject. Of the requests that come meanwhile,
// only the last is run, and a result that one of them outdates is dropped.
// That debounces typing without a timer. A request on another subject does not wait.
type Job struct {
	// newest is the work that started last, until it ends.
	newest *attempt
	// running counts that work, and all that was overtaken and has not ended yet.
	running int
	// waiting is the last request, if it could not start yet.
	waiting *attempt
}

type attempt struct {
	subject       string
	start, cancel func()
}

// mostRunning keeps a key that is held down from piling up work that cannot be cancelled.
const mostRunning = 8

// Busy reports whether a result is still to come.
func (j *Job) Busy() bool { return j.newest != nil || j.waiting != nil }

// Latest is Go under a Job that has only one subject.
func Latest[T any](host Host, job *Job, work func() T, done func(T)) {
	LatestOn(host, job, "", func(context.Context) T { return work() }, done)
}

// LatestOn is Go under a Job. The context of the work is cancelled once its result is outdated.
func LatestOn[T any](host Host, job *Job, subject string, work func(context.Context) T, done func(T)) {
	request := &attempt{subject: subject}
	request.start = func() {
		ctx, cancel := context.WithCancel(context.Background())
		request.cancel = cancel
		Go(host, func() T { return work(ctx) }, func(result T) {
			cancel()
			wanted := job.end(request)
			if wanted {
				done(result)
			}
		})
	}
	if job.newest != nil {
		job.newest.cancel()
	}
	job.waiting = request
	job.startWaiting()
}

// end notes that work has ended, and reports whether its result is still wanted.
func (j *Job) end(ended *attempt) bool {
	wanted := j.newest == ended && j.waiting == nil
	if j.newest == ended {
		j.newest = nil
	}
	j.running--
	j.startWaiting()
	return wanted
}

func (j *Job) startWaiting() {
	if j.waiting == nil || j.running == mostRunning {
		return
	}
	if j.newest != nil && j.newest.subject == j.waiting.subject {
		return
	}
	j.newest, j.waiting = j.waiting, nil
	j.running++
	j.newest.start()
}
