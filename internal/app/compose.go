package app

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"skillbench/internal/check/rank"
	"skillbench/internal/check/tension"
	"skillbench/internal/format/calls"
	"skillbench/internal/format/query"
	"skillbench/internal/format/runspec"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// Compose dry-runs a name, an expression or a sentence once, and checks the options against the plan.
// If the text cannot be planned, the report says so too, in its Error.
func Compose(s *layers.Snapshot, text string, options preview.Options) (ComposeReport, error) {
	text = query.AsExpression(s, text)
	composition, err := new(Composer).Compose(s, text, options)
	if err != nil {
		return failedReport(text, err), planError(text, err)
	}
	inputs := runspec.InputsOf(runspec.SkillsOf(composition.Plan)...)
	missing, err := checkInputs(inputs, options.Inputs, false)
	if err != nil {
		return ComposeReport{}, err
	}
	for _, name := range options.Handoffs {
		handsOff := func(link LinkNote) bool { return link.Kind == sip.Handoff && link.Skill == name }
		if !slices.ContainsFunc(composition.Links, handsOff) {
			return ComposeReport{}, fmt.Errorf("no skill of this composition hands off to %s", name)
		}
	}
	report := composition.Report(s)
	report.Diagnostics = slices.Concat(report.Diagnostics, missing)
	return report, nil
}

// Composition is a plan with the exact text of each stage.
type Composition struct {
	Plan     *sip.Plan
	Requests []preview.Request
	// OrdersRead counts, by skill, the orders among which tensions were looked for.
	OrdersRead OrdersRead
	Notes
}

// Composer dry-runs what users type. It keeps the indexes that sentences and suggestions need
// for as long as the snapshot stays. The zero value is ready.
type Composer struct {
	mutex    sync.Mutex
	snapshot *layers.Snapshot
	reader   *sip.Reader
	ranker   *rank.Index
	calls    callIndex
	orders   map[*model.Skill][]tension.Order
}

// follow drops the indexes of an earlier snapshot. The caller holds the mutex.
func (c *Composer) follow(s *layers.Snapshot) {
	if c.snapshot != s {
		c.snapshot, c.reader, c.ranker = s, nil, nil
		c.orders = map[*model.Skill][]tension.Order{}
		c.calls = callIndex{resolver: calls.NewResolver(s), uses: map[*model.Skill][]calls.Reference{}}
	}
}

// references returns the places at which a plan's skills call others.
func (c *Composer) references(s *layers.Snapshot, plan *sip.Plan) []calls.Reference {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.follow(s)
	return c.calls.usesOf(runspec.SkillsOf(plan))
}

// Plan plans an expression or a sentence.
func (c *Composer) Plan(s *layers.Snapshot, text string) (*sip.Plan, error) {
	if sip.IsExpression(text) {
		return sip.Compose(text, s)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.follow(s)
	if c.reader == nil {
		c.reader = sip.NewReader(s, query.Invocable(s))
	}
	plan, err := c.reader.Compose(text)
	return plan, c.withRankedCandidates(err, text)
}

// Compose plans, and builds each stage's text.
func (c *Composer) Compose(s *layers.Snapshot, text string, options preview.Options) (*Composition, error) {
	plan, err := c.Plan(s, text)
	if err != nil {
		return nil, err
	}
	options.ToolBindings = s.Manifest().Setting("tools")
	requests, err := preview.Requests(plan, options)
	if err != nil {
		return nil, err
	}
	notes := notesOn(s, plan, c.references(s, plan))
	var read OrdersRead
	notes.Tensions, read = c.tensions(s, plan)
	return &Composition{Plan: plan, Requests: requests, OrdersRead: read, Notes: notes}, nil
}

// Failure returns an error of Compose as a finding.
func Failure(text string, err error) model.Diagnostic {
	if failure, ok := errors.AsType[*sip.Error](err); ok {
		return failure.Diagnostic(text)
	}
	return unreadable("", err)
}
