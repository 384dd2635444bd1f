package sip

import (
	"slices"

	"skillbench/internal/core/ruling"
	"skillbench/model"
)

// Ruling is the user's decision between two lines. It is an explicit instruction, and so falls under rule 2.
type Ruling = ruling.Ruling

// RulingIndex is a Catalog that knows the user's rulings.
type RulingIndex interface {
	// RulingsAmong returns those that are in force among some skills, or between one of them and an instruction file.
	RulingsAmong(skills []*model.Skill) []Ruling
}

// RulingsIn returns the rulings that a stage is told of: those that decide something about one of its skills.
// The other skill may be in another stage, since a later stage must not undo what the user has ruled.
func (p *Plan) RulingsIn(number int) []Ruling {
	members := names(p.Stages[number-1].Members)
	return only(p.Rulings, func(r Ruling) bool {
		isHere := slices.ContainsFunc(r.Skills(), func(name string) bool { return slices.Contains(members, name) })
		return isHere && r.Verdict != ruling.NoConflict
	})
}

// addUsersWord adds the decisions that need no domain: the marks and the rulings.
func (p *Plan) addUsersWord(catalog Catalog) {
	if index, hasRulings := catalog.(RulingIndex); hasRulings {
		var skills []*model.Skill
		for _, stage := range p.Stages {
			for _, m := range stage.Members {
				skills = append(skills, m.Skill)
			}
		}
		p.Rulings = index.RulingsAmong(skills)
	}
	for i, stage := range p.Stages {
		p.Decisions = append(p.Decisions, prevailing(i+1, stage)...)
		for _, r := range p.RulingsIn(i + 1) {
			p.Decisions = append(p.Decisions, decisionOf(i+1, r))
		}
	}
	slices.SortStableFunc(p.Decisions, func(a, b Decision) int { return a.Stage - b.Stage })
}

// prevailing has each skill that is marked ! win against those that are not. Between two marks, nothing is decided.
func prevailing(number int, stage Stage) (decisions []Decision) {
	active := stage.InRole(Active)
	unmarked := names(only(active, func(m Member) bool { return !m.Call.Explicit }))
	for _, m := range active {
		if m.Call.Explicit && len(unmarked) > 0 {
			decisions = append(decisions, Decision{
				Stage:    number,
				Kind:     Prevails,
				Domain:   "tensions",
				Winner:   m.Skill.Name,
				Deferred: unmarked,
				Rule:     ExplicitRule,
				Reason:   "you marked the skill with ! to win every tension of its stage",
			})
		}
	}
	return decisions
}

func decisionOf(number int, r Ruling) Decision {
	d := Decision{
		Stage:    number,
		Kind:     Ruled,
		Domain:   "ruling",
		Deferred: r.Skills(),
		Rule:     ExplicitRule,
		Ruling:   r.ID,
		Reason:   "you ruled that " + r.Summary(),
	}
	if r.Verdict == ruling.Instead {
		d.Reason = "you said what to do " + r.Summary()
		return d
	}
	d.Winner, d.Deferred = r.Lines[0].Skill, []string{r.Lines[1].Skill}
	return d
}
