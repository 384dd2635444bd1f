package compose

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/check/tension"
	"skillbench/internal/core/ruling"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
)

type settleFlags struct {
	over, say, remove, issue string
	list, noConflict, dryRun bool
}

func settleCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "settle [FILE:LINE --over FILE:LINE] [PATH]",
		Short: "Decide which of two conflicting lines wins, or list those rulings",
		Long: `Decide which of two conflicting lines wins, or what to do instead, or that they do not conflict.
The ruling is kept in the manifest, which is created if there is none. It enters the text of every composition and bake
that has its skills. It finds its lines by their words, so they may move. Ruling on the same lines again replaces it.

FILE is a skill's file, a skill's name, or an instruction file such as CLAUDE.md, whose words are never sent.
Without FILE:LINE, the rulings are listed.`,
		Example: `  skillbench settle skills/spike/SKILL.md:12 --over skills/tdd/SKILL.md:8
  skillbench settle spike:12 --over tdd:8 --say 'Test only the code that will be kept.'
  skillbench settle CLAUDE.md:3 --over tdd:20 --no-conflict
  skillbench settle --remove 2`,
	}
	var flags settleFlags
	cmd.Flags().StringVar(&flags.over, "over", "", "the `FILE:LINE` that gives way")
	cmd.Flags().StringVar(&flags.say, "say", "", "have the model follow this `TEXT` in place of both lines")
	cmd.Flags().BoolVar(&flags.noConflict, "no-conflict", false, "rule that both lines can be obeyed")
	cmd.Flags().BoolVar(&flags.list, "list", false, "list the rulings")
	cmd.Flags().StringVar(&flags.remove, "remove", "", "remove the ruling with this `ID`")
	cmd.Flags().StringVar(&flags.issue, "issue", "", "file the ruling with this `ID` as a Section 10 issue")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "show the change, and write nothing")
	c.OneAgentFlag(cmd, "take a skill's name for the copy that this `AGENT` loads")
	cmd.MarkFlagsMutuallyExclusive("over", "list", "remove", "issue")
	cmd.MarkFlagsMutuallyExclusive("say", "no-conflict")
	c.JSONFlag(cmd)
	var request composing.RulingRequest
	cmd.Args = func(cmd *cobra.Command, args []string) (err error) {
		request, err = flags.readArguments(c, cmd, args)
		return err
	}
	cmd.RunE = c.WithRecovery(func(s *layers.Snapshot, _ []string) error {
		view, err := viewOf(c, s)
		if err != nil {
			return err
		}
		s = view.Arrange(s)
		var change authoring.RulingChange
		switch given := cmd.Flags().Changed; {
		case given("over"):
			change, err = composing.PlanRuling(s, request)
		case given("remove"):
			change, err = authoring.PlanRulingRemoval(s, flags.remove)
		case given("issue"):
			return fileRuling(c, s, flags)
		default:
			command.Print(c, composing.RulingsReport{Rulings: s.Rulings()}, printRulings)
			return nil
		}
		if err != nil {
			return err
		}
		return applyRuling(c, change, flags.dryRun)
	})
	return cmd
}

// readArguments returns the ruling that is asked for, which is empty without --over.
func (f settleFlags) readArguments(
	c *command.Call, cmd *cobra.Command, args []string,
) (request composing.RulingRequest, err error) {
	given := cmd.Flags().Changed
	if !given("over") {
		_, notALine := parseLine(strings.Join(args, " "))
		if notALine == nil || given("say") || f.noConflict {
			return request, errors.New("a ruling is about two lines; write settle FILE:LINE --over FILE:LINE")
		}
		return request, c.TakesAndPath()(cmd, args)
	}
	if err := c.TakesAndPath("the FILE:LINE that wins")(cmd, args); err != nil {
		return request, err
	}
	request.Verdict, request.Say = ruling.Wins, f.say
	switch {
	case given("say") && strings.TrimSpace(f.say) == "":
		return request, errors.New("--say needs the text that the model should follow")
	case given("say"):
		request.Verdict = ruling.Instead
	case f.noConflict:
		request.Verdict = ruling.NoConflict
	}
	if request.Line, err = parseLine(args[0]); err != nil {
		return request, err
	}
	request.Over, err = parseLine(f.over)
	return request, err
}

func parseLine(written string) (tension.Line, error) {
	colon := strings.LastIndexByte(written, ':')
	number, err := strconv.Atoi(written[colon+1:])
	if colon < 1 || err != nil || number < 1 {
		return tension.Line{}, fmt.Errorf("%q is not a FILE:LINE, such as skills/tdd/SKILL.md:8", written)
	}
	return tension.Line{Path: written[:colon], Line: number}, nil
}

func applyRuling(c *command.Call, change authoring.RulingChange, isDryRun bool) error {
	report := composing.SettleReport{Outcome: change.Outcome, Ruling: change.Ruling, Diff: change.Diff(c.Out.Place.Short)}
	if !isDryRun {
		if _, err := change.Apply(c.Getenv); err != nil {
			return err
		}
		report.Written = true
	}
	command.Print(c, report, func(c *command.Call, report composing.SettleReport) {
		if !report.Written {
			c.Out.Diff(report.Diff)
			c.Out.Aside("This was a dry run, and nothing was written.")
			return
		}
		c.Out.Line(console.Plain(report.Message))
		printRuledLines(c.Out, report.Ruling)
		for _, note := range report.Notes {
			c.Out.Aside(note)
		}
	})
	return nil
}

func fileRuling(c *command.Call, s *layers.Snapshot, flags settleFlags) error {
	found, err := composing.FindRuling(s, flags.issue)
	if err != nil {
		return err
	}
	if found.IsLost() {
		return fmt.Errorf("a line of ruling %s is gone, so there is nothing to file; skillbench lint says which", found.ID)
	}
	issue := composing.IssueOfRuling(found)
	if !flags.dryRun {
		if issue, err = app.AddIssue(s, issue, c.Getenv); err != nil {
			return err
		}
		noteProtocolCopy(c, s)
	}
	command.Print(c, issue, printIssue)
	return nil
}

func printRulings(c *command.Call, report composing.RulingsReport) {
	if len(report.Rulings) == 0 {
		c.Out.Aside("There are no rulings. To make one, run skillbench settle FILE:LINE --over FILE:LINE.")
	}
	for _, r := range report.Rulings {
		printRuling(c.Out, r)
	}
}

func printRuling(out *console.Printer, r ruling.Ruling) {
	title := console.Plain("  ruling " + r.ID + ": " + r.Summary())
	if r.IsLost() {
		out.Line(title, console.Warn(" · no effect, since a line is gone"))
	} else {
		out.Line(title)
	}
	printRuledLines(out, r)
}

func printRuledLines(out *console.Printer, r ruling.Ruling) {
	var lines []tension.Line
	for _, line := range r.Lines {
		lines = append(lines, tension.Line{Skill: line.Skill, Path: line.Path, Line: line.Line, Text: line.Text})
	}
	if lines != nil {
		printLines(out, lines)
	}
}
