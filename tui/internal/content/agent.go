package content

import (
	"skillbench/internal/agents"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// Verdict shows how a file fares in an agent, and why.
func Verdict(verdict agents.Verdict) []widget.Row {
	var rows []widget.Row
	label := draw.Label(verdict.State).With(draw.Bold)
	for _, reason := range verdict.Reasons {
		rows = append(rows, Labelled(label, 10, draw.Text(reason)))
		label = draw.Space(1)
	}
	return rows
}

// Invocation shows what an agent sends, or why it sends nothing.
func Invocation(invocation agents.Invocation, err error) []widget.Row {
	if err != nil {
		return Failure(err)
	}
	var rows []widget.Row
	for _, note := range invocation.Notes {
		rows = append(rows, Say(draw.In(themes.Warn, note)))
	}
	for _, part := range invocation.Parts {
		rows = append(rows, Section(draw.In(themes.Blue, part.Role), Exact(part.Text))...)
	}
	return rows
}
