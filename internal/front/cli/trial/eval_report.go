package trial

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"skillbench/internal/app/evaluate"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/run/evals"
	"skillbench/model"
)

func (o *evalOptions) print(c *command.Call, report evaluate.EvalReport) {
	switch {
	case o.junit || o.format == "junit":
		c.Out.Exact(report.JUnit(c.Out.Place))
	case o.markdown || o.format == "markdown":
		c.Out.Exact(report.Markdown())
	case len(report.Skills) == 0:
		c.Err.Aside("No skill has an eval file. Put cases in evals/trigger_evals.json or evals/evals.json, beside SKILL.md.")
	case report.DryRun:
		o.printDryRun(c, report)
	default:
		o.printResults(c, report)
	}
}

func (o *evalOptions) printDryRun(c *command.Call, report evaluate.EvalReport) {
	c.Out.Aside(report.Conditions())
	for _, skill := range report.Skills {
		cases := words.Count(len(skill.Triggers), "trigger case") + ", " + words.Count(len(skill.Evals), "output case")
		c.Out.Line(console.Accent(skill.Name), console.Plain("  "+cases))
		c.Out.Findings(skill.Diagnostics, model.Error)
		for _, row := range skill.Rows(report.Method) {
			if row.Status == evals.Erred && row.Kind != evals.FaultKind {
				printRow(c.Out, row)
			}
		}
	}
	c.Out.Line(console.Plain("A run would make " + report.Estimate.String() + "."))
	if report.Kept > 0 {
		c.Out.Aside("That leaves out " + words.Count(report.Kept, "result") + " kept from earlier runs.")
	}
	if report.Estimate.Calls > o.request.MaxCalls {
		c.Out.Line(console.Warn(fmt.Sprintf("It would stop at the limit of %d; raise --max-calls.", o.request.MaxCalls)))
	}
	c.Out.Flush()
	o.printNotes(c, report)
}

func (o *evalOptions) printResults(c *command.Call, report evaluate.EvalReport) {
	c.Out.Aside(report.Conditions())
	for _, skill := range report.Skills {
		c.Out.Line()
		c.Out.Line(console.Accent(skill.Name))
		o.printSkill(c.Out, skill, report.Method)
	}
	printSteals(c.Out, report.Steals)
	c.Out.Line()
	cost := ""
	if report.Calls+report.Kept > 0 {
		spent := words.Count(report.Calls, "call")
		if o.request.Drive == "" { // A driven agent is stopped before it tells its tokens.
			spent += fmt.Sprintf(", %s tokens in and %s out", words.Number(report.Usage.In), words.Number(report.Usage.Out))
		}
		cost = " " + spent + "; " + words.Count(report.Kept, "result") + " kept from earlier runs."
	}
	c.Out.Line(console.Plain(report.Summary.String()+"."), console.Muted(cost))
	c.Out.Flush()
	o.printNotes(c, report)
}

func printSteals(out *console.Printer, steals []evals.Steal) {
	const mostListed = 10
	if len(steals) > 0 {
		out.Line()
	}
	for _, steal := range steals[:min(len(steals), mostListed)] {
		out.Line(console.Warn(steal.String()))
	}
	if len(steals) > mostListed {
		out.Aside(fmt.Sprintf("and %s more such pairs, which --json lists", words.Number(len(steals)-mostListed)))
	}
}

func (o *evalOptions) printNotes(c *command.Call, report evaluate.EvalReport) {
	c.Asides(report.Notes)
	if report.Model == "" && report.Method == evals.WordMatch && !o.request.WordMatch {
		c.Err.Aside("To run the cases on a model, add --runtime and --model, or put them in your settings.")
	}
	hasOnlyOutputs := func(skill evals.SkillResult) bool { return len(skill.Triggers) == 0 && len(skill.Evals) > 0 }
	if o.request.Only == "" && slices.ContainsFunc(report.Skills, hasOnlyOutputs) {
		c.Err.Aside("For a skill with no trigger cases, --prompts tries the prompts of its output cases.")
	}
}

func (o *evalOptions) printSkill(out *console.Printer, skill evals.SkillResult, method string) {
	skipped := 0
	for _, row := range skill.Rows(method) {
		if row.Status == evals.Skipped {
			skipped++
		} else if row.Kind != evals.FaultKind {
			printRow(out, row)
		}
	}
	if skipped > 0 {
		out.Aside("  " + words.Count(skipped, "output case") + " skipped, for lack of a model")
	}
	for _, comparison := range skill.Comparisons {
		out.Line(console.Plain("  " + comparison.String()))
	}
	for _, note := range skill.Notes {
		out.Aside("  " + note)
	}
	out.Findings(skill.Diagnostics, model.Warning)
	if o.outputs {
		for _, c := range skill.Evals {
			printOutputs(out, "#"+c.ID+" with the skill", c.With)
			printOutputs(out, "#"+c.ID+" without the skill", c.Without)
			printOutputs(out, "#"+c.ID+" before", c.Before)
		}
	}
}

func statusMark(status evals.Status) console.Span {
	switch status {
	case evals.Passed:
		return console.Good("  pass   ")
	case evals.Failed:
		return console.Bad("  FAIL   ")
	case evals.Erred:
		return console.Bad("  ERROR  ")
	default:
		return console.Muted("  -      ")
	}
}

func printRow(out *console.Printer, row evals.Row) {
	const indent = "         "
	out.Line(statusMark(row.Status), console.Muted(row.Kind+": "), console.Plain(words.Excerpt(row.Title, 100)))
	outcome := row.Outcome
	if row.Status == evals.Failed || row.Status == evals.Erred {
		outcome += fmt.Sprintf(" (%s:%d)", out.Place.Short(row.Path), row.Line)
	}
	out.Aside(indent + outcome)
	for _, detail := range row.Details {
		out.Line(console.Bad(indent+"✗ "), console.Plain(console.OneLine(detail)))
	}
}

func printOutputs(out *console.Printer, title string, outputs []evals.Output) {
	for i, output := range outputs {
		out.Line()
		out.Line(console.Accent(fmt.Sprintf("  %s, run %d", title, i+1)))
		out.Each(console.Muted("  │ "), strings.Split(output.Text+output.Error, "\n")...)
		for _, grade := range output.Grades {
			out.Line(statusMark(grade.Status), console.Plain(console.OneLine(grade.String())))
		}
	}
}

// progressBar draws over one line of a terminal. A pipe gets nothing.
type progressBar struct {
	printer *console.Printer
	isShown bool
}

func (b *progressBar) show(now evals.Progress) {
	if !b.printer.Terminal || now.Steps == 0 {
		return
	}
	const width = 24
	filled := width * now.Done / now.Steps
	text := fmt.Sprintf("%s%s %d/%d steps, %s", strings.Repeat("█", filled), strings.Repeat("░", width-filled),
		now.Done, now.Steps, words.Count(now.Calls, "call"))
	if now.Errors > 0 {
		text += ", " + words.Count(now.Errors, "error")
	}
	b.clear()
	b.printer.Raw(text)
	b.printer.Flush()
	b.isShown = true
}

func (b *progressBar) clear() {
	if b.isShown {
		b.printer.Raw("\r" + ansi.EraseEntireLine)
		b.printer.Flush()
	}
}
