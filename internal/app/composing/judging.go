package composing

import (
	"context"
	"errors"
	"slices"

	"skillbench/internal/check/tension"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/judge"
	"skillbench/sip"
)

// HasRivals reports whether a plan has two skills, which a model could compare.
func HasRivals(plan *sip.Plan) bool { return len(tension.Meetings(plan)) > 0 }

// Recall adds what a model has said earlier about the skills of a plan, if one has. It calls nobody.
func (c *Comparison) Recall(plan *sip.Plan, getenv func(string) string) {
	if !HasRivals(plan) {
		return
	}
	if skills, err := judge.Open(plan, getenv); err == nil { // The plan reports a skill that cannot be read.
		c.AddVerdict(skills.Kept())
	}
}

// AddVerdict adds a model's tensions to those that words found, except for the ones that quote the same lines.
func (c *Comparison) AddVerdict(verdict *judge.Verdict) {
	if verdict == nil {
		return
	}
	c.Judge = verdict
	for _, found := range verdict.Tensions {
		if !slices.ContainsFunc(c.Tensions, found.Repeats) {
			c.Tensions = append(c.Tensions, found)
		}
		c.Related = slices.DeleteFunc(slices.Clone(c.Related), found.Repeats)
	}
}

// Judging is a question about a plan's tensions that is ready to be sent.
type Judging struct {
	// Kept is the model's earlier answer about these very texts. If there is one, nothing needs to be sent.
	Kept     *judge.Verdict
	Estimate ask.Estimate
	skills   *judge.Case
	model    *ask.Model
}

// PrepareJudging finds the model that would judge a plan, and what that would cost. It sends nothing.
func PrepareJudging(plan *sip.Plan, choice ask.Choice, getenv func(string) string) (*Judging, error) {
	if !HasRivals(plan) {
		return nil, errors.New("a tension is a conflict between two skills, and this composition has only one skill")
	}
	chosen, err := ask.Choose(choice, getenv)
	if err != nil {
		return nil, err
	}
	skills, err := judge.Open(plan, getenv)
	if err != nil {
		return nil, err
	}
	judging := &Judging{Kept: skills.KeptFrom(chosen.Choice), skills: skills, model: chosen}
	if judging.Kept == nil {
		judging.Estimate, err = chosen.Estimate(skills.Question())
	}
	return judging, err
}

// Ask sends the skills to the model. If the answer only could not be kept, it comes with the error.
func (j *Judging) Ask(ctx context.Context) (*judge.Verdict, error) {
	return j.skills.Ask(ctx, j.model)
}
