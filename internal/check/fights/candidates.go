package fights

import (
	"context"
	"fmt"
	"slices"

	"skillbench/internal/base/work"
	"skillbench/internal/check/calls"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// Cause is the reason for which two texts are likely to be active together.
type Cause string

// The causes.
const (
	Calls        Cause = "calls"
	HandsOff     Cause = "handoff"
	Consults     Cause = "consults"
	SameRequests Cause = "same-requests"
	Instructions Cause = "instructions"
)

// MostCalled is the number of other skills that are taken from the calls of one skill, in the order of its text.
const MostCalled = 32

// candidate is two texts that are likely to be active together.
type candidate struct {
	first, second *model.Skill
	cause         Cause
	why           string
}

// ownSkills returns the winning skills that are not bundled. A bundled skill takes part only if one of these calls it.
func ownSkills(s *layers.Snapshot) []*model.Skill {
	return slices.DeleteFunc(query.Invocable(s), (*model.Skill).Bundled)
}

// candidatesIn returns each pair of skills that meet, once, and counts the calls that are beyond MostCalled.
func candidatesIn(ctx context.Context, s *layers.Snapshot) (candidates []candidate, leftOut int) {
	winners := map[string]*model.Skill{}
	for _, skill := range query.Invocable(s) {
		winners[skill.Path] = skill
	}
	skills, resolver := ownSkills(s), calls.NewResolver(s)
	called := make([][]candidate, len(skills))
	work.Each(len(skills), func(_ *struct{}, i int) {
		if ctx.Err() == nil {
			called[i] = append(linksOf(skills[i], s), callsOf(skills[i], resolver)...)
		}
	})
	met := map[[2]string]bool{}
	isNew := func(c *candidate) bool {
		a, b := c.first.Path, c.second.Path
		pair := [2]string{min(a, b), max(a, b)}
		if a == b || winners[b] == nil || met[pair] {
			return false
		}
		met[pair], c.second = true, winners[b]
		return true
	}
	for _, own := range called {
		taken := 0
		for _, c := range own {
			switch {
			case !isNew(&c):
			case taken == MostCalled:
				leftOut++
			default:
				candidates = append(candidates, c)
				taken++
			}
		}
	}
	for _, pair := range lint.CompetitorsIn(s) {
		c := candidate{first: pair.Earlier, second: pair.Later, cause: SameRequests, why: "their descriptions are alike"}
		if len(pair.Phrases) > 0 {
			c.why = fmt.Sprintf("both descriptions claim “%s”", pair.Phrases[0])
		}
		if isNew(&c) {
			candidates = append(candidates, c)
		}
	}
	return candidates, leftOut
}

// callsOf returns the calls in a skill's own file. A list of related skills, or a name in passing, loads nothing.
func callsOf(skill *model.Skill, resolver *calls.Resolver) []candidate {
	contents, _ := skill.Contents() // Lint reports a file that cannot be read.
	var found []candidate
	for _, call := range resolver.In(skill, calls.File{Path: skill.Path, Text: contents.Text}) {
		isInPassing := call.Form == calls.Mention && call.Certainty == calls.Possible
		if call.To != nil && call.Form != calls.Listed && !isInPassing {
			why := fmt.Sprintf("%s calls %s on line %d", skill.Name, call.To.Name, call.Line)
			found = append(found, candidate{first: skill, second: call.To, cause: Calls, why: why})
		}
	}
	return found
}

// linksOf returns the handoffs and consultations of a skill, as a plan resolves them.
func linksOf(skill *model.Skill, s *layers.Snapshot) []candidate {
	if len(skill.Handoffs())+len(skill.Consults()) == 0 {
		return nil
	}
	plan, err := sip.Compose(sip.Expression{{{Name: skill.Name}}}.String(), lint.LinkCatalog(s))
	if err != nil {
		return nil
	}
	var found []candidate
	for _, link := range plan.Links {
		if link.Target == nil {
			continue
		}
		cause, verb := HandsOff, " hands off to "
		if link.Kind == sip.Consults {
			cause, verb = Consults, " consults "
		}
		why := skill.Name + verb + link.Target.Name
		found = append(found, candidate{first: skill, second: link.Target, cause: cause, why: why})
	}
	return found
}
