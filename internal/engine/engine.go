// Package engine runs compositions. Prepare checks everything and touches
// nothing; Execute then does the work, or as a dry run says what it would do.
package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"skillbench/internal/llm"
	"skillbench/internal/sandbox"
	"skillbench/internal/settings"
	"skillbench/internal/template"
	"skillbench/model"
)

// Limits of a run.
const (
	DefaultMaxTokens = 4096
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
	var lines []string
	level := e.Ceiling
	for _, need := range e.Needs {
		lines, level = append(lines, need.String()), max(level, need.Level)
	}
	return fmt.Sprintf("refused: %s, and your trust is %s; read it with --dry-run, then allow it with --trust %s", strings.Join(lines, "; "), e.Ceiling, level)
}

// EventKind says what an Event is.
type EventKind string

// The kinds of event.
const (
	Started  EventKind = "started"
	Sent     EventKind = "request"
	Streamed EventKind = "text"
	Acted    EventKind = "action"
	Warned   EventKind = "warning"
	Posted   EventKind = "outbox"
	Wrote    EventKind = "wrote"
	Finished EventKind = "finished"
)

// Event is something that happened in a stage, or in a dry run would happen.
type Event struct {
	Kind EventKind `json:"kind"`
	// Stage is an index into Result.Stages.
	Stage int    `json:"stage"`
	Text  string `json:"text"`
	// Body is that of a request.
	Body string `json:"body,omitempty"`
	// Result is set for Started and Finished, and Entry for Posted.
	Result *StageResult `json:"-"`
	Entry  *Entry       `json:"-"`
}

// IndentedBody returns Body for people to read: indented if it is JSON.
func (e Event) IndentedBody() string {
	var body bytes.Buffer
	if json.Indent(&body, []byte(e.Body), "", "  ") != nil {
		return e.Body
	}
	return body.String()
}

// Status is how far a run or a stage has come.
type Status string

// The statuses.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Outcome is how a run or a stage ended, and what it had produced by then.
type Outcome struct {
	Status Status `json:"status"`
	Output string `json:"output"`
	Error  string `json:"error,omitempty"`
	llm.Usage
	Milliseconds int64 `json:"latency_ms"`
	// Cost is in US dollars. It is nil unless the settings price every model that was used.
	Cost *float64 `json:"cost_usd_estimate,omitempty"`
}

// StageResult is one stage of a run, or of a composition that it nests.
type StageResult struct {
	Skills  []string `json:"skills"`
	Depth   int      `json:"depth"`
	Runtime string   `json:"runtime,omitempty"`
	Model   string   `json:"model,omitempty"`
	Outcome
}

// Title names the stage.
func (s StageResult) Title() string { return strings.Join(s.Skills, " + ") }

// Summary says in a line how it went.
func (o Outcome) Summary() string {
	text := fmt.Sprintf("%s in %v", o.Status, time.Duration(o.Milliseconds)*time.Millisecond)
	if o.Usage != (llm.Usage{}) {
		text += fmt.Sprintf(", %d tokens in, %d out", o.In, o.Out)
	}
	if o.Cost != nil {
		text += fmt.Sprintf(", $%.4f", *o.Cost)
	}
	return text
}

// Result is a whole run.
type Result struct {
	ID         string `json:"id"`
	Expression string `json:"expression"`
	DryRun     bool   `json:"dry_run"`
	Outcome
	Stages []StageResult `json:"stages"`
	// Events leaves out the streamed text, and unless it is a dry run the requests.
	Events  []Event `json:"events"`
	Sandbox []Need  `json:"sandbox"`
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
	accepted bool

	mutex  sync.Mutex
	listen func(Event)
	result Result
}

// Execute does the run, once. Listen, which may be nil, is called by one goroutine at a time.
func (r *Run) Execute(ctx context.Context, listen func(Event)) Result {
	began := time.Now()
	r.listen = listen
	r.result = Pending(r.ID, r.top.plan.Expression.String(), Running)
	r.result.DryRun, r.result.Sandbox = r.order.DryRun, r.needs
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
		if r.result.Usage = r.result.Plus(stage.Usage); stage.Cost != nil {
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

// limit returns a context that ends after the order's time-out, else the skill's, else the usual one.
func (r *Run) limit(ctx context.Context, declared *model.Value, usual time.Duration) (context.Context, context.CancelFunc) {
	own, _ := duration(declared) // Prepare has checked it
	d := cmp.Or(r.order.Timeout, min(own, DefaultTimeout), usual)
	return context.WithTimeoutCause(ctx, d, fmt.Errorf("it timed out after %v; raise --timeout", d))
}

// duration reads milliseconds, or a text such as 30s.
func duration(value *model.Value) (time.Duration, error) {
	text := cmp.Or(value.String(), "0")
	if strings.Trim(text, "0123456789") == "" {
		text += "ms"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("line %d: the timeout %q is neither milliseconds nor a time such as 30s", value.Line, value.String())
	}
	return d, nil
}

// Pending returns the Result of a run that has done nothing.
func Pending(id, expression string, status Status) Result {
	return Result{ID: id, Expression: expression, Outcome: Outcome{Status: status}, Stages: []StageResult{}, Events: []Event{}, Sandbox: []Need{}}
}

// Writes reports whether any of the run's skills may change the workspace.
func (r *Run) Writes() bool {
	return slices.ContainsFunc(r.needs, func(n Need) bool { return n.Writes })
}
