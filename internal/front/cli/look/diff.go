package look

import (
	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/layers"
)

func diffCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "diff NAME [PATH]",
		Short:             "Compare each masked copy of a skill with the winner",
		Example:           "  skillbench diff caveman",
		Args:              c.TakesAndPath(command.SkillName),
		ValidArgsFunction: c.CompleteName,
	}
	c.JSONFlag(cmd)
	cmd.RunE = c.WithEntry(func(s *layers.Snapshot, entry *layers.Entry) error {
		report, err := app.Diff(s, entry)
		if err == nil {
			command.Print(c, report, printDiffs)
		}
		return err
	})
	return cmd
}

func printDiffs(c *command.Call, report app.DiffReport) {
	if len(report.Masked) == 0 {
		c.Err.Aside(report.Name + " has only one copy.")
	}
	for _, masked := range report.Masked {
		c.Out.Diff(masked.Diff)
		if masked.Diff == "" {
			c.Err.Aside(c.Err.Place.Short(masked.Path) + " and its resources are the same as the winner's.")
		}
	}
}
