package evaltab

import (
	"slices"

	"skillbench/internal/base/words"
	"skillbench/internal/run/evals"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// stealRows shows who takes the requests of the selected skill, and whose requests it takes.
func (t *Tab) stealRows(width int) []widget.Row {
	var rows []widget.Row
	if score := t.scoreOf(&t.groups[0]); score.passed+score.failed > 0 {
		title := draw.Title("On " + t.stored.report.Method)
		rows = append(content.Section(title, t.stealsAmong(t.stored.report.Steals, width)), widget.Row{})
	}
	return append(rows, content.Section(draw.Title("In the word match"), t.stealsAmong(t.board.Report.Steals, width))...)
}

func (t *Tab) stealsAmong(steals []evals.Steal, width int) (rows []widget.Row) {
	g := t.group()
	steals = slices.DeleteFunc(slices.Clone(steals), func(s evals.Steal) bool { return !g.has(s.From) && !g.has(s.By) })
	if len(steals) == 0 && g.skill == nil {
		return content.Lines(themes.Muted, "No skill takes a test request of another.")
	} else if len(steals) == 0 {
		return content.Lines(themes.Muted, "No skill takes a test request of "+g.name()+", and it takes none.")
	}
	most := 0
	for _, steal := range steals {
		most = max(most, len(steal.Queries))
	}
	for _, steal := range steals {
		count := len(steal.Queries)
		line := append(bar(themes.Orange, float64(count)/float64(most), min(most, 6)),
			draw.In(themes.Orange, " "+steal.By).With(draw.Bold),
			draw.Muted(" takes "+words.Number(count)+" from "),
			draw.Text(steal.From).With(draw.Bold))
		rows = append(rows, widget.Row{Line: line, Hang: 2})
		for _, query := range steal.Queries {
			rows = append(rows, widget.Row{Line: draw.Line{draw.Muted("  " + words.OneLine(query))}.Clip(width)})
		}
	}
	return rows
}
