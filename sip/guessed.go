package sip

import (
	"reflect"
	"slices"

	"skillbench/internal/format/guess"
	"skillbench/model"
)

// GuessedDecisions returns the decisions that would be new or different if each skill without a domain declared the
// one that its description suggests. They are advice: nothing else in the plan depends on them.
func (p *Plan) GuessedDecisions() []Decision {
	var decisions []Decision
	for i, stage := range p.Stages {
		decisions = append(decisions, decideOnGuesses(i+1, stage)...)
	}
	if len(p.Stages) > 1 {
		decisions = append(decisions, lastWords(decisions)...)
	}
	return slices.DeleteFunc(decisions, func(guessed Decision) bool {
		return slices.ContainsFunc(p.Decisions, func(d Decision) bool { return reflect.DeepEqual(d, guessed) })
	})
}

func decideOnGuesses(number int, declared Stage) []Decision {
	stage := Stage{Members: slices.Clone(declared.Members)}
	for i, m := range stage.Members {
		stage.Members[i].Skill = withGuess(m.Skill)
		if !m.Call.Advisory {
			stage.Members[i].Role = Active // The rules decide anew which skills only advise.
		}
	}
	dropRivalMarks(stage)
	decisions, _ := decide(number, &stage) // Only two marks in one domain can make a decision fail.
	return decisions
}

// dropRivalMarks takes the ! from skills that a guess has put into one domain, so that they contest it.
func dropRivalMarks(stage Stage) {
	marked := only(stage.InRole(Active), func(m Member) bool { return m.Call.Explicit })
	for i, m := range stage.Members {
		if rivals := only(marked, func(other Member) bool { return other.domain() == m.domain() }); len(rivals) > 1 {
			stage.Members[i].Call.Explicit = false
		}
	}
}

// withGuess returns the skill as it would be with its guessed domain, if it has one.
func withGuess(skill *model.Skill) *model.Skill { return guess.Of(skill).Applied(skill) }
