package sip

import (
	"slices"
	"strings"

	"skillbench/model"
)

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
