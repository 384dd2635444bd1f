package check

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/linting"
	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/model"
)

// filterFlags adds the flags that narrow what lint reports.
func filterFlags(cmd *cobra.Command, filter *linting.Filter) {
	flags := cmd.Flags()
	flags.StringSliceVar(&filter.Rules, "rule", nil,
		"report and repair only the rule with this `ID`, hints too (repeatable)")
	flags.StringVar(&filter.Since, "since", "",
		"report only what is new since the git revision `REV`; \"BRANCH...\" is the merge base with a branch")
	flags.StringVar(&filter.Baseline, "baseline", "", "leave out the findings that `FILE` holds, in place of the project's "+
		linting.BaselineName)
	flags.BoolVar(&filter.NoBaseline, "no-baseline", false, "also report the findings in "+linting.BaselineName)
	flags.BoolVar(&filter.UpdateBaseline, "update-baseline", false, "write the present findings to the baseline")
	command.CompleteFlag(cmd, "rule", lint.RuleIDs()...)
}

// refuseEmpty catches a variable of a CI job that was not set, which would otherwise switch its flag off.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag.Changed && strings.Trim(flag.Value.String(), "[] ") == "" {
			return app.BadRequest("the value of --%s is empty", name)
		}
	}
	return nil
}

// printByRule prints the number of findings of each rule. Without hints, it leaves out the rules that gave only those.
func printByRule(p *console.Printer, counts []lint.RuleCount, withHints bool) {
	var table console.Table
	for _, count := range counts {
		if withHints || count.Severity != model.Info {
			table.Add(console.Plain(words.Number(count.Count)), console.Label(count.Severity),
				console.Plain(count.Rule), console.Muted("in "+words.Count(count.Files, "file")))
		}
	}
	p.Table(table)
}

// needsSummary reports whether there are too many findings to take in one by one.
func needsSummary(shown []model.Diagnostic) bool {
	const mostAtAGlance = 10
	isOfOtherRule := func(d model.Diagnostic) bool { return d.Rule != shown[0].Rule }
	return len(shown) > mostAtAGlance && slices.ContainsFunc(shown, isOfOtherRule)
}

// leftOut says which findings the tally of a report does not count.
func leftOut(report linting.Report) string {
	text := ""
	if report.Since != nil {
		text = " new since " + report.Since.String()
	}
	if report.InBaseline > 0 {
		text += ", besides " + words.Number(report.InBaseline) + " in the baseline"
	}
	return text
}

// checkFilter refuses a filter that is wrong in itself, or that the rest of the request would not obey.
func checkFilter(r linting.Request) error {
	for _, id := range r.Rules {
		if _, exists := lint.RuleOf(id); !exists {
			return app.BadRequest("there is no rule %q%s (--rules lists them)", id, words.Hint(id, lint.RuleIDs()))
		}
	}
	switch {
	case r.NoBaseline && (r.UpdateBaseline || r.Baseline != ""):
		return app.BadRequest("--no-baseline cannot be used with --baseline or --update-baseline")
	case r.UpdateBaseline && (r.Since != "" || r.Diff):
		return app.BadRequest("--update-baseline records every finding, so it cannot be used with --since or --diff")
	case r.Since != "" && (r.Fix || r.Diff):
		return app.BadRequest("--fix and --diff repair all that they can, whatever --since says; " +
			"name the skills or the rules to repair instead")
	}
	return nil
}
