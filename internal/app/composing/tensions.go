package composing

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/internal/check/tension"
	"skillbench/internal/format/protocol"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/judge"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

// tensions finds the opposite orders in a plan, and reads each skill of a snapshot only once.
func (c *Composer) tensions(s *layers.Snapshot, plan *sip.Plan) ([]tension.Tension, OrdersRead) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.follow(s)
	ordersOf := func(skill *model.Skill) []tension.Order {
		if _, isRead := c.orders[skill]; !isRead {
			c.orders[skill] = tension.OrdersOf(skill)
		}
		return c.orders[skill]
	}
	read := OrdersRead{}
	for _, skill := range MembersOf(plan) {
		read[skill.Name] = len(ordersOf(skill))
	}
	return tension.Find(plan, ordersOf), read
}

// OrdersRead counts the orders that were read in each skill, by the skill's name.
type OrdersRead map[string]int

// String says how little was compared, so that nobody takes the absence of tensions for agreement.
func (o OrdersRead) String() string {
	var counts []string
	for _, name := range slices.Sorted(maps.Keys(o)) {
		counts = append(counts, words.Count(o[name], "order")+" in "+name)
	}
	const format = "Only %d topics were compared, such as length and whether to ask, " +
		"so these skills may still conflict. On those topics, skillbench read %s."
	return fmt.Sprintf(format, len(tension.Subjects()), words.And(counts))
}

// HasRivals reports whether a plan has two skills, between which there could be a tension.
func HasRivals(plan *sip.Plan) bool { return len(tension.Meetings(plan)) > 0 }

// Recall adds what a model has said earlier about the skills of a plan, if one has. It calls nobody.
func (n *Notes) Recall(plan *sip.Plan, getenv func(string) string) {
	if !HasRivals(plan) {
		return
	}
	if skills, err := judge.Open(plan, getenv); err == nil { // The plan reports a skill that cannot be read.
		n.AddVerdict(skills.Kept())
	}
}

// AddVerdict adds a model's tensions to those that words found, except for the ones that quote the same lines.
func (n *Notes) AddVerdict(verdict *judge.Verdict) {
	if verdict == nil {
		return
	}
	n.Judge = verdict
	for _, found := range verdict.Tensions {
		if !slices.ContainsFunc(n.Tensions, found.Repeats) {
			n.Tensions = append(n.Tensions, found)
		}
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

// TensionSource says where a tension lies and what found it, as in "stage 1 · by words".
func TensionSource(t tension.Tension) string {
	parts := []string{strings.ToLower(StageTitle(t.Stage)), "by " + string(t.By)}
	if t.Stale {
		parts = append(parts, "stale")
	}
	return strings.Join(parts, " · ")
}

// IssueOf drafts the Section 10 issue that records a tension.
func IssueOf(t tension.Tension) protocol.Issue {
	var names, quotations []string
	for _, line := range t.Lines {
		names = append(names, line.Skill)
		quotation := fmt.Sprintf("%s says “%s” (%s:%d)", line.Skill, line.Text, filepath.Base(line.Path), line.Line)
		quotations = append(quotations, quotation)
	}
	return protocol.Issue{
		Skill:  strings.Join(names, ", "),
		Issue:  fmt.Sprintf("Opposite orders (%s): %s", t.Topic.Subject().Title, strings.Join(quotations, ", but ")),
		Status: protocol.Open,
	}
}
