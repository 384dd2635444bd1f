// Package compose holds the commands that combine skills, and keep the protocol that governs that.
package compose

import (
	"fmt"

	"github.com/spf13/cobra"

	"skillbench/internal/app/composing"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

type composeFlags struct {
	options      preview.Options
	text, strict bool
	judge        judgeFlags
}

func composeCommand(c *command.Call) *cobra.Command {
	var flags composeFlags
	cmd := &cobra.Command{
		Use:   "compose EXPR|SENTENCE [PATH]",
		Short: "Show how skills would work together, and the text that a model would get",
		Long: `Dry-run a composition: its decisions, its tensions and each stage's exact text.
No model is called, unless you pass --judge.

  /a | /b   a pipeline: b works on a's output (also -> and →)
  /a + /b   layers: both shape one output
  /a?       a only advises
  /a!       a wins its domain, and every tension of its stage

A tension is a pair of lines that give opposite orders. The instruction files of the agent, such as CLAUDE.md, take
part too. Below the tensions stand the three likeliest pairs of lines that speak about the same thing, and --json has
ten. All of this is advice, and never changes the exit code. skillbench settle decides a pair.
--judge sends the skills' files to the model in your settings, to find the tensions that words miss. Its answer is
kept and shown from then on, and is marked stale once a skill changes.

Put the expression in single quotes, or the shell takes the | for its own.
Text that does not start with a slash is read as a sentence.
The last argument is taken for a PATH if that folder holds a skill that the expression names. To be sure, use --in PATH.`,
		Example: `  skillbench compose '/blog technical | /caveman lite'
  skillbench compose '/postmortem + /caveman' --input @notes.md --text
  skillbench compose '/blog + /painter?' --strict --json
  skillbench compose '/postmortem + /caveman' --judge
  skillbench compose 'Write a postmortem, then compress it'`,
		Args:              command.TakesExpression,
		ValidArgsFunction: c.CompleteExpression,
	}
	command.InputFlag(cmd, &flags.options.Input)
	flags.options.Inputs = command.SetFlag(cmd)
	cmd.Flags().BoolVar(&flags.text, "text", false, "print each stage's exact text too")
	cmd.Flags().BoolVar(&flags.strict, "strict", false, "exit 1 if a domain is contested or a skill is broken")
	cmd.Flags().BoolVar(&flags.options.NoProtocol, "no-protocol", false, "leave the protocol's text out of what the model gets")
	cmd.Flags().StringArrayVar(&flags.options.Handoffs, "handoff", nil,
		"assume that work is handed off to the skill `NAME` (repeatable)")
	c.OneAgentFlag(cmd, "compose the copies that this `AGENT` loads, with its instruction files")
	flags.judge.addTo(cmd)
	c.JSONFlag(cmd)
	c.WatchFlag(cmd)
	cmd.RunE = c.Start(func(args []string) (err error) {
		if err := flags.judge.check(c); err != nil {
			return err
		}
		flags.options.Input, err = command.ReadInput(flags.options.Input)
		if err != nil {
			return err
		}
		request := composing.Request{Text: c.Expression(args), Options: flags.options}
		return c.Present(func(c *command.Call, s *layers.Snapshot) error {
			return compose(c, s, request, flags)
		})
	})
	return cmd
}

func compose(c *command.Call, s *layers.Snapshot, request composing.Request, flags composeFlags) error {
	view, err := viewOf(c, s)
	if err != nil {
		return err
	}
	request.Agent = view.Agent
	report, err := composing.Compose(view.Arrange(s), request, command.Flags)
	if err != nil {
		if c.JSON && report.Error != "" {
			console.JSON(c.Out, report)
		}
		return err
	}
	judgeFailure := addJudgement(c, &report, flags.judge) // The plan is worth printing even if the model fails.
	if c.JSON {
		console.JSON(c.Out, report)
	} else {
		printPlan(c.Out, c.Session.Saved(), report, flags.text)
		for _, skill := range composing.MembersOf(report.Plan) {
			if own, short := s.Entry(skill.Name).Skill, c.Out.Place.Short; own.Path != skill.Path {
				const format = "%s loads %s, so that copy is composed; a run uses %s."
				c.Out.Aside(fmt.Sprintf(format, view.Name(), short(skill.Path), short(own.Path)))
			}
		}
		c.Out.Flush()
		c.Err.Findings(report.Diagnostics, model.Info)
	}
	if flags.strict && judgeFailure == nil {
		return report.Unsettled()
	}
	return judgeFailure
}

// Commands are the commands of this group.
var Commands = []command.Maker{
	bakeCommand,
	composeCommand,
	domainCommand,
	issuesCommand,
	matrixCommand,
	settleCommand,
}
