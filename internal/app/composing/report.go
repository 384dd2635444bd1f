package composing

import (
	"errors"
	"fmt"

	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// ComposeReport is a composition as JSON.
type ComposeReport struct {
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
	// PipelineOffers are the pipelines that the protocol prescribes in place of a layered stage.
	PipelineOffers []sip.PipelineOffer `json:"pipeline_offers"`
	Notes
	Comparison
	Plan *sip.Plan `json:"-"`
}

// StageReport is one stage of a ComposeReport.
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
	// GuessedDomain is set only if Domain is not.
	GuessedDomain model.Domain `json:"guessed_domain"`
	inspect.Copy
}

// Report counts tokens and gathers all that the composition shows.
func (c *Composition) Report(s *layers.Snapshot) ComposeReport {
	report := ComposeReport{
		Expression:  c.Plan.Expression.String(),
		Decisions:   c.Plan.Decisions,
		Diagnostics: c.Plan.Diagnostics,
		Tokenizer:   tokens.Tokenizer,
		Mentions:    c.Plan.Mentions,
		Notes:       c.Notes,
		Plan:        c.Plan,

		PipelineOffers: c.Plan.PipelineOffers(),
		Comparison:     c.Comparison,
	}
	if c.Plan.IsSentence() {
		report.Sentence = c.Plan.Text
	}
	for i, stage := range c.Plan.Stages {
		report.Stages = append(report.Stages, stageReport(s, stage, c.Requests[i]))
	}
	return report
}

func stageReport(s *layers.Snapshot, stage sip.Stage, request preview.Request) StageReport {
	report := StageReport{
		System:        request.SystemBlocks(),
		User:          request.UserMessage(),
		Tools:         request.Tools,
		Parts:         Blocks(s, request),
		SystemMessage: request.SystemMessage(),
	}
	report.Tokens = CountTokens(report.Parts)
	for _, member := range stage.Members {
		report.Skills = append(report.Skills, MemberReport{
			Name:          member.Skill.Name,
			Args:          member.Call.Args,
			Domain:        member.Skill.SIP.Domain,
			GuessedDomain: app.GuessOf(member.Skill).Domain,
			Role:          member.Role,
			Explicit:      member.Call.Explicit,
			Typed:         member.Call.Name,
			FoundBy:       member.FoundBy,
			Copy:          inspect.CopyOf(s.Entry(member.Skill.Name).Copy),
		})
	}
	return report
}

// Unsettled returns an error if a domain is contested or a skill is broken.
func (r ComposeReport) Unsettled() error {
	if contested := r.Plan.Contested(); len(contested) > 0 {
		d := contested[0]
		return fmt.Errorf("the domain %s is contested by %s in stage %d; mark the winner with !, as in %s",
			d.Domain, words.And(d.Rivals), d.Stage, r.Plan.Settle(d, d.Winner))
	}
	if len(app.AtLeast(model.Error, r.Plan.Diagnostics)) > 0 {
		return errors.New("a skill of this composition is broken; run skillbench lint to see how to correct it")
	}
	return nil
}

// failedReport is the ComposeReport of a composition that could not be planned.
func failedReport(text string, err error) ComposeReport {
	report := ComposeReport{Error: err.Error(), Expression: text, Diagnostics: []model.Diagnostic{Failure(text, err)}}
	if failure, ok := errors.AsType[*sip.Error](err); ok {
		report.Candidates = failure.Candidates
	}
	return report
}
