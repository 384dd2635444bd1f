package evals

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/base/tokens"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/run/llm"
	"skillbench/model"
)

// triggerTurns is how many replies a model has to load the skill. It may load others first.
const triggerTurns = 5

// Answerer finds out whether a request makes a model, or a real agent, load a skill.
type Answerer interface {
	// Name says who answers, as in "ollama qwen3".
	Name() string
	// Identity is all that decides an answer besides the query and the catalog's text. Results are kept under it.
	Identity() string
	// Cost says what one answer takes.
	Cost(question Question) Estimate
	// Answer tries a request once. Several goroutines call it at once. It returns an error, and never a miss, if it
	// could not find out.
	Answer(ctx context.Context, question Question) (Answer, error)
}

// Question is one run of a trigger case.
type Question struct {
	Query   string
	Catalog *Catalog
	// Target is the skill under test, as the catalog has it.
	Target *Offered
	// Spend must be called before each call that costs. If it fails, Answer returns that error, wrapped or not.
	Spend func() error
}

// Answer is what one run of a trigger case showed.
type Answer struct {
	Triggered bool `json:"triggered"`
	// Others are the other skills that were loaded, in order.
	Others []string `json:"others"`
	// Read has a hash of what the model got for each of Others. If one of them changes, the case is run again.
	Read  map[string]string `json:"read,omitempty"`
	Usage llm.Usage         `json:"-"`
}

type plannedSkill struct {
	Subject
	triggers []plannedTrigger
	outputs  []plannedOutput
}

type plannedTrigger struct {
	evalfile.Trigger
	now, before []*task
}

func (r *Run) planTriggers(skill *plannedSkill) {
	if len(skill.Suite.Triggers) == 0 {
		return
	}
	now := r.planner(r.order.Catalog, skill.Skill)
	var before func(query string) []*task
	if skill.Before != nil && r.order.Before.offerOf(skill.Before) != nil {
		before = r.planner(r.order.Before, skill.Before)
	} else if skill.Before != nil {
		skill.Notes = append(skill.Notes, "the earlier version was not in the catalog, so its triggers are not compared")
	}
	for _, c := range skill.Suite.Triggers {
		planned := plannedTrigger{Trigger: c, now: now(c.Query)}
		if before != nil {
			planned.before = before(c.Query)
		}
		skill.triggers = append(skill.triggers, planned)
	}
}

// planner returns what plans the runs of a query, for one version of a skill.
func (r *Run) planner(catalog *Catalog, skill *model.Skill) func(query string) []*task {
	target := catalog.offerOf(skill)
	return func(query string) []*task {
		if target == nil {
			return []*task{{err: errors.New(catalog.Absence(skill))}}
		}
		question := Question{Query: query, Catalog: catalog, Target: target, Spend: r.spend}
		if r.order.Answerer == nil {
			return []*task{matchWords(question)}
		}
		runs := make([]*task, cmp.Or(r.order.Runs, DefaultTriggerRuns))
		for i := range runs {
			runs[i] = r.planAnswer(question, i)
		}
		return runs
	}
}

func (r *Run) planAnswer(q Question, run int) *task {
	answerer := r.order.Answerer
	t := &task{
		key:  keyOf("answer", answerer.Identity(), triggerRole, q.Catalog.hash(), q.Target.Name, q.Query, strconv.Itoa(run)),
		cost: func() Estimate { return answerer.Cost(q) },
		do: func(ctx context.Context) (Record, error) {
			answer, err := answerer.Answer(ctx, q)
			return Record{Answer: &answer, Usage: answer.Usage}, err
		},
	}
	return r.add(t, func(kept Record) bool { return kept.Answer != nil && kept.Answer.isCurrent(q.Catalog) })
}

func (a Answer) isCurrent(catalog *Catalog) bool {
	for name, hash := range a.Read {
		if other := catalog.named(name); other == nil || keyOf(other.instructions()) != hash {
			return false
		}
	}
	return true
}

// matchWords takes the skill that the word match puts first for the one that is loaded.
func matchWords(q Question) *task {
	first, isFound := q.Catalog.index().First(q.Query)
	answer := Answer{Triggered: isFound && first.Path == q.Target.Path}
	if isFound && !answer.Triggered {
		answer.Others = []string{first.Name}
	}
	return &task{key: keyOf(q.Catalog.hash(), q.Query), result: &Record{Answer: &answer}}
}

// Cost implements Answerer.
func (m *Model) Cost(q Question) Estimate {
	sent := tokensOf(triggerRequest("", q.Query)) + tokens.Estimate(len(q.Catalog.Text))
	return Estimate{Calls: 1, MostCalls: triggerTurns, Tokens: sent}
}

// Answer implements Answerer. It offers the catalog and a tool that loads a skill, and ends once the target is loaded.
func (m *Model) Answer(ctx context.Context, q Question) (answer Answer, err error) {
	d := m.open(triggerRequest(q.Catalog.Text, q.Query), q.Spend)
	defer func() { answer.Usage = d.usage }()
	var garbled error
	for turn := range triggerTurns {
		reply, err := d.next(ctx)
		d.answer(reply, func(call llm.Call) (string, error) {
			if call.Name != loadTool.Name {
				return "", fmt.Errorf("there is no tool named %q; the only tool is %s", call.Name, loadTool.Name)
			}
			name, err := argumentOf(call, "name", "skill", "skill_name", "path")
			if garbled = err; err != nil {
				return "", err
			}
			return answer.load(q, name)
		})
		switch {
		case answer.Triggered:
			return answer, nil
		case err != nil:
			return answer, err
		case isLastWord(reply) && turn == 0 && strings.TrimSpace(reply.Text) == "":
			return answer, errEmptyReply
		}
		if isLastWord(reply) {
			break
		}
	}
	if garbled != nil {
		return answer, fmt.Errorf("the model's last call of %s could not be read: %w", loadTool.Name, garbled)
	}
	return answer, nil
}

func (a *Answer) load(q Question, name string) (string, error) {
	loaded := q.Catalog.named(name)
	if loaded == nil {
		return "", fmt.Errorf("there is no skill named %q", name)
	}
	if loaded == q.Target {
		a.Triggered = true
		return "", nil
	}
	text := loaded.instructions()
	if !slices.Contains(a.Others, loaded.Name) {
		a.Others = append(a.Others, loaded.Name)
	}
	if a.Read == nil {
		a.Read = map[string]string{}
	}
	a.Read[loaded.Name] = keyOf(text)
	return text, nil
}
