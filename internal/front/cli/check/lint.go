// Package check holds the commands that review a change and find faults.
package check

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/linting"
	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
)

var lintFormats = []string{"text", "json", "sarif", "github"}

// lintStyle says how findings are printed.
type lintStyle struct {
	format         string
	hints, summary bool
}

func lintCommand(c *command.Call) *cobra.Command {
	request := linting.Request{Getenv: c.Getenv, Names: command.Flags}
	var style lintStyle
	cmd := &cobra.Command{
		Use:   "lint [PATH|NAME...]",
		Short: "Check skills for faults, and repair those that have one right answer",
		Long: "Check the skills at each PATH or of each NAME, or else those of the project, the home folder and packs. " +
			"It exits 1 on errors.",
		Example: `  skillbench lint
  skillbench lint skills/release-notes --spec
  skillbench lint --diff && skillbench lint --strict --format github
  skillbench lint --since origin/main... --strict
  skillbench lint --baseline lint-baseline.json --update-baseline
  skillbench lint --explain link-dead`,
	}
	flags := cmd.Flags()
	flags.StringVar(&style.format, "format", "text", "the `FORMAT` of the report: "+words.Or(lintFormats))
	flags.BoolVar(&c.JSON, "json", false, "the same as --format json")
	flags.BoolVar(&style.hints, "hints", false, "show findings of severity info too; JSON and SARIF always have them")
	flags.BoolVar(&request.Strict, "strict", false, "exit 1 on warnings too, and if no skill is found")
	flags.BoolVar(&request.Spec, "spec", false, "check exactly what the Agent Skills reference validator checks")
	flags.BoolVar(&request.SkipPacks, "skip-packs", false,
		"neither report nor repair the files of the home folder and of packs, which may not be yours")
	flags.BoolVar(&request.Fix, "fix", false, "repair the faults that have one right answer, then report the rest")
	flags.BoolVar(&request.Diff, "diff", false, "print the repairs and write nothing; exit 1 if there are any")
	flags.BoolVar(&style.summary, "summary", false, "print only the number of findings for each rule")
	filterFlags(cmd, &request.Filter)
	explained := flags.String("explain", "", "explain the rule with this `ID`")
	rules := flags.Bool("rules", false, "list the rules")
	c.AgentFlags(cmd, app.AllAgents)
	cmd.MarkFlagsMutuallyExclusive("agent", "spec")
	command.CompleteFlag(cmd, "format", lintFormats...)
	command.CompleteFlag(cmd, "explain", lint.RuleIDs()...)
	cmd.RunE = c.Start(func(args []string) error {
		if err := cmp.Or(c.CheckAgentOptions(), refuseEmpty(cmd, "since", "baseline", "rule")); err != nil {
			return err
		}
		if c.JSON && flags.Changed("format") && style.format != "json" {
			return app.BadRequest("--json and --format %s ask for different things; drop one", style.format)
		}
		c.JSON = c.JSON || style.format == "json"
		switch {
		case !slices.Contains(lintFormats, style.format):
			return app.BadRequest("--format takes %s, not %q", words.Or(lintFormats), style.format)
		case *rules:
			command.Print(c, linting.RulesReport{Rules: lint.Rules()}, printRules)
			return nil
		case *explained != "":
			return explainRule(c, *explained)
		}
		request.Targets = args
		style.hints = style.hints || len(request.Rules) > 0
		return runLint(c, request, style)
	})
	return cmd
}

func runLint(c *command.Call, request linting.Request, style lintStyle) error {
	if err := checkFilter(request); err != nil {
		return err
	}
	if request.Fix && !request.Diff {
		c.RecoverWrites()
	}
	if c.Agent.ID != "" {
		if err := c.PlaceAgent(); err != nil {
			return err
		}
	}
	request.Layers = c.Layers
	request.Agent = c.Agent
	request.Maskings = app.NewMaskingLog(c.Logger())
	report, err := linting.Lint(request)
	c.SetPlace(report.Place)
	printFixes(c.Err, report.Fixes)
	if err != nil {
		return err
	}
	c.Err.Warnings(report.AgentWarnings...)
	if request.Diff {
		command.Print(c, report, printRepairs)
	} else {
		command.Print(c, report, style.printFindings)
	}
	return cmp.Or(report.FixFailure, command.FailIf(report.Failed))
}

func printRules(c *command.Call, report linting.RulesReport) {
	var table console.Table
	for _, rule := range report.Rules {
		table.Add(console.Plain(rule.ID), console.Label(rule.Severity), console.Muted(rule.Reason))
	}
	c.Out.Table(table)
}

func explainRule(c *command.Call, id string) error {
	rule, ok := lint.RuleOf(id)
	if !ok {
		return app.BadRequest("there is no rule %q%s (--rules lists them)", id, words.Hint(id, lint.RuleIDs()))
	}
	command.Print(c, rule, printRule)
	return nil
}

func printRule(c *command.Call, rule lint.Rule) {
	c.Out.Line(console.Accent(rule.ID), console.Plain(" ("), console.Label(rule.Severity), console.Plain(")"))
	c.Out.Line(console.Plain(rule.Reason))
	c.Out.Line(console.Plain("Remedy: " + rule.Remedy + "."))
	if rule.Fixable {
		c.Out.Line(console.Plain("lint --fix repairs it where there is one right answer."))
	}
}

// Commands are the commands of this group.
var Commands = []command.Maker{
	changesCommand,
	lintCommand,
}
