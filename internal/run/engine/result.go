package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"skillbench/internal/run/llm"
	"skillbench/internal/run/settings"
)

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
	// Stage counts Result.Stages from 1, and is 0 for the run as a whole.
	Stage int    `json:"stage"`
	Text  string `json:"text"`
	// Body is that of a request.
	Body string `json:"body,omitempty"`
	// Note tells people how the request's body was made from what compose shows.
	Note string `json:"note,omitempty"`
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
	// Obstacles are what would stop a dry run if it were a real one.
	Obstacles []string `json:"obstacles"`
}

// Pending returns the Result of a run that has done nothing.
func Pending(id, expression string, status Status) Result {
	return Result{ID: id, Expression: expression, Outcome: Outcome{Status: status}}
}

// What cached input costs, as a share of the price of input, unless the settings say otherwise.
const (
	cacheReadShare  = 0.1
	cacheWriteShare = 1.25
)

// costOf returns US dollars.
func costOf(usage llm.Usage, cached llm.Cached, price settings.Price) float64 {
	readPrice := cmp.Or(price.CacheRead, new(price.Input*cacheReadShare))
	writePrice := cmp.Or(price.CacheWrite, new(price.Input*cacheWriteShare))
	total := float64(max(0, usage.In-cached.Read-cached.Written)) * price.Input
	total += float64(cached.Read) * *readPrice
	total += float64(cached.Written) * *writePrice
	total += float64(usage.Out) * price.Output
	return total / 1e6
}

// totalOf adds up the stages. The cost is nil unless every model that was used has a price.
func totalOf(stages []StageResult) (usage llm.Usage, cost *float64) {
	sum, allPriced := 0.0, true
	for _, stage := range stages {
		usage = usage.Plus(stage.Usage)
		if stage.Cost != nil {
			sum += *stage.Cost
			cost = &sum
		} else if stage.Model != "" {
			allPriced = false
		}
	}
	if !allPriced {
		return usage, nil
	}
	return usage, cost
}
