package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"skillbench/internal/spelling"
	"skillbench/internal/textfile"
	"skillbench/internal/workspace"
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

func (a *app) composeCommand() *cobra.Command {
	var flags composeFlags
	cmd := &cobra.Command{
		Use:   "compose EXPR",
		Short: "Dry-run a composition: its decisions and each stage's exact text",
		Long: `Dry-run a composition: its decisions and each stage's exact text. No model is called.

  /a | /b   a pipeline: b works on a's output (also -> and →)
  /a + /b   layers: both shape one output
  /a?       a only advises
  /a!       a wins its domain

Put the expression in single quotes, or the shell takes the | for its own.`,
		Example: `  skillbench compose '/blog technical | /caveman lite'
  skillbench compose '/postmortem + /caveman' --input @notes.md --text
  skillbench compose '/blog + /painter?' --strict --json`,
		Args:              takesText("an EXPR such as '/blog | /caveman'"),
		ValidArgsFunction: a.completeExpression,
	}
	inputFlag(cmd, &flags.input)
	cmd.Flags().BoolVar(&flags.text, "text", false, "print each stage's exact text too")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "exit 1 if a domain is contested or a skill is broken")
	cmd.Flags().BoolVar(&flags.options.NoProtocol, "no-protocol", false, "leave the protocol out of the system blocks")
	cmd.Flags().BoolVar(&flags.json, "json", false, "print JSON")
	watchFlag(cmd, &flags.watch)
	cmd.RunE = a.run(func(cmd *cobra.Command, args []string) (err error) {
		if flags.options.Input, err = readInput(flags.input); err != nil {
			return err
		}
		text := strings.Join(args, " ")
		return a.show(cmd.Context(), flags.watch, func(a *app, s *layers.Snapshot) error { return a.compose(s, text, flags) })
	})
	return cmd
}

// takesText accepts text that the shell may have split into words.
func takesText(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if strings.TrimSpace(strings.Join(args, "")) == "" {
			return fmt.Errorf("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}

func inputFlag(cmd *cobra.Command, input *string) {
	cmd.Flags().StringVar(input, "input", "", "the first stage's input: `TEXT`, @FILE, or - for standard input (@@ is a literal @)")
}

func readInput(flag string) (string, error) {
	var data []byte
	var err error
	switch {
	case flag == "-":
		data, err = textfile.ReadAll(os.Stdin)
	case strings.HasPrefix(flag, "@@"):
		return flag[1:], nil
	case strings.HasPrefix(flag, "@"):
		// The user named this file, so it may be a pipe, as from <(command).
		var file *os.File
		if file, err = os.Open(flag[1:]); err == nil {
			defer file.Close()
			data, err = textfile.ReadAll(file)
		}
	default:
		return textfile.Repair(flag), nil
	}
	if err != nil {
		return "", fmt.Errorf("cannot read the input %s: %w", flag, textfile.Cause(err))
	}
	if utf8.Valid(data) && !slices.Contains(data, 0) {
		return strings.TrimPrefix(string(data), "\ufeff"), nil
	}
	text, _ := textfile.Decode(data)
	return text, nil
}

func (a *app) compose(s *layers.Snapshot, text string, flags composeFlags) error {
	composition, err := workspace.Compose(s, text, flags.options)
	if err != nil {
		if flags.json {
			_ = printJSON(a.out, workspace.FailedReport(text, err)) // flush reports a failed write
		}
		return a.failedToPlan(text, err)
	}
	report := composition.Report(s)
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
		return fmt.Errorf("%s is contested by %s in stage %d; mark the winner with !, as in %s", d.Domain, spelling.And(d.Rivals), d.Stage, plan.Settle(d, d.Winner))
	}
	if slices.ContainsFunc(plan.Diagnostics, func(d model.Diagnostic) bool { return d.Severity == model.Error }) {
		return errors.New("a skill of this composition is broken; skillbench lint says how to mend it")
	}
	return nil
}

// failedToPlan prints an error with a caret under its word.
func (a *app) failedToPlan(text string, err error) error {
	failure, ok := errors.AsType[*sip.Error](err)
	if !ok {
		return err
	}
	d := failure.Diagnostic(text)
	a.err.line(label(d.Severity), plain(": "+d.Message))
	word := text[min(failure.Span.Start, len(text)):min(failure.Span.End, len(text))]
	a.err.caret("  ", strings.Split(text, "\n")[d.Line-1], d.Column, utf8.RuneCountInString(word), themes.Bad)
	a.err.remedy(d)
	return errReported
}

func (a *app) printPlan(plan *sip.Plan, report workspace.Report, withText bool) {
	a.out.line(in(themes.Accent, report.Expression))
	for i, stage := range report.Stages {
		a.out.line()
		a.out.line(in(themes.Accent, workspace.StageTitle(i+1)), muted(" · "+spelling.Count(stage.Tokens, "token")))
		var rows [][]span
		for _, m := range stage.Skills {
			rows = append(rows, memberRow(m))
		}
		a.out.table(rows)
		a.printDecisions(plan, i+1)
		if withText {
			a.printRequest(stage)
		}
	}
	if slices.ContainsFunc(plan.Decisions, func(d sip.Decision) bool { return d.Stage == 0 }) {
		a.out.line()
		a.out.line(in(themes.Accent, workspace.StageTitle(0)))
		a.printDecisions(plan, 0)
	}
	a.out.line()
	a.out.line(muted("Tokens are counted with " + report.Tokenizer + "; for other models they are estimates."))
}

func memberRow(m workspace.MemberReport) []span {
	domain, how := label(m.Domain), ""
	if m.Domain == "" {
		domain.text = "no domain"
	}
	if m.FoundBy != model.ByName {
		how = fmt.Sprintf("/%s, found by %s", m.Typed, m.FoundBy)
	}
	return []span{plain("  " + strings.TrimSpace("/"+m.Name+" "+oneLine(m.Args))), domain, plain(string(m.Role)), label(m.Layer), plain(how)}
}

func (a *app) printDecisions(plan *sip.Plan, stage int) {
	var rows [][]span
	for _, d := range plan.Decisions {
		if d.Stage != stage {
			continue
		}
		reason := plain(d.Reason)
		if d.Contested {
			reason = in(themes.Warn, "contested: "+d.Reason)
		}
		rows = append(rows, []span{in(themes.RoleOf(d.Domain), "    "+workspace.Subject(d)), plain(workspace.Outcome(d)), muted(fmt.Sprintf("rule %d", d.Rule)), reason})
	}
	a.out.table(rows)
}

// printRequest prints each system block, and the user message whole.
func (a *app) printRequest(stage workspace.StageReport) {
	for i, block := range stage.System {
		a.printLabelled(stage.Parts[i].Label, block)
	}
	a.printLabelled("user", stage.User)
}

func (a *app) printLabelled(title, text string) {
	a.out.line()
	a.out.line(muted("── " + title + " ──"))
	a.out.exact(text + "\n")
}
