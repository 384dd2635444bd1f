// Package shelf decides which skills another agent may choose from, and gives it their texts and files.
package shelf

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"skillbench/internal/app/inspect"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// Audience is who chooses a skill: the user picks prompts, and the model calls tools and reads listings.
type Audience int

// The audiences. Anyone stands for a request that gives the exact address of a file.
const (
	Anyone Audience = iota
	User
	Model
)

// Library is a snapshot as other agents see it. Its methods may be called from many goroutines.
type Library struct {
	shelves map[Audience]*Shelf
	nested  func() map[string][]nestedSkill
}

// NewLibrary returns the library of a snapshot.
func NewLibrary(snapshot *layers.Snapshot) *Library {
	l := &Library{shelves: map[Audience]*Shelf{}}
	for _, who := range []Audience{Anyone, User, Model} {
		l.shelves[who] = newShelf(snapshot, who)
	}
	l.nested = sync.OnceValue(func() map[string][]nestedSkill { return indexNested(snapshot) })
	return l
}

// For returns the shelf of an audience.
func (l *Library) For(who Audience) *Shelf { return l.shelves[who] }

// Shelf is the part of a snapshot that one audience may choose from. It is a sip.Catalog.
type Shelf struct {
	*layers.Snapshot
	audience Audience
	reader   func() *sip.Reader
}

func newShelf(snapshot *layers.Snapshot, who Audience) *Shelf {
	s := &Shelf{Snapshot: snapshot, audience: who}
	s.reader = sync.OnceValue(func() *sip.Reader {
		var skills []*model.Skill
		for _, o := range s.Offers() {
			skills = append(skills, o.Skill)
		}
		return sip.NewReader(s, skills)
	})
	return s
}

// Offer is a published skill and the one that answers for it: itself, or its successor.
type Offer struct{ Skill, Serves *model.Skill }

// Same reports whether two offers are of the same file, and have the same texts.
func (o Offer) Same(other Offer) bool {
	return o.Skill.Path == other.Skill.Path && o.Skill.SameText(other.Skill) && o.Serves.SameText(other.Serves)
}

// Offers returns the skills that the audience may choose.
func (s *Shelf) Offers() []Offer {
	var offers []Offer
	for _, skill := range query.Invocable(s.Snapshot) {
		if o, err := s.offer(skill); err == nil {
			offers = append(offers, o)
		}
	}
	return offers
}

// offer returns a skill's offer, or the reason why the audience cannot have it.
func (s *Shelf) offer(skill *model.Skill) (Offer, error) {
	serves, _, err := s.Route(skill)
	if err == nil {
		err = s.refusal(skill)
	}
	if err == nil && serves != skill {
		err = s.refusal(serves)
	}
	return Offer{Skill: skill, Serves: serves}, err
}

// refusal goes by the reader's facts, so that no lint setting changes what is offered.
func (s *Shelf) refusal(skill *model.Skill) error {
	for _, fact := range skill.Facts() {
		if fact.Severity == model.Error {
			return fmt.Errorf("%s is invalid, so it is not served: line %d: %s", skill.Name, fact.Line, fact.Message)
		}
	}
	// A listing holds the description, so its guardrails must be met before the skill is offered.
	if err := preview.GuardDescription(skill); err != nil {
		return err
	}
	// A user's skill may name the client's tools. A bundled one names those that only skillbench run has.
	if entry := s.Entry(skill.Name); entry != nil && entry.Layer == layers.Bundled && len(skill.Tools) > 0 {
		return fmt.Errorf("%s is about the tool %s, which this server does not have", skill.Name, skill.Tools[0])
	}
	if query.IsMeantManual(skill) && s.audience == Model {
		return fmt.Errorf("%s has disable-model-invocation, so only the user can choose it, as a prompt", skill.Name)
	}
	if allowed, given := skill.Lookup("user-invocable").Bool(); given && !allowed && s.audience == User {
		return fmt.Errorf("%s has user-invocable: false, so only the model can choose it", skill.Name)
	}
	return nil
}

// Find is the snapshot's Find, except that it suggests no skill that the audience cannot have.
func (s *Shelf) Find(name string) (*model.Skill, model.FoundBy, error) {
	skill, by, err := s.Snapshot.Find(name)
	if failure, ok := errors.AsType[*model.NameError](err); ok {
		failure.Candidates = slices.DeleteFunc(failure.Candidates, s.withholds)
		if failure.Ambiguous && len(failure.Candidates) == 1 {
			return s.Snapshot.Find(failure.Candidates[0])
		}
		failure.Ambiguous = failure.Ambiguous && len(failure.Candidates) > 0
	}
	return skill, by, err
}

func (s *Shelf) withholds(name string) bool {
	entry := s.Entry(name)
	if entry == nil {
		return true
	}
	_, err := s.offer(entry.Skill)
	return err != nil
}

// Named returns the skill of exactly this name, if the audience may have it.
func (s *Shelf) Named(name string) (*model.Skill, error) {
	if entry := s.Entry(name); entry != nil {
		if _, _, err := s.Route(entry.Skill); err == nil {
			_, err = s.offer(entry.Skill)
			return entry.Skill, err
		}
	}
	return nil, fmt.Errorf("no skill is named %q", name)
}

// plan plans a name, an expression or a sentence.
func (s *Shelf) plan(text string) (*sip.Plan, error) {
	text = query.AsExpression(s.Snapshot, text)
	if sip.IsExpression(text) {
		return sip.Compose(text, s)
	}
	return s.reader().Compose(text)
}

// Body returns a skill in body form. A blank input counts as not given, since clients send "" for one.
func (s *Shelf) Body(name string, inputs map[string]string) (string, error) {
	skill, _, err := s.Find(name)
	if err != nil {
		return "", err
	}
	offered, err := s.offer(skill)
	if err != nil {
		return "", err
	}
	skill, err = NewPatience().Load(offered.Serves)
	if err != nil {
		return "", err
	}
	maps.DeleteFunc(inputs, func(_, value string) bool { return value == "" })
	report, err := inspect.RenderSkill(skill, inspect.RenderRequest{Form: preview.BodyForm, Inputs: inputs, NeedsInputs: true})
	return report.Text, err
}

// Compose writes one text, since MCP has no system role and the client's model plays every stage.
func (s *Shelf) Compose(expression, input string) (string, error) {
	plan, err := s.plan(expression)
	if err != nil {
		return "", err
	}
	wait := NewPatience()
	for _, stage := range plan.Stages {
		for i, member := range stage.Members {
			// The user did not choose an adviser that another skill consults.
			if err := s.refusal(member.Skill); err != nil && (member.ConsultedBy == "" || s.audience == Model) {
				return "", err
			}
			if stage.Members[i].Skill, err = wait.Load(member.Skill); err != nil {
				return "", err
			}
		}
	}
	return preview.AsOneBody(plan, input)
}
