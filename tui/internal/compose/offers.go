package compose

import (
	"errors"
	"fmt"

	"skillbench/internal/app/composing"
	"skillbench/internal/base/rule"
	"skillbench/internal/format/query"
	"skillbench/sip"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// mostOffersShown keeps a skill that lists a whole collection from filling the plan. The menu has them all.
const mostOffersShown = 6

// offerHeading names the key that opens the menu of the offers below it.
func (t *Tab) offerHeading(title, verb string) widget.Row {
	key := draw.Title(action.TakeOffer.Key(t.Typing()))
	return content.Heading(draw.Title(title), draw.Muted(" · "), key, draw.Muted(" "+verb))
}

// offerRows lists the skills that the plan's skills call, and that it lacks.
func (t *Tab) offerRows() []widget.Row {
	suggestions := t.good.Suggestions
	if len(suggestions) == 0 {
		return nil
	}
	rows := []widget.Row{t.offerHeading("Not in the plan", "adds one")}
	for _, s := range suggestions[:min(len(suggestions), mostOffersShown)] {
		line := draw.Line{draw.Muted(s.From + " " + s.Verb() + " "), draw.Text(s.Skill)}
		rows = append(rows, widget.Row{Line: line, Hang: 2, From: pane.Place{Path: s.Path, Line: s.Line}})
	}
	if more := len(suggestions) - mostOffersShown; more > 0 {
		rows = append(rows, content.Say(draw.Muted(fmt.Sprintf("and %d more", more))))
	}
	return rows
}

// pipelineRows offers the first pipeline that the protocol prescribes. Taking it brings up the next.
func (t *Tab) pipelineRows() []widget.Row {
	offers := t.good.Plan.PipelineOffers()
	if len(offers) == 0 {
		return nil
	}
	key := draw.Title(action.TakePipeline.Key(t.Typing()))
	return []widget.Row{content.Labelled(draw.In(themes.Warn, "?"), 2,
		draw.In(themes.Warn, offers[0].Reason()+" "), key, draw.Muted(" makes it "+offers[0].Expression))}
}

func (t *Tab) pipelineHandler() pane.Handler {
	if t.good == nil || t.failure != nil || t.good.Plan.Text != t.Text() {
		return pane.Handler{}
	}
	offers := t.good.Plan.PipelineOffers()
	return pane.When(len(offers) > 0, func() { t.rewrite(t.good.Plan, offers[0].Expression) })
}

// candidates returns the skills that come closest to a sentence that matches none, the most relevant first.
func (t *Tab) candidates() []string {
	if failure, ok := errors.AsType[*sip.Error](t.failure); ok && rule.NoMatch.Is(failure.Rule) {
		return failure.Candidates
	}
	return nil
}

func (t *Tab) candidateRows(width int) []widget.Row {
	if len(t.candidates()) == 0 {
		return nil
	}
	rows := []widget.Row{t.offerHeading("Closest skills", "takes one")}
	for _, name := range t.candidates() {
		rows = append(rows,
			content.Say(draw.In(themes.Accent, sip.Call{Name: name}.String())),
			widget.Row{Line: draw.Line{draw.Space(2), draw.Muted(t.descriptionOf(name))}.Clip(width)})
	}
	return append(rows, widget.Row{})
}

func (t *Tab) descriptionOf(name string) string {
	if entry := t.host.Snapshot().Entry(name); entry != nil {
		return entry.Skill.Description
	}
	return ""
}

func (t *Tab) offerHandler() pane.Handler {
	if len(t.candidates()) > 0 {
		return pane.Do(t.offerCandidates)
	}
	return pane.When(t.good != nil && t.failure == nil && len(t.good.Suggestions) > 0, t.offerSuggestions)
}

// offerCandidates lets the user choose a skill for the sentence, which becomes that skill's input.
func (t *Tab) offerCandidates() {
	sentence := t.failedText
	var items []widget.Item
	for _, name := range t.candidates() {
		items = append(items, widget.Item{
			Label:   name,
			Detail:  t.descriptionOf(name),
			Handler: pane.Do(func() { t.replaceSentence(sentence, sip.Call{Name: name}.String()) }),
		})
	}
	widget.OpenMenu(t.host, "Which skill should do this?", items)
}

func (t *Tab) offerSuggestions() {
	composition, place := t.good, query.Place(t.host.Snapshot())
	var items []widget.Item
	for _, s := range composition.Suggestions {
		items = append(items, widget.Item{
			Label:   s.Skill,
			Note:    s.From + " " + s.Verb() + " it",
			Detail:  fmt.Sprintf("%s:%d · %s", place.Short(s.Path), s.Line, t.descriptionOf(s.Skill)),
			Handler: pane.Do(func() { t.offerExtensions(composition, s) }),
		})
	}
	widget.OpenMenu(t.host, "Add a skill", items)
}

func (t *Tab) offerExtensions(composition *composing.Composition, s composing.Suggestion) {
	var items []widget.Item
	for _, extension := range composition.Extensions(s) {
		extend := func() { t.rewrite(composition.Plan, extension.Expression) }
		items = append(items, widget.Item{Label: extension.Role, Detail: extension.Expression, Handler: pane.Do(extend)})
	}
	widget.OpenMenu(t.host, "Add "+s.Skill, items)
}
