package tension

import (
	"fmt"
	"slices"
	"sync"

	"skillbench/model"
	"skillbench/sip"
)

// Outcome is what SIP's rules would decide about a tension.
type Outcome struct {
	// Domain is the one that the tension falls in, if that is known.
	Domain model.Domain `json:"domain"`
	// Winner is the skill whose order holds. It is empty, and Rule is 0, if no rule chooses.
	Winner string   `json:"winner"`
	Rule   sip.Rule `json:"rule"`
	// Guessed is set if the outcome rests on a guessed domain, so that the model is not told of it.
	Guessed bool   `json:"guessed"`
	Reason  string `json:"reason"`
	// Ruling is the ID of the user's ruling on the two lines, if there is one.
	Ruling string `json:"id,omitempty"`
}

// String returns the outcome as a sentence.
func (o Outcome) String() string {
	switch {
	case o.Ruling != "":
		return fmt.Sprintf("Your ruling %s decides, by the protocol's rule %d: %s.", o.Ruling, o.Rule, o.Reason)
	case o.Rule == 0:
		return "The protocol's rules do not decide which order wins: " + o.Reason + "."
	case o.Guessed:
		return fmt.Sprintf("If the guessed domain is right, the protocol's rule %d would decide: %s.", o.Rule, o.Reason)
	}
	return fmt.Sprintf("The protocol's rule %d decides: %s.", o.Rule, o.Reason)
}

// Referee applies a plan's decisions to tensions.
type Referee struct {
	declared []sip.Decision
	guessed  func() []sip.Decision
}

// NewReferee returns the referee of a plan.
func NewReferee(plan *sip.Plan) Referee {
	return Referee{declared: plan.Decisions, guessed: sync.OnceValue(plan.GuessedDecisions)}
}

// Rule says whose order holds when two skills disagree in a domain. Guesses count only if declarations do not decide.
func (r Referee) Rule(meeting Meeting, domain model.Domain) Outcome {
	outcome := meeting.ruleBy(r.declared, domain)
	if outcome.Rule == 0 {
		if guessed := meeting.ruleBy(r.guessed(), domain); guessed.Rule != 0 {
			outcome = guessed
			outcome.Guessed = true
		}
	}
	outcome.Domain = domain
	return outcome
}

func (m Meeting) ruleBy(decisions []sip.Decision, domain model.Domain) Outcome {
	first, second := m.First.Skill.Name, m.Second.Skill.Name
	if m.IsStanding {
		return Outcome{Winner: first, Rule: sip.ExplicitRule, Reason: first + " wins, because it is the user's own word"}
	}
	if m.Stage != 0 && m.First.Role != m.Second.Role {
		active, adviser := m.First, m.Second
		if active.Role == sip.Advisory {
			active, adviser = adviser, active
		}
		rule := sip.OwnerRule
		if adviser.Call.Advisory {
			rule = sip.ExplicitRule
		}
		reason := fmt.Sprintf("%s wins, because %s only advises", active.Skill.Name, adviser.Skill.Name)
		return Outcome{Winner: active.Skill.Name, Rule: rule, Reason: reason}
	}
	if m.Stage != 0 && m.First.Call.Explicit != m.Second.Call.Explicit {
		marked := first
		if m.Second.Call.Explicit {
			marked = second
		}
		return Outcome{Winner: marked, Rule: sip.ExplicitRule, Reason: marked + " wins, because you marked it with !"}
	}
	if domain == "" {
		return Outcome{Reason: "the topic belongs to none of the domains"}
	}
	decisions = slices.DeleteFunc(slices.Clone(decisions), func(d sip.Decision) bool { return d.Stage != m.Stage })
	var owners []sip.Decision
	for _, d := range decisions {
		if d.Domain == domain && (d.Kind == sip.Owns || d.Kind == sip.LastWord) {
			owners = append(owners, d)
		}
	}
	ours := slices.DeleteFunc(slices.Clone(owners), func(d sip.Decision) bool {
		return d.Winner != first && d.Winner != second
	})
	switch {
	case len(owners) == 0:
		return Outcome{Reason: fmt.Sprintf("this is a matter of %s, which neither skill owns", domain)}
	case len(ours) == 0:
		reason := fmt.Sprintf("both give way to %s, which owns %s", owners[0].Winner, domain)
		return Outcome{Winner: owners[0].Winner, Rule: owners[0].Rule, Reason: reason}
	case len(ours) > 1:
		narrower := ours[len(ours)-1] // Decisions are in order of scope, and the widest scope is "".
		reason := fmt.Sprintf("%s wins for %s, and %s elsewhere", narrower.Winner, narrower.Scope, ours[0].Winner)
		return Outcome{Winner: narrower.Winner, Rule: sip.SpecificityRule, Reason: reason}
	}
	loser := first
	if ours[0].Winner == first {
		loser = second
	}
	won := ours[0]
	return Outcome{Winner: won.Winner, Rule: won.Rule, Reason: winning(won) + yielding(won, loser, decisions)}
}

func winning(d sip.Decision) string {
	switch {
	case d.Kind == sip.LastWord:
		return fmt.Sprintf("%s wins, because it has the last word on %s", d.Winner, d.Domain)
	case d.Contested:
		return fmt.Sprintf("%s wins for now, as the rightmost skill that claims %s", d.Winner, d.Domain)
	case d.Rule == sip.ExplicitRule:
		return fmt.Sprintf("%s wins, because you marked it with ! to own %s", d.Winner, d.Domain)
	case d.Scope != "":
		return fmt.Sprintf("%s wins for %s, where it owns %s", d.Winner, d.Scope, d.Domain)
	}
	return fmt.Sprintf("%s wins, because it owns %s", d.Winner, d.Domain)
}

// yielding tells of the limit that a winner's own yields_to puts on its win, or returns "".
func yielding(won sip.Decision, loser string, decisions []sip.Decision) string {
	for _, d := range decisions {
		if d.Kind == sip.Yields && d.Winner == loser && slices.Contains(d.Deferred, won.Winner) {
			return fmt.Sprintf(", but it yields where the %s of %s would suffer", d.Domain, loser)
		}
	}
	return ""
}
