package compose

import (
	"cmp"
	"slices"

	"skillbench/internal/app/composing"
	"skillbench/internal/format/runspec"
	"skillbench/model"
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

// guessRows shows the guessed domains and what would follow from them, apart from the real decisions.
func (t *Tab) guessRows(width int) []widget.Row {
	if len(t.good.Guesses) == 0 {
		return nil
	}
	key := draw.Title(action.AcceptGuess.Key(t.Typing()))
	rows := []widget.Row{
		content.Heading(draw.Title("Guessed domains")),
		content.Say(draw.Muted("The model is told of them only if you accept them with "), key, draw.Muted(".")),
	}
	for _, g := range t.good.Guesses {
		rows = append(rows, content.Guess(g))
	}
	if t.good.Plan.Protocol == nil {
		return rows // A skill on its own has nobody to decide against.
	}
	title := func(stage int) string { return composing.StageTitle(stage) + ", if accepted" }
	return slices.Concat(rows, decisionRows(t.good.GuessedDecisions, width, title, content.GuessedDomain))
}

func (t *Tab) acceptHandler() pane.Handler {
	hasGuesses := t.good != nil && t.failure == nil && len(t.good.Guesses) > 0
	return pane.When(hasGuesses, func() { manage.AcceptGuesses(t.host, t.good.Guesses...) })
}
