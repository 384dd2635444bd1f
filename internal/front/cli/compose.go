package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/format/runspec"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
	"skillbench/themes"
)

type composeFlags struct {
	input                     string
	options                   preview.Options
	text, strict, json, watch bool
}

func (a *invocation) composeCommand() *cobra.Command {
	var flags composeFlags
	cmd := &cobra.Command{
		Use:   "compose EXPR|SENTENCE",
		Short: "Dry-run a composition: its decisions and each stage's exact text",
		Long: `Dry-run a composition: its decisions and each stage's exact text. No model is called.

  /a | /b   a pipeline: b works on a's output (also -> and →)
  /a + /b   layers: both shape one output
  /a?       a only advises
  /a!       a wins its domain

Put the expression in single quotes, or the shell takes the | for its own.
Text that does not start with a slash is read as a sentence.`,
		Example: `  skillbench compose '/blog technical | /caveman lite'
  skillbench compose '/postmortem + /caveman' --input @notes.md --text
  skillbench compose '/blog + /painter?' --strict --json
  skillbench compose 'Write a postmortem, then compress it'`,
		Args:              takesText("an EXPR such as '/blog | /caveman'"),
		ValidArgsFunction: a.completeExpression,
	}
	inputFlag(cmd, &flags.input)
	flags.options.Inputs = setFlag(cmd)
	cmd.Flags().BoolVar(&flags.text, "text", false, "print each stage's exact text too")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "exit 1 if a domain is contested or a skill is broken")
	cmd.Flags().BoolVar(&flags.options.NoProtocol, "no-protocol", false, "leave the protocol out of the system blocks")
	cmd.Flags().StringArrayVar(&flags.options.Handoffs, "handoff", nil, "take the declared handoff to the skill `NAME` (repeatable)")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print JSON")
	watchFlag(cmd, &flags.watch)
	cmd.RunE = a.start(func(cmd *cobra.Command, args []string) (err error) {
		if flags.options.Input, err = readInput(flags.input); err != nil {
			return err
		}
		text := strings.Join(args, " ")
		return a.present(cmd.Context(), flags.watch, func(a *invocation, s *layers.Snapshot) error { return a.compose(s, text, flags) })
	})
	return cmd
}

func (a *invocation) compose(s *layers.Snapshot, text string, flags composeFlags) error {
	text = query.AsExpression(s, text)
	composition, err := new(app.Composer).Compose(s, text, flags.options)
	if err != nil {
		if flags.json {
			_ = printJSON(a.out, app.FailedReport(text, err)) // flush reports a failed write
		}
		return a.failedToPlan(text, err)
	}
	missing, err := checkInputs(runspec.InputsOf(runspec.SkillsOf(composition.Plan)...), flags.options.Inputs)
	if err != nil {
		return err
	}
	for _, name := range flags.options.Handoffs {
		if !slices.ContainsFunc(composition.Links, func(l app.LinkNote) bool { return l.Kind == sip.Handoff && l.Skill == name }) {
			return fmt.Errorf("no skill of this composition hands off to %s", name)
		}
	}
	report := composition.Report(s)
	report.Diagnostics = slices.Concat(report.Diagnostics, missing)
	if flags.json {
		err = printJSON(a.out, report)
	} else {
		a.printPlan(composition.Plan, report, flags.text)
		err = a.out.flush()
		a.err.diagnostics(report.Diagnostics, model.Info)
	}
	if err == nil && flags.strict {
		return strictly(composition.Plan)
	}
	return err
}

func strictly(plan *sip.Plan) error {
	if contested := plan.Contested(); len(contested) > 0 {
		d := contested[0]
		return fmt.Errorf("%s is contested by %s in stage %d; mark the winner with !, as in %s", d.Domain, words.And(d.Rivals), d.Stage, plan.Settle(d, d.Winner))
	}
	if slices.ContainsFunc(plan.Diagnostics, func(d model.Diagnostic) bool { return d.Severity == model.Error }) {
		return errors.New("a skill of this composition is broken; skillbench lint says how to mend it")
	}
	return nil
}

// failedToPlan prints an error with a caret under its word.
func (a *invocation) failedToPlan(text string, err error) error {
	failure, ok := errors.AsType[*sip.Error](err)
	if !ok {
		return err
	}
	d := failure.Diagnostic(text)
	a.err.line(label(d.Severity), plain(": "+d.Message))
	word := text[min(failure.Span.Start, len(text)):min(failure.Span.End, len(text))]
	a.err.caret("  ", strings.Split(text, "\n")[d.Line-1], d.Column, utf8.RuneCountInString(word), themes.Bad)
	a.err.remedy(d)
	return reportedError{err}
}
