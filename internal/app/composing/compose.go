// Package composing holds the use cases that put skills together: the dry run, the matrix, and the start of a run.
package composing

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/rule"
	"skillbench/internal/check/calls"
	"skillbench/internal/check/rank"
	"skillbench/internal/check/tension"
	"skillbench/internal/format/query"
	"skillbench/internal/format/runspec"
	"skillbench/internal/run/engine"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// Request is a dry run.
type Request struct {
	// Text is a name, an expression or a sentence.
	Text    string
	Options preview.Options
	// Agent is the one whose instruction files take part. If it is nil, the project's main agent is.
	Agent *survey.Profile
}

// Compose dry-runs a request once, and checks the options against the plan.
// If the text cannot be planned, the report says so too, in its Error.
func Compose(s *layers.Snapshot, request Request, names app.OptionNames) (ComposeReport, error) {
	text, options := query.AsExpression(s, request.Text), request.Options
	var composer Composer
	composition, err := composer.Compose(s, text, options)
	if err != nil {
		return failedReport(text, err), app.InText(text, err)
	}
	inputs := runspec.InputsOf(runspec.SkillsOf(composition.Plan)...)
	missing, err := inspect.CheckInputs(inputs, options.Inputs, false, names)
	if err != nil {
		return ComposeReport{}, err
	}
	for _, name := range options.Handoffs {
		handsOff := func(link LinkNote) bool { return link.Kind == sip.Handoff && link.Skill == name }
		if !slices.ContainsFunc(composition.Links, handsOff) {
			return ComposeReport{}, fmt.Errorf("no skill of this composition hands off to %s", name)
		}
	}
	composition.Comparison = composer.Compare(s, composition.Plan, request.Agent)
	report := composition.Report(s)
	report.Diagnostics = slices.Concat(report.Diagnostics, missing)
	return report, nil
}

// Composition is a plan with the exact text of each stage.
type Composition struct {
	Plan     *sip.Plan
	Requests []preview.Request
	Notes
	// Comparison is empty until the caller sets it to what Compare returns.
	Comparison
}

// Composer dry-runs what users type. It keeps the indexes that sentences and suggestions need
// for as long as the snapshot stays. The zero value is ready.
type Composer struct {
	mutex    sync.Mutex
	snapshot *layers.Snapshot
	reader   *sip.Reader
	ranker   *rank.Index
	calls    callIndex
	orders   *tension.Library
	// standing holds the instruction files of each agent that was asked for.
	standing map[*survey.Profile][]*model.Skill
}

// follow drops the indexes of an earlier snapshot. The caller holds the mutex.
func (c *Composer) follow(s *layers.Snapshot) {
	if c.snapshot != s {
		c.snapshot, c.reader, c.ranker = s, nil, nil
		c.orders, c.standing = new(tension.Library), map[*survey.Profile][]*model.Skill{}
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
	return &Composition{Plan: plan, Requests: requests, Notes: notesOn(s, plan, c.references(s, plan))}, nil
}

// Failure returns an error of Compose as a finding.
func Failure(text string, err error) model.Diagnostic {
	if failure, ok := errors.AsType[*sip.Error](err); ok {
		return failure.Diagnostic(text)
	}
	return app.Unreadable("", err)
}

// MembersOf returns the skills of all of a plan's stages.
func MembersOf(plan *sip.Plan) []*model.Skill {
	var members []*model.Skill
	for _, stage := range plan.Stages {
		for _, member := range stage.Members {
			members = append(members, member.Skill)
		}
	}
	return members
}

const mostCandidates = 5

// withRankedCandidates has the failure of a sentence that matches no skill offer the most relevant ones.
// It leaves any other error as it is. The caller holds the composer's mutex.
func (c *Composer) withRankedCandidates(err error, sentence string) error {
	failure, ok := errors.AsType[*sip.Error](err)
	// A sentence that only leaves a skill out has that skill's words, so it would rank first.
	if !ok || !rule.NoMatch.Is(failure.Rule) || failure.OnlyExcludes {
		return err
	}
	if c.ranker == nil {
		var entries []rank.Entry
		for _, skill := range query.Invocable(c.snapshot) {
			entries = append(entries, rank.Entry{Name: skill.Name, Description: skill.Description, Path: skill.Path})
		}
		c.ranker = rank.NewIndex(entries)
	}
	var calls []string
	failure.Candidates = nil
	for _, match := range c.ranker.Rank(sentence).Best(mostCandidates) {
		failure.Candidates = append(failure.Candidates, match.Name)
		calls = append(calls, sip.Call{Name: match.Name}.String())
	}
	failure.Remedy = "no description shares a word with the sentence either, so name a skill with a slash"
	if len(calls) > 0 {
		failure.Remedy = "name a skill with a slash, such as " + strings.Join(calls, ", ")
	}
	return failure
}

// PrepareRun plans an order whose text is as the user typed it. If the order is refused, the result is the record
// of that refusal.
func PrepareRun(s *layers.Snapshot, order engine.Order, getenv app.Getenv) (*engine.Run, engine.Result, error) {
	order.Text = query.AsExpression(s, order.Text)
	run, err := engine.Prepare(s, order, getenv)
	if err != nil {
		refusal := engine.Pending("", order.Text, engine.Failed)
		refusal.Error = err.Error()
		return nil, refusal, app.InText(order.Text, err)
	}
	return run, engine.Result{}, nil
}
