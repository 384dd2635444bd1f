package compose

import (
	"fmt"
	"strings"

	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/internal/check/tension"
	"skillbench/internal/front/cli/console"
)

// printComparison prints the tensions, the likeliest of the related pairs, and how much was read.
func printComparison(out *console.Printer, report composing.ComposeReport) {
	const mostRelated = 3
	printPairs := func(title, note string, pairs []tension.Pair) {
		if len(pairs) > 0 {
			out.Line()
			out.Line(console.Accent(title), console.Muted(" · "+note))
		}
		for _, pair := range pairs {
			printPair(out, pair)
		}
	}
	printPairs("Tensions", "advice, not sent", report.Tensions)
	related := report.Related[:min(len(report.Related), mostRelated)]
	printPairs("Both speak about", "for you to judge", related)
	out.Line()
	coverage := report.Coverage()
	if more := len(report.Related) - len(related); more > 0 {
		coverage += " --json has " + words.Count(more, "more related pair") + "."
	}
	if report.Judge == nil && composing.HasRivals(report.Plan) {
		coverage += " Add --judge for a model's opinion."
	}
	out.Aside(coverage)
	switch {
	case report.Judge == nil:
	case report.Judge.Stale:
		out.Line(console.Warn(report.Judge.String() + " --judge asks again."))
	default:
		out.Aside(report.Judge.String())
	}
}

func printPair(out *console.Printer, pair tension.Pair) {
	isTension := pair.Why != "" || pair.By == tension.ByModel
	if isTension {
		out.Line(console.Warn("  "+pair.Topic.Subject().Title), console.Muted(" · "+composing.TensionSource(pair)))
	} else {
		out.Line(console.Plain("  " + strings.Join(pair.Shared, ", ")))
	}
	var columns [2]console.Column
	for i, line := range pair.Lines {
		columns[i] = console.Column{
			Title: console.Accent(line.Skill),
			Text:  "“" + line.Text + "”",
			Foot:  console.Muted(fmt.Sprintf("%s:%d", out.Place.Short(line.Path), line.Line)),
		}
	}
	out.SideBySide("    ", columns[0], columns[1])
	if pair.By == tension.ByModel && pair.Why != "" {
		out.Line(console.Plain("    The model says: " + pair.Why))
	}
	if isTension {
		out.Line(console.Plain("    " + pair.Outcome.String()))
	}
}
