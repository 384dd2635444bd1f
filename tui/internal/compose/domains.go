package compose

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/internal/app/composing"
	"skillbench/internal/format/runspec"
	"skillbench/model"
	"skillbench/sip"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// declareHandler declares the domain of one of the plan's skills. It asks which, unless only one lacks a domain.
func (t *Tab) declareHandler() pane.Handler {
	if t.good == nil || t.failure != nil {
		return pane.Handler{}
	}
	skills := runspec.SkillsOf(t.good.Plan)
	isDeclared := func(skill *model.Skill) bool { return skill.SIP.Domain != "" }
	if slices.ContainsFunc(skills, func(skill *model.Skill) bool { return !isDeclared(skill) }) {
		skills = slices.DeleteFunc(slices.Clone(skills), isDeclared)
	}
	var items []widget.Item
	for _, skill := range skills {
		items = append(items, widget.Item{
			Label:   skill.Name,
			Note:    cmp.Or(string(skill.SIP.Domain), "no domain"),
			Handler: t.manager.Handler(action.Declare, t.host.Snapshot().Entry(skill.Name)),
		})
	}
	if len(items) == 1 {
		return items[0].Handler
	}
	return pane.Do(func() { widget.OpenMenu(t.host, "Whose domain do you want to declare?", items) })
}

// guessRows shows the guessed domains apart from the real decisions. Those that nobody contests take one line, and
// the others come with what would follow from them.
func (t *Tab) guessRows(width int) []widget.Row {
	if len(t.good.Guesses) == 0 {
		return nil
	}
	claims := map[model.Domain]int{}
	for _, skill := range runspec.SkillsOf(t.good.Plan) {
		claims[skill.SIP.Domain]++
	}
	for _, g := range t.good.Guesses {
		claims[g.Domain]++
	}
	var uncontested draw.Line
	var rows []widget.Row
	for _, g := range t.good.Guesses {
		if claims[g.Domain] > 1 {
			rows = append(rows, content.Guess(g))
			continue
		}
		if len(uncontested) > 0 {
			uncontested = append(uncontested, draw.Muted(", "))
		}
		uncontested = append(uncontested, draw.Text(g.Skill+" "), content.GuessedDomain(g.Domain))
	}
	if len(uncontested) > 0 {
		rows = append(rows, widget.Row{Line: uncontested, Hang: 2})
	}
	key := draw.Title(action.AcceptGuess.Key(t.Typing()))
	heading := content.Heading(draw.Title("Guessed domains"), draw.Muted(" · "), key, draw.Muted(" accepts"))
	contested := slices.DeleteFunc(slices.Clone(t.good.GuessedDecisions), func(d sip.Decision) bool {
		return d.Domain == "" || claims[d.Domain] < 2
	})
	title := func(stage int) string { return composing.StageTitle(stage) + ", if accepted" }
	return slices.Concat([]widget.Row{heading}, rows, decisionRows(contested, width, title, content.GuessedDomain))
}

func (t *Tab) acceptHandler() pane.Handler {
	hasGuesses := t.good != nil && t.failure == nil && len(t.good.Guesses) > 0
	return pane.When(hasGuesses, func() { manage.AcceptGuesses(t.host, t.good.Guesses...) })
}

// settling remembers a contest that was just settled, so that the same key can choose the next rival.
type settling struct {
	plan     *sip.Plan
	decision sip.Decision
	chosen   int
	result   string
}

func (t *Tab) settleHandler() pane.Handler {
	s := &t.settling
	isCurrent := t.good != nil && t.failure == nil && t.good.Plan.Text == t.expression.Value()
	if isCurrent && len(t.good.Plan.Contested()) > 0 {
		return pane.Do(func() {
			d := t.good.Plan.Contested()[0]
			*s = settling{plan: t.good.Plan, decision: d}
			t.settle(len(d.Rivals) - 1)
		})
	}
	if s.plan != nil && s.result == t.expression.Value() {
		return pane.Do(func() { t.settle(s.chosen + 1) })
	}
	return t.compareHandler()
}

func (t *Tab) settle(choice int) {
	s := &t.settling
	rivals := s.decision.Rivals
	s.chosen = choice % len(rivals)
	s.result = s.plan.Settle(s.decision, rivals[s.chosen])
	t.expression.Set(s.result)
	t.completion = completion{}
	key := action.Settle.Key(t.Typing())
	next := rivals[widget.Round(s.chosen+1, len(rivals))]
	t.host.Say(fmt.Sprintf("%s wins %s; %s again for %s", rivals[s.chosen], s.decision.Domain, key, next))
	t.refresh()
}
