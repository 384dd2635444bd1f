package skills

import (
	"context"
	"fmt"
	"slices"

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

func (r request) layersPage(ctx context.Context) (page, error) {
	short := query.Place(r.snapshot).Short
	copyRow := func(verdict draw.Span, c layers.Copy) widget.Row {
		row := content.Labelled(verdict, 9, draw.Label(c.Layer).With(draw.Bold), draw.Text(" "+short(c.Skill.Path)))
		row.From = pane.Place{Path: c.Skill.Path, Line: 1}
		if c.Skill.Broken() {
			row.Line = append(row.Line, draw.In(themes.Bad, " (broken)"))
		}
		return row
	}
	var rows []widget.Row
	survey := r.agents.InPlace
	if r.agents.AsIfInstalled {
		survey = r.agents.Survey
	}
	for _, line := range survey().Disagreements(r.entry.Skill) {
		rows = append(rows, content.Labelled(content.Sign(model.Warning), 2, draw.In(themes.Warn, line)))
	}
	if len(rows)+len(r.entry.Masked) > 0 {
		rows = append(rows, content.Say(draw.Muted("By skillbench's own order of layers:")))
	}
	rows = append(rows, copyRow(draw.In(themes.Good, "● wins"), r.entry.Copy))
	rows = append(rows, r.otherPlaces(r.entry.Copy)...)
	var diffs []widget.Row
	for _, loser := range r.entry.Masked {
		if ctx.Err() != nil {
			return page{}, ctx.Err()
		}
		summary, difference := r.compare(loser)
		reason := append(draw.Line{draw.Muted(r.entry.Beats(loser))}, summary...)
		rows = append(rows, copyRow(draw.Muted("○ masked"), loser), content.Labelled(draw.Space(1), 9, reason...))
		rows = append(rows, r.otherPlaces(loser)...)
		from := draw.In(themes.Bad, "- "+string(loser.Layer))
		to := draw.In(themes.Good, "  + "+string(r.entry.Layer))
		diffs = append(diffs, widget.Row{}, content.Heading(from, to))
		diffs = append(diffs, difference...)
	}
	namesakes := r.namesakes()
	if len(r.entry.Masked)+len(r.entry.Places)+len(namesakes) == 0 {
		rows = append(rows, content.Labelled(draw.Space(1), 9, draw.Muted("no other copy has this name")))
	}
	return r.pageOf(r.entry.Skill, slices.Concat(rows, namesakes, diffs)), nil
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
			rows = append(rows, content.Labelled(draw.In(themes.Cyan, "  also"), 9, path, kind))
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

// compare says how the winner differs from a copy that it masks: in a few words, and line by line.
func (r request) compare(loser layers.Copy) (summary draw.Line, rows []widget.Row) {
	unified, err := inspect.Compare(r.snapshot, loser, r.entry.Copy)
	switch {
	case err != nil:
		return nil, content.Failure(err)
	case unified == "":
		rows = content.Lines(themes.Muted, "The text and resources are the same.")
		return draw.Line{draw.Muted("; the copies are the same")}, rows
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
