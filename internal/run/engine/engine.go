// Package engine runs compositions. Prepare checks everything and touches
// nothing; Execute then does the work, or as a dry run says what it would do.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"skillbench/internal/format/template"
	"skillbench/internal/format/toolset"
	"skillbench/internal/run/llm"
	"skillbench/internal/run/sandbox"
	"skillbench/internal/run/settings"
	"skillbench/model"
)

// Limits of a run.
const (
	DefaultMaxTokens = llm.DefaultMaxTokens
	DefaultTimeout   = 10 * time.Minute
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
	// OnScreen words advice for the Run tab, which has keys in place of flags.
	OnScreen bool
	// Trigger says what started the run, and Data has further values for its templates.
	Trigger string
	Data    template.Scope
	// Archetype is the role that the record names.
	Archetype string
	// Admit, if set, returns the version to run of each skill that would take part, or refuses it.
	Admit func(skill *model.Skill) (*model.Skill, error)
}

// Need is what one skill asks of the sandbox.
type Need struct {
	Skill string `json:"skill"`
	sandbox.Policy
}

func (n Need) String() string { return n.Skill + " asks for " + n.Policy.String() }

// TrustError refuses skills that ask for more than the ceiling.
type TrustError struct {
	Ceiling sandbox.Level
	Needs   []Need
}

func (e *TrustError) Error() string {
	return fmt.Sprintf("refused: %s; read it with --dry-run, then allow it with --trust %s", e.cause(), e.level())
}

func (e *TrustError) cause() string {
	var lines []string
	for _, need := range e.Needs {
		lines = append(lines, need.String())
	}
	return fmt.Sprintf("%s, and your trust is %s", strings.Join(lines, "; "), e.Ceiling)
}

// level returns the least trust that would do.
func (e *TrustError) level() sandbox.Level {
	return slices.MaxFunc(e.Needs, func(a, b Need) int { return cmp.Compare(a.Level, b.Level) }).Level
}

// Run is an order that has passed every check, with the text of its skills pinned.
type Run struct {
	ID string

	order    Order
	getenv   func(string) string
	settings settings.Settings
	secrets  secrets
	top      *flow
	needs    []Need
	warnings []string
	// obstacles are those of the warnings for which a real run would be refused.
	obstacles []string
	accepted  bool
	// clients are by runtime. The stages share them, so that what one learns of a model serves the next.
	clients map[string]*llm.Client
	// catalog is made when the preparation first looks for a tool.
	catalog *toolset.Catalog

	mutex  sync.Mutex
	listen func(Event)
	result Result
}

// Execute does the run, once. Listen, which may be nil, is called by one goroutine at a time.
func (r *Run) Execute(ctx context.Context, listen func(Event)) Result {
	began := time.Now()
	r.listen = listen
	r.result = Pending(r.ID, r.top.plan.Expression.String(), Running)
	r.result.DryRun, r.result.Sandbox, r.result.Obstacles = r.order.DryRun, r.needs, r.obstacles
	for _, warning := range r.warnings {
		r.emit(Event{Kind: Warned, Text: warning})
	}
	var output string
	err := r.Accept()
	if err == nil {
		output, err = r.top.run(ctx, r, r.order.Input, r.order.Inputs)
	}
	r.result.Outcome = r.outcome(ctx, began, output, err)
	cost, priced := 0.0, true
	for _, stage := range r.result.Stages {
		r.result.Usage = r.result.Plus(stage.Usage)
		if stage.Cost != nil {
			cost, r.result.Cost = cost+*stage.Cost, &cost
		}
		priced = priced && (stage.Cost != nil || stage.Model == "")
	}
	if !priced {
		r.result.Cost = nil
	}
	if err := r.recordEnd(); err != nil {
		r.emit(Event{Kind: Warned, Text: err.Error()})
	}
	return r.result
}

func (r *Run) outcome(ctx context.Context, began time.Time, output string, err error) Outcome {
	o := Outcome{Status: Succeeded, Output: r.secrets.hide(output), Milliseconds: time.Since(began).Milliseconds()}
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		o.Status = Cancelled
	} else if err != nil {
		o.Status, o.Error = Failed, r.secrets.hide(err.Error())
	}
	return o
}

func (r *Run) emit(e Event) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.emitLocked(e)
}

func (r *Run) emitLocked(e Event) {
	e.Text, e.Body = r.secrets.hide(e.Text), r.secrets.hide(e.Body)
	if e.Kind != Streamed && e.Result == nil && (e.Kind != Sent || r.order.DryRun) {
		r.result.Events = append(r.result.Events, e)
	}
	if r.listen != nil {
		r.listen(e)
	}
}

// Writes reports whether any of the run's skills may change the workspace.
func (r *Run) Writes() bool {
	return slices.ContainsFunc(r.needs, func(n Need) bool { return n.Writes })
}
