package skills

import (
	"context"
	"time"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

func (r request) detailsPage(context.Context) (page, error) {
	const labelWidth = 12
	details := app.Describe(r.snapshot, r.entry)
	path := query.Place(r.snapshot).Short(details.Path)
	rows := []widget.Row{content.Labelled(draw.Label(details.Layer), labelWidth, draw.Text(path))}
	for _, fact := range details.Facts(time.Now()) {
		oneLine := words.OneLine(fact.Text)
		rows = append(rows, content.Labelled(draw.Muted(fact.Label), labelWidth, draw.Text(oneLine)))
	}
	if len(details.Diagnostics) > 0 {
		rows = append(rows, widget.Row{}, content.Heading(draw.Title("Findings")))
		rows = append(rows, content.Findings(details.Diagnostics)...)
	}
	rows = append(rows, widget.Row{}, content.Heading(draw.Title(words.Count(len(details.Resources), "resource"))))
	for _, resource := range details.Resources {
		note := draw.Muted("  " + sizeOf(resource))
		if resource.Refused != "" {
			note = draw.In(themes.Warn, "  "+resource.Refused+", and is never read")
		}
		rows = append(rows, widget.Row{Line: draw.Line{draw.Text(resource.Path), note}, Hang: 2})
	}
	return r.pageOf(r.entry.Skill, rows), nil
}

func sizeOf(resource model.Resource) string { return words.Count(int(resource.Size), "byte") }
