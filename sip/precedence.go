package sip

import (
	"fmt"
	"reflect"
	"slices"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/core/guess"
	"skillbench/model"
)

// Rule is the number of a precedence rule in the protocol's section 3.
type Rule int

// The precedence rules, strongest first.
const (
	SafetyRule Rule = iota + 1
	ExplicitRule
	OwnerRule
	RecencyRule
	SpecificityRule
)

// DecisionKind says what a Decision is about.
type DecisionKind string

// The kinds of decision.
const (
	// Safety stands above every skill, and has no winner.
	Safety DecisionKind = "safety"
	// Owns gives a domain, or one scope of it, to the winner.
	Owns DecisionKind = "owns"
	// Yields has a skill give way to the winner's domain.
	Yields DecisionKind = "yields"
	// Advises turns a skill into an adviser of the winner.
	Advises DecisionKind = "advises"
	// AppliesLast has the winner work on the finished file.
	AppliesLast DecisionKind = "applies-last"
	// LastWord says who settles a domain in the final output of a pipeline.
	LastWord DecisionKind = "last-word"
	// Prevails has a skill that is marked ! win every tension against the deferred skills, in any domain.
	Prevails DecisionKind = "prevails"
	// Ruled is the user's ruling on two lines. It has no winner if the user said what to do instead.
	Ruled DecisionKind = "ruling"
)

const filesScope = "files"

// Decision is one line of a plan.
type Decision struct {
	// Stage counts from 1. Stage 0 is the final output of a pipeline.
	Stage    int          `json:"stage"`
	Kind     DecisionKind `json:"kind"`
	Domain   model.Domain `json:"domain"`
	Winner   string       `json:"winner"`
	Deferred []string     `json:"deferred"`
	Rule     Rule         `json:"rule"`
	Scope    string       `json:"scope"`
	// Contested is set if only their order chose among Rivals, which include the winner.
	Contested bool     `json:"contested"`
	Rivals    []string `json:"rivals"`
	Reason    string   `json:"reason"`
	// Ruling is the ID of the ruling, if the decision is one.
	Ruling string `json:"ruling,omitempty"`
}

func names(members []Member) []string {
	out := make([]string, len(members))
	for i, m := range members {
		out[i] = m.Skill.Name
	}
	return out
}

// only returns a new list of the items to keep.
func only[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func without(list []string, name string) []string {
	return slices.DeleteFunc(append([]string{}, list...), func(other string) bool { return other == name })
}

func (m Member) domain() model.Domain { return m.Skill.SIP.Domain }

func (m Member) yieldsTo(domain model.Domain) bool {
	return slices.Contains(m.Skill.SIP.YieldsTo, domain)
}

// decide applies the precedence table to one stage, and may turn members into advisers.
func decide(number int, stage *Stage) ([]Decision, *Error) {
	demoted := demoteCraft(stage)
	active := stage.InRole(Active)
	decisions := []Decision{{
		Kind:     Safety,
		Domain:   "safety",
		Deferred: []string{},
		Rule:     SafetyRule,
		Reason:   "safety and accuracy outrank every skill",
	}}
	var owners []Member
	for _, domain := range model.Domains() {
		owned, err := decideDomain(only(active, func(m Member) bool { return m.domain() == domain }))
		if err != nil {
			return nil, err
		}
		for _, d := range owned {
			d.Kind, d.Domain = Owns, domain
			d.Deferred = without(names(active), d.Winner)
			decisions = append(decisions, d)
			owners = append(owners, only(active, func(m Member) bool { return m.Skill.Name == d.Winner })...)
		}
	}
	decisions = append(decisions, advisers(demoted, owners)...)
	decisions = append(decisions, yields(owners)...)
	for _, owner := range owners {
		if owner.Skill.SIP.Scope == filesScope && len(active) > 1 {
			decisions = append(decisions, Decision{
				Kind:     AppliesLast,
				Domain:   owner.domain(),
				Winner:   owner.Skill.Name,
				Deferred: []string{},
				Rule:     OwnerRule,
				Scope:    filesScope,
				Reason:   "the skill's scope is files, so it applies last, to the finished file",
			})
		}
	}
	for i := range decisions {
		decisions[i].Stage = number
	}
	return decisions, nil
}

// demoteCraft makes craft advisory beside a voice that it yields to, since the output is then prose.
func demoteCraft(stage *Stage) (demoted []string) {
	active := stage.InRole(Active)
	if !slices.ContainsFunc(active, func(m Member) bool { return m.domain() == model.Voice }) {
		return nil
	}
	demoted = names(only(active, func(m Member) bool {
		return m.domain() == model.Craft && m.yieldsTo(model.Voice) && !m.Call.Explicit
	}))
	for i, m := range stage.Members {
		if slices.Contains(demoted, m.Skill.Name) {
			stage.Members[i].Role = Advisory
		}
	}
	return demoted
}

func advisers(demoted []string, owners []Member) []Decision {
	var decisions []Decision
	for _, name := range demoted {
		voice := only(owners, func(m Member) bool { return m.domain() == model.Voice })[0]
		const reason = "the output is prose and %s yields to voice, so that skill only advises; " +
			"mark it with ! to keep it active"
		decisions = append(decisions, Decision{
			Kind:     Advises,
			Domain:   model.Voice,
			Winner:   voice.Skill.Name,
			Deferred: []string{name},
			Rule:     OwnerRule,
			Reason:   fmt.Sprintf(reason, name),
		})
	}
	return decisions
}

// decideDomain shares one domain out among the active skills that claim it.
func decideDomain(claimants []Member) ([]Decision, *Error) {
	explicit := only(claimants, func(m Member) bool { return m.Call.Explicit })
	if len(explicit) > 1 {
		const question = "%s are each marked ! in %s: which should win?"
		return nil, &Error{
			Span:       explicit[1].Call.Span,
			Rule:       string(rule.TwoWinners),
			Message:    fmt.Sprintf(question, words.And(names(explicit)), explicit[0].domain()),
			Remedy:     "keep the ! on only one of these skills",
			Candidates: names(explicit),
		}
	}
	if len(explicit) == 1 {
		decision := Decision{Winner: explicit[0].Skill.Name, Rule: ExplicitRule, Reason: "you marked the skill with " +
			"! to make it win"}
		return []Decision{decision}, nil
	}
	var scopes []string
	for _, m := range claimants {
		scopes = append(scopes, m.Skill.SIP.Scope)
	}
	slices.Sort(scopes)
	scopes = slices.Compact(scopes)
	var decisions []Decision
	for _, scope := range scopes {
		rivals := names(only(claimants, func(m Member) bool { return m.Skill.SIP.Scope == scope }))
		d := Decision{Winner: rivals[len(rivals)-1], Scope: scope}
		switch {
		case len(rivals) > 1:
			d.Rule, d.Contested, d.Rivals = RecencyRule, true, rivals
			d.Reason = fmt.Sprintf("%s claim this domain; the rightmost wins until you mark one with !",
				words.And(rivals))
		case len(scopes) == 1:
			d.Rule, d.Reason = OwnerRule, "no other skill claims this domain"
		case scope == "":
			d.Rule, d.Reason = SpecificityRule, "the skill owns this domain outside "+words.And(scopes[1:])
		default:
			d.Rule, d.Reason = SpecificityRule, "the skill's scope is narrower, so it owns "+scope
		}
		decisions = append(decisions, d)
	}
	return decisions, nil
}

func yields(owners []Member) []Decision {
	var decisions []Decision
	for _, m := range owners {
		for _, other := range owners {
			prevails := m.Call.Explicit && !other.Call.Explicit
			if other.domain() == m.domain() || !m.yieldsTo(other.domain()) || prevails {
				continue
			}
			reason := fmt.Sprintf("%s yields to %s where their instructions conflict", m.Skill.Name, other.domain())
			if other.yieldsTo(m.domain()) && m.Call.Explicit == other.Call.Explicit {
				reason = fmt.Sprintf("%s and %s yield to each other, so each keeps to its own domain",
					m.Skill.Name, other.Skill.Name)
			}
			decisions = append(decisions, Decision{
				Kind:     Yields,
				Domain:   other.domain(),
				Winner:   other.Skill.Name,
				Deferred: []string{m.Skill.Name},
				Rule:     OwnerRule,
				Scope:    other.Skill.SIP.Scope,
				Reason:   reason,
			})
		}
	}
	return decisions
}

// lastWords reports who settles each domain in a pipeline's final output.
func lastWords(decisions []Decision) []Decision {
	var final []Decision
	for _, domain := range model.Domains() {
		owned := only(decisions, func(d Decision) bool { return d.Kind == Owns && d.Domain == domain })
		for _, d := range owned {
			if d.Stage != owned[len(owned)-1].Stage {
				continue
			}
			last := Decision{
				Kind:     LastWord,
				Domain:   domain,
				Winner:   d.Winner,
				Deferred: []string{},
				Rule:     OwnerRule,
				Scope:    d.Scope,
				Reason:   fmt.Sprintf("only stage %d claims this domain", d.Stage),
			}
			for _, earlier := range owned {
				if earlier.Stage < d.Stage {
					last.Rule, last.Reason = RecencyRule, "the skill is in a later stage"
					if earlier.Winner != d.Winner && !slices.Contains(last.Deferred, earlier.Winner) {
						last.Deferred = append(last.Deferred, earlier.Winner)
					}
				}
			}
			final = append(final, last)
		}
	}
	return final
}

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
