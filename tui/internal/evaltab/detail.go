package evaltab

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/app/evaluate"
	"skillbench/internal/base/words"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/run/evals"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
	"skillbench/tui/internal/wordmatch"
)

func kindOf(c evaluate.BoardCase) string {
	switch {
	case c.Fault != nil:
		return "broken eval file"
	case c.Eval != nil:
		return strings.TrimSpace("output case " + c.Eval.ID + " " + c.Eval.Name)
	}
	return c.Match.Expectation()
}

func labelled(label string, text ...draw.Span) widget.Row {
	const labelWidth = 11
	return content.Labelled(draw.Muted(label), labelWidth, text...)
}

// caseRows tells all that is known of a case. The results come first, since a small box shows only its first rows.
func (t *Tab) caseRows(c evaluate.BoardCase, width int) []widget.Row {
	if c.Fault != nil {
		return faultRows(*c.Fault)
	}
	var rows []widget.Row
	if c.Eval != nil && c.Eval.Fault != "" {
		rows = append(rows, content.Say(inStatus(evals.Erred, c.Eval.Fault)))
	}
	result := t.resultOf(c)
	rows = append(rows, matchRows(c)...)
	rows = append(rows, t.modelRows(result)...)
	rows = append(rows, content.Heading(draw.Title("Request")))
	for line := range strings.Lines(c.Match.Query) {
		rows = append(rows, widget.Row{Line: wordmatch.WithWords(strings.TrimRight(line, "\r\n"), c.Standing.Own.Matched)})
	}
	if c.Eval == nil {
		return rows
	}
	if len(c.Eval.Files) > 0 {
		rows = append(rows, labelled("files", draw.Text(strings.Join(c.Eval.Files, ", "))))
	}
	if pairs := pairsOf(result.outputs); len(pairs) > 0 {
		return append(rows, pairs[t.pair%len(pairs)].rows(width)...)
	}
	return append(rows, criteriaRows(*c.Eval)...)
}

func faultRows(fault model.Diagnostic) []widget.Row {
	return []widget.Row{
		content.Say(inStatus(evals.Erred, fmt.Sprintf("line %d: %s", fault.Line, fault.Message))),
		content.Say(draw.Muted(fault.Remedy)),
		content.Key(action.OpenEvalFile, 3, "Open the file at this line"),
	}
}

func matchRows(c evaluate.BoardCase) []widget.Row {
	if c.Match.Status == evals.Erred {
		return []widget.Row{labelled("word match", inStatus(evals.Erred, c.Match.Error))}
	}
	standing := c.Standing
	place := fmt.Sprintf("place %d", standing.Place)
	if standing.Place == 0 {
		place = "no word matches"
	}
	line := []draw.Span{inStatus(c.Match.Status, place)}
	switch {
	case standing.Rival.Name == "":
	case standing.Place == 1:
		line = append(line, draw.Muted(", ahead of "+standing.Rival.Name))
	default:
		line = append(line, draw.Muted("; first is "), draw.In(themes.Orange, standing.Rival.Name))
	}
	rows := []widget.Row{labelled("word match", line...)}
	if standing.Place != 1 && c.Match.ShouldTrigger {
		rows = append(rows, wordsRow("missing", themes.Warn, standing.Missing)...)
	}
	rows = append(rows, wordsRow("matched", themes.Accent, standing.Own.Matched)...)
	rows = append(rows, wordsRow("not for", themes.Violet, standing.Own.Excluded)...)
	if hasFlipped(c.Match) {
		before := evals.TriggerResult{Tally: *c.Match.Before}
		rows = append(rows, labelled("before", inStatus(before.Status, before.Outcome(evals.WordMatch))))
	}
	return rows
}

// wordsRow returns no row for no words.
func wordsRow(label string, role themes.Role, words []string) []widget.Row {
	if len(words) == 0 {
		return nil
	}
	return []widget.Row{labelled(label, draw.In(role, strings.Join(words, ", ")))}
}

func (t *Tab) modelRows(result caseResult) (rows []widget.Row) {
	add := func(label string, status evals.Status, isStale bool, outcome string) {
		switch {
		case isStale:
			rows = append(rows, labelled(label, draw.In(themes.Warn, "stale"),
				draw.Muted(", from before a change: "+string(status)+", "+outcome)))
		case status != "":
			rows = append(rows, labelled(label, inStatus(status, outcome)))
		}
	}
	add("model", result.trigger.Status, result.isTriggerStale, result.trigger.Outcome(t.stored.report.Method))
	add("output", result.outputs.Status, result.isOutputsStale, result.outputs.Outcome())
	return rows
}

func criteriaRows(c evalfile.Eval) (rows []widget.Row) {
	if c.ExpectedOutput != "" {
		rows = content.Section(draw.Title("Expected output"), content.Lines(themes.Text, c.ExpectedOutput))
	}
	if len(c.Assertions) > 0 {
		rows = append(rows, content.Heading(draw.Title("Assertions")))
	}
	for _, assertion := range c.Assertions {
		rows = append(rows, content.Labelled(draw.Muted("·"), 2, draw.Text(words.OneLine(assertionText(assertion)))))
	}
	return rows
}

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
