// Package evals runs a skill's test cases: whether requests load the skill, and whether its outputs are better than
// those without it. Prepare plans the work and looks up what is kept from earlier runs, and calls nobody. Execute does
// the rest. Report tells at any time what is known.
package evals

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"skillbench/internal/format/evalfile"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/llm"
	"skillbench/model"
)

// The defaults of an Order.
const (
	DefaultTriggerRuns = 3
	DefaultOutputRuns  = 1
	DefaultJobs        = 4
	DefaultMaxCalls    = 500
)

// MostRuns bounds the runs of one case.
const MostRuns = 1000

// hopeless is the number of failed calls after which a run stops, if not one has succeeded.
const hopeless = 24

// Order says what to run, and on what.
type Order struct {
	Subjects []Subject
	// Catalog is what is offered now. Before is what was offered with the earlier versions, or nil.
	Catalog, Before *Catalog
	// Answerer answers the trigger cases. If it is nil, the word match does.
	Answerer Answerer
	// Model writes the outputs, and Judge grades them. Without a Model, the output cases are skipped.
	Model, Judge *Model
	// Runs, Jobs and MaxCalls have their defaults if they are 0.
	Runs, Jobs, MaxCalls int
	Store                Store
	// Fresh asks everything again, and replaces what is kept.
	Fresh bool
	// Keys are hidden in every report and kept result, as is whatever looks like a credential.
	Keys ask.Keys
}

// Subject is a skill with the cases to run.
type Subject struct {
	// Before is the version to compare with, or nil.
	Skill, Before *model.Skill
	Suite         evalfile.Suite
	Notes         []string
}

// Progress is how far a run has come. A step is one answer, one output or one verdict.
type Progress struct {
	Done, Steps, Errors, Calls int
}

// Run is a prepared order. Report and Progress may be called from any goroutine, also during Execute.
type Run struct {
	order  Order
	skills []*plannedSkill
	// tasks are the steps in the order of the report, and byKey has those that two cases or versions share only once.
	tasks []*task
	byKey map[string]*task

	mutex            sync.Mutex
	calls, succeeded int
	failed           int
	usage            llm.Usage
	// stopped says why the run ended early.
	stopped error
	// unkept is the first failure to keep a result.
	unkept error
}

// task is one step, with its result once there is one. The Run's mutex guards result and err.
type task struct {
	key  string
	do   func(ctx context.Context) (Record, error)
	cost func() Estimate
	// next are the steps that need this one's result.
	next []*task
	// resolve sets the key of a step in next, from the result that it needs.
	resolve func(needed Record)
	// criteria are what the step's output is graded on.
	criteria []evalfile.Assertion

	result *Record
	err    error
	isKept bool
}

func (t *task) isDone() bool { return t.result != nil || t.err != nil }

// Prepare plans an order. It reads the skills' files and the store, and calls nobody.
func Prepare(order Order) *Run {
	order.Jobs = cmp.Or(order.Jobs, DefaultJobs)
	order.MaxCalls = cmp.Or(order.MaxCalls, DefaultMaxCalls)
	order.Judge = cmp.Or(order.Judge, order.Model)
	r := &Run{order: order, byKey: map[string]*task{}}
	for _, subject := range order.Subjects {
		planned := &plannedSkill{Subject: subject}
		r.planTriggers(planned)
		r.planOutputs(planned)
		r.skills = append(r.skills, planned)
	}
	return r
}

// add plans a step, unless one with its key is planned already. IsCurrent, which may be nil, can refuse a kept result.
func (r *Run) add(t *task, isCurrent func(Record) bool) *task {
	if planned := r.byKey[t.key]; planned != nil {
		return planned
	}
	r.byKey[t.key] = t
	r.tasks = append(r.tasks, t)
	r.lookUp(t, isCurrent)
	return t
}

func (r *Run) lookUp(t *task, isCurrent func(Record) bool) {
	if r.order.Fresh {
		return
	}
	if record, isKept := r.order.Store.Get(t.key); isKept && (isCurrent == nil || isCurrent(record)) {
		t.result, t.isKept = &record, true
	}
}

// Execute does the steps that have no result yet, and keeps each result at once, so an interrupted run resumes.
// It tells progress, which may be nil, after each step, from one goroutine at a time.
func (r *Run) Execute(ctx context.Context, progress func(Progress)) Report {
	var telling sync.Mutex
	tell := func() {
		if progress != nil {
			telling.Lock()
			defer telling.Unlock()
			progress(r.Progress())
		}
	}
	var group errgroup.Group
	group.SetLimit(r.order.Jobs)
	for _, t := range r.tasks {
		group.Go(func() error {
			r.perform(ctx, t, tell)
			return nil
		})
	}
	_ = group.Wait() // A step's error is part of its result.
	if now := r.Progress(); ctx.Err() != nil && now.Done < now.Steps {
		r.mutex.Lock()
		r.stopped = errors.New("the run was interrupted")
		r.mutex.Unlock()
	}
	report := r.Report()
	r.keepLast(report)
	return report
}

func (r *Run) perform(ctx context.Context, t *task, tell func()) {
	if !t.isDone() && ctx.Err() == nil {
		record, err := t.do(ctx)
		if err != nil && (ctx.Err() != nil || errors.Is(err, errStopped)) {
			return // It was not run, which is neither a result nor an error of the case.
		}
		r.finish(t, record, err)
		tell()
	}
	if t.result == nil {
		return
	}
	for _, next := range t.next {
		r.perform(ctx, next, tell)
	}
}

func (r *Run) finish(t *task, record Record, err error) {
	var unkept error
	if err == nil {
		unkept = r.order.Store.Put(t.key, r.toKeep(t, record))
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.usage = r.usage.Plus(record.Usage)
	r.unkept = cmp.Or(r.unkept, unkept)
	if err != nil {
		t.err = err
		if r.failed++; r.failed == hopeless && r.succeeded == 0 {
			r.stopped = fmt.Errorf("the first %d steps all failed, so the run has stopped", hopeless)
		}
		return
	}
	t.result = &record
	r.succeeded++
	for _, next := range t.next {
		next.resolve(record)
	}
}

// errStopped refuses a call once the run has stopped.
var errStopped = errors.New("the run has stopped")

// spend takes one call from the limit.
func (r *Run) spend() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.stopped == nil && r.calls == r.order.MaxCalls {
		r.stopped = LimitError{Calls: r.calls}
	}
	if r.stopped != nil {
		return errStopped
	}
	r.calls++
	return nil
}

// LimitError ends a run that needs more calls than it may make.
type LimitError struct{ Calls int }

func (e LimitError) Error() string {
	return fmt.Sprintf("the limit on calls (%d) was reached", e.Calls)
}

// Progress counts the steps that need or needed a call, also those that were kept from an earlier run.
func (r *Run) Progress() Progress {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	now := Progress{Calls: r.calls}
	for _, t := range r.tasks {
		now.Steps += 1 + len(t.next)
		if t.err != nil { // Its verdicts will never be asked for.
			now.Done += len(t.next)
		}
		for _, step := range t.withNext() {
			if step.isDone() {
				now.Done++
			}
			if step.err != nil {
				now.Errors++
			}
		}
	}
	return now
}

func (t *task) withNext() []*task { return append([]*task{t}, t.next...) }

// Estimate is what the steps without a result would cost.
type Estimate struct {
	// Calls is the least number of calls. MostCalls is reached if the model uses every turn that it has.
	Calls     int `json:"calls"`
	MostCalls int `json:"most_calls"`
	// Tokens are those sent in the first call of each step. They are estimated from bytes.
	Tokens int `json:"tokens"`
}

// Estimate returns what is left to pay for.
func (r *Run) Estimate() Estimate {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.estimate()
}

func (r *Run) estimate() (sum Estimate) {
	for _, t := range r.tasks {
		for _, step := range t.withNext() {
			if step.result == nil {
				cost := step.cost()
				sum.Calls += cost.Calls
				sum.MostCalls += cost.MostCalls
				sum.Tokens += cost.Tokens
			}
		}
	}
	return sum
}
