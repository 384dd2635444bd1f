package look

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/paths"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/run/live"
	"skillbench/layers"
	"skillbench/themes"
)

// takesAgentAndPath accepts an optional agent and an optional path. A first word that is no file is taken for an agent.
func takesAgentAndPath(c *command.Call, cmd *cobra.Command, args []string) error {
	if len(args) > 0 && (slices.Contains(agents.IDs(), args[0]) || !paths.Exists(args[0])) {
		c.Agent.ID, args = args[0], args[1:]
	}
	return c.TakesAndPath()(cmd, args)
}

func verify(c *command.Call, s *layers.Snapshot, timeout time.Duration) error {
	if _, err := c.Agent.Profiles(); err != nil {
		return err
	}
	ctx, stop := command.UntilSignal()
	defer stop()
	ctx, release := live.UntilHangup(ctx)
	defer release()
	if c.Err.Terminal {
		c.Err.Aside("Starting each installed agent against a recorder on this machine. No model is called.")
		c.Err.Flush()
	}
	report, err := inspect.Verify(ctx, s, c.Agent, timeout)
	if err != nil {
		return err
	}
	command.Print(c, report, printVerifications)
	return command.FailIf(report.Failed())
}

var roleOfOutcome = map[inspect.VerifyOutcome]themes.Role{
	inspect.VerifyMatches: themes.Good,
	inspect.VerifyDiffers: themes.Bad,
	inspect.VerifyFailed:  themes.Bad,
	inspect.VerifyMissing: themes.Muted,
}

func printVerifications(c *command.Call, report inspect.VerifyReport) {
	const indent = "         "
	for _, v := range report.Agents {
		label := string(v.Outcome) + indent[len(v.Outcome):]
		c.Out.Paragraph(console.In(roleOfOutcome[v.Outcome], label), v.Summary)
		if v.Assumed != "" && v.Outcome != inspect.VerifyMissing {
			c.Out.Paragraph(console.Plain(indent), app.SeenBy{Assumed: v.Assumed}.Assumption())
		}
		for _, note := range v.Notes {
			c.Out.Paragraph(console.Plain(indent), note)
		}
	}
	for _, v := range report.Agents {
		if v.Diff != "" {
			c.Out.Line()
			c.Out.Diff(v.Diff)
		}
	}
}
