package composing

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/check/tension"
	"skillbench/internal/format/runspec"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/judge"
	"skillbench/internal/run/live"
	"skillbench/internal/run/llm"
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
	for _, found := range tension.Ruled(c.marked(verdict.Tensions), c.Rulings) {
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

// JudgeRequest says who should judge.
type JudgeRequest struct {
	Choice ask.Choice
	// Timeout is 0 for the usual limit.
	Timeout time.Duration
	// Environ holds the variables that an installed agent is started with.
	Environ []string
}

// JudgeRuntimes returns the names of the runtimes and the agents that can judge.
func JudgeRuntimes() []string { return slices.Concat(llm.Names(), live.Askable()) }

// PrepareJudging finds who would judge a plan, and what that would cost. It returns several only if they are offers
// and none has answered before. It sends nothing.
func PrepareJudging(plan *sip.Plan, request JudgeRequest, getenv func(string) string) ([]*Judging, error) {
	if !HasRivals(plan) {
		return nil, errors.New("a tension is a conflict between two skills, and this composition has only one skill")
	}
	env := survey.Env{Place: paths.Place{Home: paths.HomeDir(getenv)}, Getenv: getenv}
	models, err := ask.ChooseOrOffer(request.Choice, getenv, live.Askers(env, request.Environ, foldersOf(plan)...))
	if err != nil {
		return nil, err
	}
	skills, err := judge.Open(plan, getenv)
	if err != nil {
		return nil, err
	}
	var all []*Judging
	for _, chosen := range models {
		chosen.Timeout = cmp.Or(request.Timeout, chosen.Timeout)
		judging := &Judging{Kept: skills.KeptFrom(chosen.Choice), skills: skills, model: chosen}
		if judging.Kept != nil {
			return []*Judging{judging}, nil
		}
		if judging.Estimate, err = chosen.Estimate(skills.Question()); err != nil {
			return nil, err
		}
		all = append(all, judging)
	}
	return all, nil
}

// foldersOf returns where a plan's skills lie. No agent is started from their checkouts.
func foldersOf(plan *sip.Plan) (folders []string) {
	for _, skill := range runspec.SkillsOf(plan) {
		if filepath.IsAbs(skill.Path) {
			folders = append(folders, filepath.Dir(skill.Path))
		}
	}
	return folders
}

// Name returns what people call the model or the agent.
func (j *Judging) Name() string { return j.model.Name() }

// IsOffer reports whether this is an agent that the user has not chosen, and whose account needs the user's yes.
func (j *Judging) IsOffer() bool { return j.model.IsOffer }

// Ask sends the skills to the model. If the answer only could not be kept, it comes with the error.
func (j *Judging) Ask(ctx context.Context) (*judge.Verdict, error) {
	return j.skills.Ask(ctx, j.model)
}
