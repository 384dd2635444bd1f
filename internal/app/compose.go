package app

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"skillbench/internal/base/tokens"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// Composition is a plan with the exact text of each stage.
type Composition struct {
	Plan     *sip.Plan
	Requests []preview.Request
	Notes
}

// Composer dry-runs what users type. It keeps the index that sentences need
// for as long as the snapshot stays. The zero value is ready.
type Composer struct {
	mutex    sync.Mutex
	snapshot *layers.Snapshot
	reader   *sip.Reader
}

// Plan plans an expression or a sentence.
func (c *Composer) Plan(s *layers.Snapshot, text string) (*sip.Plan, error) {
	if sip.IsExpression(text) {
		return sip.Compose(text, s)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.snapshot != s {
		c.snapshot, c.reader = s, sip.NewReader(s, query.Invocable(s))
	}
	return c.reader.Compose(text)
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
	return &Composition{plan, requests, notesOn(s, plan)}, nil
}

// Failure returns an error of Compose as a finding.
func Failure(text string, err error) model.Diagnostic {
	if failure, ok := errors.AsType[*sip.Error](err); ok {
		return failure.Diagnostic(text)
	}
	return model.Diagnostic{Severity: model.Error, Rule: "file-unreadable", Message: err.Error()}
}

// Block is a part of a request, labelled for people.
type Block struct {
	preview.Part
	// Role is "system", "user" or "tool".
	Role   string `json:"role"`
	Label  string `json:"label"`
	Tokens int    `json:"tokens"`
}

// Name returns the skill that the block holds, or else its kind.
func (b Block) Name() string {
	if b.Skill != "" {
		return b.Skill
	}
	return string(b.Kind)
}

// Blocks labels the parts of a request. Tokens are left to CountTokens, which is slower.
func Blocks(s *layers.Snapshot, r preview.Request) []Block {
	var blocks []Block
	for i, part := range r.System {
		blocks = append(blocks, Block{Part: part, Role: "system", Label: fmt.Sprintf("system %d · %s", i+1, origin(s, part))})
	}
	for _, part := range r.User {
		blocks = append(blocks, Block{Part: part, Role: "user", Label: "user · " + origin(s, part)})
	}
	for _, tool := range r.Tools {
		blocks = append(blocks, Block{Part: tool.Part(), Role: "tool", Label: "tool definition · " + tool.Name})
	}
	for _, part := range r.Taken {
		blocks = append(blocks, Block{Part: part, Role: "tool", Label: "tool result, if handed off · " + origin(s, part)})
	}
	return blocks
}

func origin(s *layers.Snapshot, part preview.Part) string {
	if part.Skill == "" {
		return string(part.Kind) + " · " + strings.Replace(string(part.Text[0].Origin), string(preview.FromUser), "yours", 1)
	}
	layer := layers.Bundled
	if entry := s.Entry(part.Skill); entry != nil {
		layer = entry.Layer
	}
	if part.Kind == preview.AdviserPart || part.Kind == preview.KnowledgePart {
		return fmt.Sprintf("%s %s · %s", part.Kind, part.Skill, layer)
	}
	return fmt.Sprintf("%s · %s", part.Skill, layer)
}

// CountTokens fills in each block's Tokens, and returns their sum.
func CountTokens(blocks []Block) (total int) {
	for i := range blocks {
		blocks[i].Tokens = tokens.Count(blocks[i].Text.String())
		total += blocks[i].Tokens
	}
	return total
}

// Subject names what a decision is about, such as "density (files)".
func Subject(d sip.Decision) string {
	if d.Scope == "" {
		return string(d.Domain)
	}
	return fmt.Sprintf("%s (%s)", d.Domain, d.Scope)
}

// Outcome says in a few words who won a decision and who defers.
func Outcome(d sip.Decision) string {
	deferred := strings.Join(d.Deferred, ", ")
	switch {
	case d.Kind == sip.Safety:
		return "always wins"
	case d.Kind == sip.Yields:
		return deferred + " yields to " + d.Winner
	case d.Kind == sip.Advises:
		return deferred + " advises " + d.Winner
	case d.Kind == sip.AppliesLast:
		return d.Winner + " applies last"
	case d.Kind == sip.LastWord && deferred != "":
		return d.Winner + ", last word over " + deferred
	case len(d.Deferred) == 1:
		return d.Winner + "; " + deferred + " defers"
	case len(d.Deferred) > 1:
		return d.Winner + "; " + deferred + " defer"
	}
	return d.Winner
}

// StageTitle names a decision's stage.
func StageTitle(stage int) string {
	if stage == 0 {
		return "Final output"
	}
	return fmt.Sprintf("Stage %d", stage)
}

// Report is a composition as JSON.
type Report struct {
	Error       string             `json:"error,omitempty"`
	Expression  string             `json:"expression"`
	Stages      []StageReport      `json:"stages"`
	Decisions   []sip.Decision     `json:"decisions"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	Tokenizer   string             `json:"tokenizer,omitempty"`
	// Sentence is what was typed, if that was not an expression.
	Sentence string        `json:"sentence,omitempty"`
	Mentions []sip.Mention `json:"mentions"`
	// Candidates are skills that may have been meant, after a failure.
	Candidates []string `json:"candidates"`
	Notes
}

// StageReport is one stage of a Report.
type StageReport struct {
	Skills []MemberReport `json:"skills"`
	System []string       `json:"system"`
	User   string         `json:"user"`
	Tools  []preview.Tool `json:"tools"`
	Tokens int            `json:"tokens"`
	Parts  []Block        `json:"parts"`
	// SystemMessage is System as Ollama and OpenAI-compatible servers get it.
	SystemMessage string `json:"system_message"`
}

// MemberReport is one skill of a StageReport.
type MemberReport struct {
	Name     string        `json:"name"`
	Args     string        `json:"args"`
	Domain   model.Domain  `json:"domain"`
	Role     sip.Role      `json:"role"`
	Explicit bool          `json:"explicit"`
	Typed    string        `json:"typed"`
	FoundBy  model.FoundBy `json:"found_by"`
	Copy
}

// Report counts tokens and gathers all that the composition shows.
func (c *Composition) Report(s *layers.Snapshot) Report {
	report := Report{Expression: c.Plan.Expression.String(), Decisions: c.Plan.Decisions, Diagnostics: c.Plan.Diagnostics,
		Tokenizer: tokens.Tokenizer, Mentions: c.Plan.Mentions, Notes: c.Notes}
	if c.Plan.IsSentence() {
		report.Sentence = c.Plan.Text
	}
	for i, stage := range c.Plan.Stages {
		request := c.Requests[i]
		r := StageReport{System: request.SystemBlocks(), User: request.UserMessage(), Tools: request.Tools, Parts: Blocks(s, request)}
		r.SystemMessage = request.SystemMessage()
		r.Tokens = CountTokens(r.Parts)
		for _, m := range stage.Members {
			r.Skills = append(r.Skills, MemberReport{m.Skill.Name, m.Call.Args, m.Skill.SIP.Domain, m.Role, m.Call.Explicit, m.Call.Name, m.FoundBy,
				copyOf(s.Entry(m.Skill.Name).Copy)})
		}
		report.Stages = append(report.Stages, r)
	}
	return report
}

// FailedReport is the Report of a composition that could not be planned.
func FailedReport(text string, err error) Report {
	report := Report{Error: err.Error(), Expression: text, Diagnostics: []model.Diagnostic{Failure(text, err)}}
	if failure, ok := errors.AsType[*sip.Error](err); ok {
		report.Candidates = failure.Candidates
	}
	return report
}
