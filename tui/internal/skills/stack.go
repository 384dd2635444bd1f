package skills

import (
	"context"
	"fmt"

	"skillbench/internal/app"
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

func (r request) layerStack(ctx context.Context) []widget.Row {
	short := query.Place(r.snapshot).Short
	copyRow := func(verdict draw.Span, c layers.Copy) widget.Row {
		row := content.Labelled(verdict, 9, draw.Label(c.Layer).With(draw.Bold), draw.Text(" "+short(c.Skill.Path)))
		row.From = pane.Place{Path: c.Skill.Path, Line: 1}
		if c.Skill.Broken() {
			row.Line = append(row.Line, draw.In(themes.Bad, " (broken)"))
		}
		return row
	}
	rows := []widget.Row{copyRow(draw.In(themes.Good, "● wins"), r.entry.Copy)}
	var diffs []widget.Row
	for _, loser := range r.entry.Masked {
		if ctx.Err() != nil {
			return nil
		}
		summary, difference := r.compare(loser)
		reason := append(draw.Line{draw.Muted(r.entry.Beats(loser))}, summary...)
		rows = append(rows, copyRow(draw.Muted("○ masked"), loser), content.Labelled(draw.Space(1), 9, reason...))
		from := draw.In(themes.Bad, "- "+string(loser.Layer))
		to := draw.In(themes.Good, "  + "+string(r.entry.Layer))
		diffs = append(diffs, widget.Row{}, content.Heading(from, to))
		diffs = append(diffs, difference...)
	}
	if len(r.entry.Masked) == 0 {
		rows = append(rows, content.Labelled(draw.Space(1), 9, draw.Muted("no other copy has this name")))
	}
	for _, line := range r.agents.Survey().Disagreements(r.entry.Skill) {
		rows = append(rows, content.Labelled(content.Sign(model.Warning), 2, draw.In(themes.Warn, line)))
	}
	return append(rows, diffs...)
}

// compare says how the winner differs from a copy that it masks: in a few words, and line by line.
func (r request) compare(loser layers.Copy) (summary draw.Line, rows []widget.Row) {
	unified, err := app.Compare(r.snapshot, loser, r.entry.Copy)
	switch {
	case err != nil:
		return nil, content.Failure(err)
	case unified == "":
		return draw.Line{draw.Muted("; the same")}, content.Lines(themes.Muted, "The text and resources are the same.")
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
