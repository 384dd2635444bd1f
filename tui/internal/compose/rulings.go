package compose

import (
	"errors"
	"fmt"
	"slices"

	"skillbench/internal/app/composing"
	"skillbench/internal/check/tension"
	"skillbench/internal/core/ruling"
	"skillbench/internal/write/authoring"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// rulingTag turns the index of a ruling into the Tag of its link, and back. The tags from 0 on are those of pairs.
func rulingTag(index int) int { return -1 - index }

// rulingRows shows the user's rulings. They come with the plan, and so do not wait for the comparison.
func (t *Tab) rulingRows(width int) []widget.Row {
	if len(t.good.Plan.Rulings) == 0 {
		return nil
	}
	rows := []widget.Row{content.Heading(
		draw.Title("Rulings"),
		draw.Muted(" · "), draw.Title(action.ReportIssue.Key(false)), draw.Muted(" files"),
		draw.Muted(" · "), draw.Title(action.RemoveRuling.Key(false)), draw.Muted(" removes"),
	)}
	for i, r := range t.good.Plan.Rulings {
		rows = append(rows, widget.Row{Line: draw.Line{draw.In(themes.Good, r.Summary())}, Tag: rulingTag(i)}.AsLink())
		rows = append(rows, indented(quoteRows(pairOf(r), width-indent, false))...)
	}
	return rows
}

func pairOf(r ruling.Ruling) (pair tension.Pair) {
	for _, line := range r.Lines {
		pair.Lines = append(pair.Lines, tension.Line{Skill: line.Skill, Path: line.Path, Line: line.Line, Text: line.Text})
	}
	return pair
}

// withoutRuled leaves out the pairs that the plan already shows as rulings.
func withoutRuled(pairs []tension.Pair, rulings []ruling.Ruling) []tension.Pair {
	return slices.DeleteFunc(slices.Clone(pairs), func(pair tension.Pair) bool {
		_, isRuled := pair.RulingIn(rulings)
		return isRuled
	})
}

// rulingAtCursor returns the ruling that has the plan's cursor, if one has.
func (t *Tab) rulingAtCursor() (ruling.Ruling, bool) {
	link, isInView := t.plan.Link()
	if !isInView || link.Tag >= 0 {
		return ruling.Ruling{}, false
	}
	return t.good.Plan.Rulings[rulingTag(link.Tag)], true
}

// verdictActions are the keys that rule on two lines, in the order of the choices of verdictChoices.
var verdictActions = []*action.Action{action.FirstWins, action.SecondWins, action.SayInstead, action.NoConflict}

// verdictHandler rules on the pair under the cursor. It never writes for a pair that is out of sight.
func (t *Tab) verdictHandler(a *action.Action) pane.Handler {
	link, isInView := t.plan.Link()
	if !isInView || t.failure != nil || t.areas().plan.W == 0 {
		return pane.Handler{}
	}
	var lines []tension.Line
	if r, isRuling := t.rulingAtCursor(); isRuling {
		lines = pairOf(r).Lines
	} else {
		lines = t.pairs()[link.Tag].Lines
	}
	return pane.Do(t.verdictChoices(lines)[slices.Index(verdictActions, a)].Run)
}

// verdictChoices are the four rulings that can be made on two lines.
func (t *Tab) verdictChoices(lines []tension.Line) []widget.Choice {
	wins := func(a *action.Action, winner, loser tension.Line) widget.Choice {
		request := composing.RulingRequest{Line: winner, Over: loser, Verdict: ruling.Wins}
		return widget.Choice{Key: a.Key(false), Label: placeOf(winner) + " wins", Run: func() { t.rule(request) }}
	}
	noConflict := composing.RulingRequest{Line: lines[0], Over: lines[1], Verdict: ruling.NoConflict}
	return []widget.Choice{
		wins(action.FirstWins, lines[0], lines[1]),
		wins(action.SecondWins, lines[1], lines[0]),
		{Key: action.SayInstead.Key(false), Label: "Write what to do instead", Run: func() { t.askInstead(lines) }},
		{Key: action.NoConflict.Key(false), Label: "This is no conflict", Run: func() { t.rule(noConflict) }},
	}
}

func (t *Tab) askInstead(lines []tension.Line) {
	help := fmt.Sprintf("The model is told this in place of %s and %s.", placeOf(lines[0]), placeOf(lines[1]))
	fields := []widget.Field{{Label: "Instead", Help: help}}
	widget.OpenForm(t.host, "What should the model do?", fields, func(values []string) error {
		if isBlank(values[0]) {
			return errors.New("write what the model should do, or cancel")
		}
		t.rule(composing.RulingRequest{Line: lines[0], Over: lines[1], Verdict: ruling.Instead, Say: values[0]})
		return nil
	})
}

func (t *Tab) rule(request composing.RulingRequest) {
	snapshot := t.host.Snapshot()
	t.changeRulings(func() (authoring.RulingChange, error) { return composing.PlanRuling(snapshot, request) })
}

// changeRulings plans a change to the manifest and makes it, in the background.
func (t *Tab) changeRulings(plan func() (authoring.RulingChange, error)) {
	getenv := t.host.Getenv
	write := func() (authoring.Outcome, error) {
		change, err := plan()
		if err != nil {
			return authoring.Outcome{}, err
		}
		return change.Apply(getenv)
	}
	pane.Try(t.host, write, func(outcome authoring.Outcome) {
		t.host.Reload(func() { t.host.Say(manage.Written(outcome.Message, outcome.Notes...)) })
	})
}

// askToRemove asks first, since the user's own words may go with the ruling.
func (t *Tab) askToRemove(r ruling.Ruling) {
	snapshot := t.host.Snapshot()
	plan := func() (authoring.RulingChange, error) { return authoring.PlanRulingRemoval(snapshot, r.ID) }
	widget.OpenDialog(t.host, "Remove ruling "+r.ID+"?", content.Lines(themes.Text, r.Summary()),
		widget.Choice{Key: "n", Label: "Keep it"},
		widget.Choice{Key: "y", Label: "Remove it from the manifest", Run: func() { t.changeRulings(plan) }})
}

func (t *Tab) reportRuling(r ruling.Ruling) {
	issue := composing.IssueOfRuling(r)
	t.host.Report(issue.Skill, issue.Issue, issue.Fix)
}

// showRuling shows both lines of a ruling whole, with all that can be done to it.
func (t *Tab) showRuling(r ruling.Ruling) {
	pair := pairOf(r)
	choices := slices.Concat(t.jumpChoices(pair), t.verdictChoices(pair.Lines), []widget.Choice{
		{Key: action.ReportIssue.Key(false), Label: recordIssue, Run: func() { t.reportRuling(r) }},
		{Key: action.RemoveRuling.Key(false), Label: "Remove the ruling", Run: func() { t.askToRemove(r) }},
	})
	layOut := func(width int) []widget.Row {
		return append(content.Lines(themes.Good, r.Summary()), quoteRows(pair, width, true)...)
	}
	widget.OpenFittedDialog(t.host, "Ruling "+r.ID, layOut, choices...)
}
