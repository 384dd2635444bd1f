package pane

import tea "charm.land/bubbletea/v2"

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

// Job runs one piece of work at a time. Of the requests that come meanwhile,
// only the last is run, and a result that one of them outdates is dropped.
// That debounces typing without a timer.
type Job struct {
	running bool
	next    func()
}

// Busy reports whether a result is still to come.
func (j *Job) Busy() bool { return j.running }

// Latest is Go under a Job.
func Latest[T any](host Host, job *Job, work func() T, done func(T)) {
	start := func() {
		job.running = true
		Go(host, work, func(result T) {
			next := job.next
			job.running, job.next = false, nil
			if next != nil {
				next()
			} else {
				done(result)
			}
		})
	}
	if job.running {
		job.next = start
	} else {
		start()
	}
}
