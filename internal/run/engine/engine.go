// Package engine runs compositions. Prepare checks the decoded specs of their skills and touches nothing.
// Execute then does the work through Effects, or as a dry run says what it would do.
package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"skillbench/internal/format/runspec"
	"skillbench/internal/format/template"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/llm"
	"skillbench/internal/run/settings"
	"skillbench/model"
)

// Limits of a run.
const (
	DefaultMaxTokens = llm.DefaultMaxTokens
	DefaultTimeout   = ask.DefaultTimeout
	commandTimeout   = time.Minute
	maxToolRounds    = 16
	maxParallel      = 4
)

// Order is what a user asks to have run.
type Order struct {
	// Text is an expression or a sentence, and Input what its first stage works on.
	Text, Input string
	Inputs      map[string]string
	// Runtime and Model come before the skills' and the settings' own.
	Runtime, Model string
	// Trust names the ceiling, if it is not that of the settings.
	Trust string
	// Consent holds needs above the ceiling that the user has seen and allowed.
	Consent    []Need
	MaxTokens  int
	Timeout    time.Duration
	NoProtocol bool
	DryRun     bool
	// Trigger says what started the run, and Data has further values for its templates.
	Trigger string
	Data    template.Scope
	// Archetype is the role that the record names.
	Archetype string
	// Admit, if set, returns the version to run of each skill that would take part, or refuses it.
	Admit func(skill *model.Skill) (*model.Skill, error)
	// Wording, if set, gives a front's own words for an error whose remedy is one of the fields above.
	// It gets the error unwrapped, and returns "" to keep the error's text.
	Wording func(error) string
	// Effects, if set, take the place of Real. A dry run does not use them.
	Effects Effects
}

// Run is an order that has passed every check, with the text of its skills pinned.
type Run struct {
	ID string

	order    Order
	effects  Effects
	getenv   func(string) string
	settings settings.Settings
	keys     ask.Keys
	top      *flow
	needs    []Need
	warnings []string
	// obstacles are those of the warnings for which a real run would be refused.
	obstacles []string
	accepted  bool

	mutex  sync.Mutex
	listen func(Event)
	result Result
}

// Execute does the run, once. Listen, which may be nil, is called by one goroutine at a time.
func (r *Run) Execute(ctx context.Context, listen func(Event)) Result {
	began := time.Now()
	r.listen = listen
	r.result = Pending(r.ID, r.top.plan.Expression.String(), Running)
	r.result.DryRun = r.order.DryRun
	r.result.Sandbox = r.needs
	r.result.Obstacles = r.obstacles
	for _, warning := range r.warnings {
		r.emit(Event{Kind: Warned, Text: warning})
	}
	var output string
	err := r.Accept()
	if err == nil {
		output, err = r.runFlow(ctx, r.top, r.order.Input, r.order.Inputs)
	}
	r.result.Outcome = r.outcome(ctx, began, output, err)
	r.result.Usage, r.result.Cost = totalOf(r.result.Stages)
	if err := r.recordEnd(); err != nil {
		r.emit(Event{Kind: Warned, Text: err.Error()})
	}
	return r.result
}

func (r *Run) outcome(ctx context.Context, began time.Time, output string, err error) Outcome {
	o := Outcome{Status: Succeeded, Output: r.keys.Hide(output), Milliseconds: time.Since(began).Milliseconds()}
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		o.Status = Cancelled
	} else if err != nil {
		o.Status, o.Error = Failed, r.keys.Hide(err.Error())
	}
	return o
}

func (r *Run) emit(e Event) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.emitLocked(e)
}

func (r *Run) emitLocked(e Event) {
	e.Text, e.Body = r.keys.Hide(e.Text), r.keys.Hide(e.Body)
	if e.Kind != Streamed && e.Result == nil && (e.Kind != Sent || r.order.DryRun) {
		r.result.Events = append(r.result.Events, e)
	}
	if r.listen != nil {
		r.listen(e)
	}
}

// limit returns a context that ends after the order's time-out, else the skill's, else the usual one.
func (r *Run) limit(ctx context.Context, declared runspec.Timeout, usual time.Duration) (context.Context, func()) {
	limit := cmp.Or(r.order.Timeout, min(declared.Duration, DefaultTimeout), usual)
	return context.WithTimeoutCause(ctx, limit, r.worded(ask.TimeoutError{After: limit}))
}

// Writes reports whether any of the run's skills may change the workspace.
func (r *Run) Writes() bool {
	return slices.ContainsFunc(r.needs, func(n Need) bool { return n.Writes })
}
