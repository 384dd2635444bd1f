package sip

import (
	"errors"
	"fmt"
	"slices"

	"skillbench/internal/base/rule"
	"skillbench/model"
)

// Catalog is where a plan finds its skills. A *layers.Snapshot is one, and is a DomainIndex, a Router and a
// RulingIndex too.
type Catalog interface {
	// Find resolves a name as a user types it, or returns a *model.NameError.
	Find(name string) (*model.Skill, model.FoundBy, error)
	// Protocol returns the skill that holds the protocol.
	Protocol() *model.Skill
}

// DomainIndex is a Catalog in which a handoff can name a domain that no skill of the plan has.
type DomainIndex interface {
	// InDomain returns the names of the skills in a domain, the preferred one first.
	InDomain(domain model.Domain) []string
}

// Router is a Catalog whose deprecated skills lead to their successors.
type Router interface {
	// Route returns the skill that serves a call of this one, with a note if it
	// is deprecated, or an error if it is unpublished.
	Route(skill *model.Skill) (serves *model.Skill, note string, err error)
}

// Role is the part that a skill plays in its stage.
type Role string

// The roles.
const (
	Active   Role = "active"
	Advisory Role = "advisory"
)

// Member is a call, with the skill that it resolved to.
type Member struct {
	Call    Call
	Skill   *model.Skill
	FoundBy model.FoundBy
	Role    Role
	// ConsultedBy names the skill whose consults key brought this adviser in.
	ConsultedBy string
}

// Stage is one request to a model.
type Stage struct{ Members []Member }

// InRole returns the stage's members that play a role, each skill once.
func (s Stage) InRole(role Role) []Member {
	var members []Member
	for _, m := range s.Members {
		if m.Role != role {
			continue
		}
		if i := slices.IndexFunc(members, func(o Member) bool { return o.Skill.Name == m.Skill.Name }); i < 0 {
			members = append(members, m)
		} else if m.Call.Explicit {
			members[i] = m
		}
	}
	return members
}

// Plan is a composition with every conflict decided.
type Plan struct {
	// Text is what the user typed.
	Text       string
	Expression Expression
	Stages     []Stage
	// Decisions are in order of stage; those of stage 0 come last.
	Decisions []Decision
	// Rulings are the user's on the lines of the plan's skills. Those that decide something are among Decisions too.
	Rulings []Ruling
	// Diagnostics are warnings about the composition, and its skills' own errors.
	Diagnostics []model.Diagnostic
	// Links are the handoffs and consultations that the active skills declare.
	Links []Link
	// Mentions are the words that named skills, if Text is a sentence.
	Mentions []Mention
	// Protocol is nil for a composition of one skill.
	Protocol *model.Skill
}

// Compose plans an expression. Its error is an *Error.
func Compose(text string, catalog Catalog) (*Plan, error) {
	expression, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return complete(&Plan{Text: text, Expression: expression}, catalog)
}

// complete works out the stages of a plan that has only its expression.
func complete(p *Plan, catalog Catalog) (*Plan, error) {
	for i, calls := range p.Expression {
		stage, err := p.resolve(calls, catalog)
		if err != nil {
			return nil, err
		}
		decisions, err := decide(i+1, &stage)
		if err != nil {
			return nil, err
		}
		p.Stages = append(p.Stages, stage)
		p.Decisions = append(p.Decisions, decisions...)
	}
	p.link(catalog)
	p.addUsersWord(catalog)
	if len(p.Stages) > 1 {
		p.Decisions = append(p.Decisions, lastWords(p.Decisions)...)
	}
	if len(p.Stages) > 1 || len(p.Stages[0].Members) > 1 {
		p.Protocol = catalog.Protocol()
	}
	p.advise(catalog)
	return p, nil
}

func (p *Plan) resolve(calls []Call, catalog Catalog) (Stage, *Error) {
	var stage Stage
	for _, call := range calls {
		skill, by, err := catalog.Find(call.Name)
		if err != nil {
			return stage, nameError(call.Span, err)
		}
		var note string
		if router, routes := catalog.(Router); routes {
			skill, note, err = router.Route(skill)
		}
		if err != nil {
			return stage, &Error{Span: call.Span, Rule: string(rule.Unpublished), Message: err.Error()}
		}
		if note != "" {
			p.warn(call.Span, rule.Deprecated, note, "")
		}
		if skill.IsProtocol() {
			return stage, &Error{
				Span:    call.Span,
				Rule:    string(rule.ProtocolInvoked),
				Message: skill.Name + " is the protocol, which cannot be invoked",
				Remedy: "leave the protocol out of the expression; it is sent with every composition of " +
					"several skills",
			}
		}
		if !skill.SIP.Composable && len(calls) > 1 {
			return stage, &Error{
				Span: call.Span,
				Rule: string(rule.NotComposable),
				Message: skill.Name +
					" declares composable: false, so it cannot be layered with other skills in one stage",
				Remedy: "give the skill a stage of its own by writing | in place of +",
			}
		}
		role := Active
		if call.Advisory {
			role = Advisory
		}
		stage.Members = append(stage.Members, Member{Call: call, Skill: skill, FoundBy: by, Role: role})
	}
	if len(stage.InRole(Active)) == 0 {
		return stage, &Error{
			Span:    calls[0].Span,
			Rule:    string(rule.NoActiveSkill),
			Message: "a stage needs one active skill, and this one has only advisers (skills marked with ?)",
			Remedy:  fmt.Sprintf("remove the ? from /%s, or add a skill with +", calls[0].Name),
		}
	}
	return stage, nil
}

func nameError(at Span, err error) *Error {
	failure := &Error{Span: at, Rule: string(rule.UnknownSkill), Message: err.Error()}
	if name, ok := errors.AsType[*model.NameError](err); ok {
		failure.Candidates = name.Candidates
		if name.Ambiguous {
			failure.Rule = string(rule.AmbiguousSkill)
		}
	}
	return failure
}

// Contested returns the decisions that only the order of the skills has settled.
func (p *Plan) Contested() []Decision {
	return slices.DeleteFunc(slices.Clone(p.Decisions), func(d Decision) bool { return !d.Contested })
}

// Settle returns the expression in which winner is marked to win a contested decision.
func (p *Plan) Settle(contested Decision, winner string) string {
	expression := slices.Clone(p.Expression)
	calls := slices.Clone(expression[contested.Stage-1])
	expression[contested.Stage-1] = calls
	for i, m := range p.Stages[contested.Stage-1].Members {
		if m.Skill.Name == winner && m.Role == Active {
			calls[i].Explicit = true
			break
		}
	}
	return expression.String()
}
