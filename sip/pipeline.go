package sip

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/model"
)

// PipelineOffer is the pipeline that the protocol's section 6 prescribes where a process is layered with a density
// for files: the process writes its file, and the density then shortens it. The plan itself stays as it was typed.
type PipelineOffer struct {
	// Stage counts from 1, and is the one that Expression divides.
	Stage      int    `json:"stage"`
	Process    string `json:"process"`
	Density    string `json:"density"`
	Expression string `json:"expression"`
}

// Reason says why the pipeline is offered.
func (o PipelineOffer) Reason() string {
	const format = "The protocol's §6 prescribes a pipeline here: %s writes the file first, and %s then shortens it."
	return fmt.Sprintf(format, o.Process, o.Density)
}

// PipelineOffers returns an offer for each stage that should be two.
func (p *Plan) PipelineOffers() (offers []PipelineOffer) {
	for _, last := range p.Decisions {
		ownsProcess := func(d Decision) bool {
			return d.Stage == last.Stage && d.Kind == Owns && d.Domain == model.Process
		}
		process := slices.IndexFunc(p.Decisions, ownsProcess)
		if last.Kind == AppliesLast && last.Domain == model.Density && process >= 0 {
			offers = append(offers, PipelineOffer{
				Stage:      last.Stage,
				Process:    p.Decisions[process].Winner,
				Density:    last.Winner,
				Expression: p.withDensityAfter(last.Stage).String(),
			})
		}
	}
	return offers
}

// withDensityAfter moves a stage's density skills for files into a new stage that follows it.
func (p *Plan) withDensityAfter(number int) Expression {
	var first, second []Call
	for i, call := range p.Expression[number-1] {
		m := p.Stages[number-1].Members[i]
		if m.Role == Active && m.domain() == model.Density && m.Skill.SIP.Scope == filesScope {
			second = append(second, call)
		} else {
			first = append(first, call)
		}
	}
	return slices.Concat(p.Expression[:number-1], Expression{first, second}, p.Expression[number:])
}

// Verdict says how two skills fare when they are layered.
type Verdict string

// The verdicts.
const (
	// Clean skills own different domains, and neither has to give way.
	Clean Verdict = "clean"
	// Decided skills overlap, and a rule settles it.
	Decided Verdict = "decided"
	// Contested skills claim the same thing, and only their order settles it.
	Contested   Verdict = "contested"
	CannotLayer Verdict = "cannot-layer"
	// Undeclared means that one has no domain, so nothing can be checked.
	Undeclared Verdict = "undeclared"
)

// String returns the verdict in words for people.
func (v Verdict) String() string { return strings.ReplaceAll(string(v), "-", " ") }

// Verdicts returns every verdict.
func Verdicts() []Verdict { return []Verdict{Clean, Decided, Contested, CannotLayer, Undeclared} }

// Pair judges "/a + /b" for two different skills, by the rules that a plan uses.
func Pair(a, b *model.Skill) Verdict {
	switch {
	case !a.SIP.Composable || !b.SIP.Composable:
		return CannotLayer
	case a.SIP.Domain == "" || b.SIP.Domain == "":
		return Undeclared
	}
	stage := Stage{Members: []Member{{Skill: a, Role: Active}, {Skill: b, Role: Active}}}
	decisions, _ := decide(1, &stage) // Only the mark ! can make a decision fail.
	settlesOverlap := func(d Decision) bool {
		return d.Kind == Yields || d.Kind == Advises || d.Rule == SpecificityRule
	}
	switch {
	case slices.ContainsFunc(decisions, func(d Decision) bool { return d.Contested }):
		return Contested
	case slices.ContainsFunc(decisions, settlesOverlap):
		return Decided
	}
	return Clean
}
