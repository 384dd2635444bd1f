package content

import (
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/preview"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// NoDocumentsInOwnView stands above an instruction file or a subagent in skillbench's own view.
const NoDocumentsInOwnView = "skillbench's own run, mcp and serve do not send this file. Change the view to see it " +
	"as an agent sends it."

// Delivery shows what an agent sends of an instruction file or a subagent. Failing that, it shows the file.
func Delivery(delivery app.Delivery, text string) []widget.Row {
	rows := Verdict(delivery.Verdict)
	if len(delivery.Parts) == 0 {
		return append(rows, Section(draw.Muted("not sent; the file as it is"), File(delivery.Path, text))...)
	}
	rows = append(rows, sentIn("in the first request", delivery.Parts)...)
	return append(rows, sentIn("in the subagent's own request", delivery.Started)...)
}

func sentIn(title string, parts []survey.RequestPart) []widget.Row {
	if len(parts) == 0 {
		return nil
	}
	var text preview.Text
	for _, part := range parts {
		text = append(text, part.Text...)
	}
	return Section(draw.In(themes.Blue, title), Exact(text))
}
