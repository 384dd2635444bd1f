package skills

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/diff"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// layersPage gives one answer: the copies in the view's order, and beneath them each view that disagrees.
func (r request) layersPage(ctx context.Context) (page, error) {
	rows := []widget.Row{content.Say(draw.Muted("In skillbench's own run, mcp and serve:"))}
	if r.view.Agent != nil {
		rows[0] = content.Say(draw.Muted("In " + r.view.Name() + ":"))
	}
	var diffs []widget.Row
	var lastReason string
	apart, original := r.sidesApart()
	for i, c := range r.stack() {
		if ctx.Err() != nil {
			return page{}, ctx.Err()
		}
		verdict, reason := r.standing(c)
		row := r.copyRow(verdict, c)
		if i > 0 {
			summary, difference := r.compare(c)
			if summary == nil {
				row.Line = append(row.Line, draw.Muted(" (identical)"))
			}
			from := draw.In(themes.Bad, "- "+query.OriginOf(r.snapshot, c))
			to := draw.In(themes.Good, "  + "+query.OriginOf(r.snapshot, r.entry.Copy))
			if c.Skill.Path != original && summary != nil {
				heading := content.Heading(append(draw.Line{from, to, draw.Space(1)}, summary...)...)
				diffs = slices.Concat(diffs, []widget.Row{{}, heading}, difference)
			}
		}
		rows = append(rows, row)
		if len(reason) > 0 && reason.String() != lastReason {
			rows = append(rows, content.Labelled(draw.Space(1), verdictWidth, reason...))
		}
		lastReason = reason.String()
		rows = append(rows, r.otherPlaces(c)...)
	}
	namesakes := r.namesakes()
	if len(r.entry.Masked)+len(r.entry.Places)+len(namesakes) == 0 {
		rows = append(rows, content.Labelled(draw.Space(1), verdictWidth, draw.Muted("no other copy has this name")))
	}
	provenance := inspect.ProvenanceOf(r.own, r.entry.Skill)
	return r.pageOf(r.entry.Skill, slices.Concat(rows, namesakes, r.dissent(), originRows(provenance), apart, diffs)), nil
}

const verdictWidth = 10

// stack returns the entry's copies, those that the view comes nearest to loading first.
func (r request) stack() []layers.Copy {
	copies := r.entry.Copies()
	gravity := func(c layers.Copy) int {
		state, _ := r.view.StateOf(c.Skill.Path)
		return slices.Index(survey.States(), state)
	}
	slices.SortStableFunc(copies[1:], func(a, b layers.Copy) int { return gravity(a) - gravity(b) })
	return copies
}

// standing says in a word how a copy fares in the view, and why if it does not simply win.
func (r request) standing(c layers.Copy) (verdict draw.Span, reason draw.Line) {
	wins, isFirst := draw.In(themes.Good, "● wins"), c.Skill.Path == r.entry.Skill.Path
	switch {
	case r.view.Agent == nil && isFirst:
		return wins, nil
	case r.view.Agent == nil:
		return draw.Muted("○ masked"), draw.Line{draw.Muted(r.entry.Beats(c))}
	}
	judged := r.view.Verdict(c.Skill.Path)
	dissent := r.view.Survey.Dissent(r.view.Agent, c.Skill)
	switch {
	case judged.State == survey.Ambiguous:
		return draw.In(themes.Warn, "◐ ties"), draw.Line{draw.In(themes.Warn, dissent)}
	case slices.Contains([]survey.State{survey.Masked, survey.Dropped, survey.Unread}, judged.State):
		return draw.Muted("○ " + string(judged.State)), draw.Line{draw.Muted(cmp.Or(dissent, judged.Reasons[0]))}
	case !isFirst:
		return draw.In(themes.Cyan, "● loads"), draw.Line{draw.Muted(judged.Reasons[0])}
	case dissent != "":
		return wins, draw.Line{draw.In(themes.Warn, dissent)}
	}
	return wins, nil
}

func (r request) copyRow(verdict draw.Span, c layers.Copy) widget.Row {
	path := draw.Text(" " + query.Place(r.snapshot).Short(c.Skill.Path))
	row := content.Labelled(verdict, verdictWidth, content.Origin(r.snapshot, c).With(draw.Bold), path)
	row.From = pane.Place{Path: c.Skill.Path, Line: 1}
	if c.Skill.Broken() {
		row.Line = append(row.Line, draw.In(themes.Bad, " (broken)"))
	}
	return row
}

// dissent has a line for each other view in which the top of the stack does not win.
func (r request) dissent() []widget.Row {
	taken := r.view.Survey
	if taken == nil {
		taken = r.agents.Survey()
	}
	var rows []widget.Row
	for _, line := range r.view.Dissent(taken, r.own, r.entry.Skill) {
		rows = append(rows, content.Labelled(content.Sign(model.Warning), 2, draw.Text(line)))
	}
	if rows == nil {
		return nil
	}
	title := "Elsewhere"
	if taken.Env.Installation != nil {
		title += ", as if installed"
	}
	return append([]widget.Row{{}, content.Heading(draw.Title(title))}, rows...)
}

var placeWords = map[layers.PlaceKind]string{
	layers.Link:          "a link",
	layers.TextLink:      "a link that Git wrote as text",
	layers.IdenticalCopy: "an identical copy",
	layers.Mirror:        "a mirror",
	layers.Translation:   "a translation",
}

// otherPlaces lists the links, mirrors and identical copies that were folded into a copy.
func (r request) otherPlaces(c layers.Copy) []widget.Row {
	var rows []widget.Row
	for _, place := range r.entry.Places {
		if place.Of == c.Skill.Path {
			path := draw.Text(query.Place(r.snapshot).Short(place.Path))
			kind := draw.Muted(" (" + placeWords[place.Kind] + ")")
			rows = append(rows, content.Labelled(draw.In(themes.Cyan, "  also"), verdictWidth, path, kind))
		}
	}
	return rows
}

// namesakes lists the other skills that share this one's name without masking it, as those of other plugins do.
func (r request) namesakes() []widget.Row {
	var rows []widget.Row
	for _, other := range r.snapshot.Namesakes(r.entry.Skill.OwnName()) {
		if other.Skill.Path == r.entry.Skill.Path {
			continue
		}
		likeness := "  has a different text"
		if other.Skill.SameText(r.entry.Skill) {
			likeness = "  has the same text"
		}
		rows = append(rows, linkToSkill(content.Say(draw.Text(other.Skill.FullName()), draw.Muted(likeness)), other.Skill))
	}
	if rows == nil {
		return nil
	}
	return append([]widget.Row{{}, content.Heading(draw.Title("Other skills with this name"))}, rows...)
}

// compare says how the winner differs from a copy that it masks: in two numbers, and line by line.
// It returns nothing if their texts and resources are the same.
func (r request) compare(loser layers.Copy) (summary draw.Line, rows []widget.Row) {
	unified, err := inspect.Compare(r.snapshot, loser, r.entry.Copy)
	switch {
	case err != nil:
		return draw.Line{content.Sign(model.Error)}, content.Failure(err)
	case unified == "":
		return nil, nil
	}
	lines := diff.Split(unified)
	count := map[diff.Kind]int{}
	for _, line := range lines {
		count[line.Kind]++
	}
	added := draw.In(themes.Good, fmt.Sprint(" +", count[diff.Added]))
	removed := draw.In(themes.Bad, fmt.Sprint(" -", count[diff.Removed]))
	return draw.Line{added, removed}, content.Diff(lines)
}
