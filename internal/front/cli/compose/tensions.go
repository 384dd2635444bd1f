package compose

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/internal/check/tension"
	"skillbench/internal/front/cli/console"
)

// printComparison prints the tensions, the rulings, the likeliest of the related pairs, and how much was read.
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
	open := unruled(report.Tensions)
	printPairs("Tensions", "advice, not sent", open)
	if len(open) > 0 {
		out.Aside("  To decide one, run " + settleLine(out, open[0]))
	}
	if len(report.Rulings) > 0 {
		out.Line()
		out.Line(console.Accent("Rulings"), console.Muted(" · your decisions, by the protocol's rule 2"))
	}
	for _, r := range report.Rulings {
		printRuling(out, r)
	}
	unjudged := unruled(report.Related)
	related := unjudged[:min(len(unjudged), mostRelated)]
	printPairs("Both speak about", "for you to judge", related)
	out.Line()
	coverage := report.Coverage()
	if more := len(unjudged) - len(related); more > 0 {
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

// unruled leaves out the pairs that are shown among the rulings.
func unruled(pairs []tension.Pair) []tension.Pair {
	return slices.DeleteFunc(slices.Clone(pairs), func(pair tension.Pair) bool { return pair.Outcome.Ruling != "" })
}

func placeOf(out *console.Printer, line tension.Line) string {
	return fmt.Sprintf("%s:%d", out.Place.Short(line.Path), line.Line)
}

// settleLine returns the command by which the first line of a pair would win.
func settleLine(out *console.Printer, pair tension.Pair) string {
	first, second := words.ShellWord(placeOf(out, pair.Lines[0])), words.ShellWord(placeOf(out, pair.Lines[1]))
	return "skillbench settle " + first + " --over " + second
}

// printLines prints two lines side by side. One without a number is gone.
func printLines(out *console.Printer, lines []tension.Line) {
	var columns [2]console.Column
	for i, line := range lines {
		columns[i] = console.Column{
			Title: console.Accent(line.Skill),
			Text:  "“" + line.Text + "”",
			Foot:  console.Muted(placeOf(out, line)),
		}
		if line.Line == 0 {
			columns[i].Foot = console.Warn("gone")
		}
	}
	out.SideBySide("    ", columns[0], columns[1])
}

func printPair(out *console.Printer, pair tension.Pair) {
	isTension := pair.Why != "" || pair.By == tension.ByModel
	if isTension {
		out.Line(console.Warn("  "+pair.Topic.Subject().Title), console.Muted(" · "+composing.TensionSource(pair)))
	} else {
		out.Line(console.Plain("  " + strings.Join(pair.Shared, ", ")))
	}
	printLines(out, pair.Lines)
	if pair.By == tension.ByModel && pair.Why != "" {
		out.Line(console.Plain("    The model says: " + pair.Why))
	}
	if isTension {
		out.Line(console.Plain("    " + pair.Outcome.String()))
	}
}
