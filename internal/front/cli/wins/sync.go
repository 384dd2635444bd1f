package wins

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
)

func syncCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sync NAME [PATH]",
		Short: "Show how a skill's copies for different agents differ, and bring them together",
		Long: "Show how the copies of a skill that the project keeps for different agents differ. With --from, write " +
			"that copy's files over those of the others, after asking. No file is deleted.",
		Example:           "  skillbench sync run-checks\n  skillbench sync run-checks --from .claude/skills/run-checks",
		Args:              c.TakesAndPath(command.SkillName),
		ValidArgsFunction: c.CompleteName,
	}
	c.JSONFlag(cmd)
	from := cmd.Flags().String("from", "", "the `COPY` to keep, by its folder or its file")
	dryRun := cmd.Flags().Bool("dry-run", false, "show the change, and write nothing")
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	cmd.RunE = c.WithRecovery(func(s *layers.Snapshot, args []string) error {
		match, err := app.FindToChange(s, args[0], cmd.Name())
		if err != nil {
			return err
		}
		c.Err.Aside(match.Note())
		report, err := app.PlanSync(s, match.Entry, *from)
		if err != nil {
			return err
		}
		if !c.JSON && len(report.Choices) > 0 {
			c.Out.Patch(report.Choices[0].Diff)
			c.Out.Flush()
		}
		if *from != "" && !*dryRun && len(report.Choices) > 0 {
			if err := applySync(c, &report, *yes); err != nil {
				return err
			}
		}
		command.Print(c, report, printSync)
		return nil
	})
	return cmd
}

func applySync(c *command.Call, report *app.SyncReport, hasAgreed bool) error {
	change := report.Choices[0].Change
	if !hasAgreed {
		if err := c.Err.Confirm("Write " + words.Count(change.Files(), "file") + "?"); err != nil {
			return err
		}
	}
	outcome, err := change.Apply(c.Getenv)
	report.Applied, report.Message, report.Notes = err == nil, outcome.Message, outcome.Notes
	report.Notes = append(report.Notes, "skillbench undo takes it back")
	return err
}

func printSync(c *command.Call, report app.SyncReport) {
	if report.Message != "" {
		c.Out.Line(console.Plain(report.Message))
		c.Asides(report.Notes)
		return
	}
	c.Asides(report.Choices[0].Notes)
	c.Err.Line(console.Plain("Nothing was written. To keep one copy everywhere, run:"))
	for _, choice := range report.Choices {
		folder := words.ShellWord(c.Err.Place.Short(filepath.Dir(choice.From)))
		c.Err.Line(console.Plain("  skillbench sync " + words.ShellWord(report.Name) + " --from " + folder))
	}
}
