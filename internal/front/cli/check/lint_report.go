package check

import (
	"fmt"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/app/linting"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/model"
)

// printFixes names the files that were repaired, and says why other fixable findings stay.
func printFixes(p *console.Printer, fixes []linting.Fix) {
	const mostShown = 5
	for _, fix := range fixes {
		for _, reason := range fix.Left[:min(len(fix.Left), mostShown)] {
			p.Line(console.Warn("not fixed "), p.Path(fix.Path), console.Plain(": "+reason.Error()))
		}
		if more := len(fix.Left) - mostShown; more > 0 {
			p.Aside("and " + words.Number(more) + " more in that file")
		}
		if fix.Applied {
			p.Line(console.Good("fixed "), p.Path(fix.NewPath), console.Muted(" ["+strings.Join(fix.Rules, ", ")+"]"))
		}
	}
}

func printRepairs(c *command.Call, report linting.Report) {
	for _, repair := range report.Repairs {
		c.Out.Patch(repair.Diff)
	}
}

func (style lintStyle) printFindings(c *command.Call, report linting.Report) {
	root := report.Place.Dir
	if top, inRepository := paths.GitRoot(root); inRepository {
		root = top
	}
	shown := report.Diagnostics
	if !style.hints {
		shown = app.AtLeast(model.Warning, shown)
	}
	switch style.format {
	case "sarif":
		console.JSON(c.Out, lint.AsSARIF(report.Diagnostics, root))
		return
	case "github":
		c.Out.Each(console.Plain(""), lint.AsAnnotations(shown, root)...)
	default:
		style.printText(c, report, shown)
	}
	c.Out.Flush()
	for _, note := range report.Notes {
		c.Err.Aside(note)
	}
	tally := lint.Count(report.Diagnostics)
	summary := fmt.Sprintf("%s: %s%s", report.Examined(), tally, leftOut(report))
	if tally.Hints > 0 && !style.hints {
		summary += " (--hints shows them)"
	}
	c.Err.Aside(summary)
}

func (style lintStyle) printText(c *command.Call, report linting.Report, shown []model.Diagnostic) {
	if style.summary {
		printByRule(c.Out, report.ByRule, true)
		return
	}
	printWithSource(c.Out, shown)
	if needsSummary(shown) {
		c.Out.Flush()
		c.Err.Line()
		printByRule(c.Err, report.ByRule, style.hints)
	}
}

func printWithSource(out *console.Printer, found []model.Diagnostic) {
	for i, line := range lint.LinesNear(found) {
		d := found[i]
		out.Headline(d)
		if line != "" && line != "---" {
			out.Caret(d, fmt.Sprintf("  %4d | ", d.Line), line, 1)
		}
		out.Remedy(d)
	}
}
