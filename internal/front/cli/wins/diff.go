package wins

import (
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/app/inspect"
	"skillbench/internal/app/linting"
	"skillbench/internal/front/cli/command"
	"skillbench/layers"
)

func diffCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "diff NAME [PATH]",
		Short:             "Compare a skill with its other copies, or with a git revision",
		Example:           "  skillbench diff caveman\n  skillbench diff caveman --rev main",
		Args:              c.TakesAndPath(command.SkillName),
		ValidArgsFunction: c.CompleteName,
	}
	c.JSONFlag(cmd)
	revision := cmd.Flags().String("rev", "",
		"compare the exact text and the files with those at the git revision `REV`")
	withMasked := c.WithEntry(func(s *layers.Snapshot, entry *layers.Entry) error {
		report, err := inspect.Diff(s, entry)
		if err == nil {
			command.Print(c, report, printDiffs)
		}
		return err
	})
	withRevision := c.WithSnapshot(func(s *layers.Snapshot, args []string) error {
		report, err := linting.SkillChange(s, args[0], *revision)
		if err == nil {
			command.Print(c, report, printSkillChange)
		}
		return err
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("rev") {
			return withRevision(cmd, args)
		}
		return withMasked(cmd, args)
	}
	return cmd
}

func printSkillChange(c *command.Call, report linting.SkillChangeReport) {
	c.Asides(report.Notes)
	if len(report.Skills) == 0 {
		c.Err.Aside(report.Unchanged())
	}
	for _, skill := range report.Skills {
		command.PrintChange(c.Err, skill)
		c.Out.Diff(skill.WholeDiff())
	}
}

func printDiffs(c *command.Call, report inspect.DiffReport) {
	others := slices.Concat(report.Masked, report.Folded)
	if len(others) == 0 {
		c.Err.Aside(report.Name + " has only one copy.")
	}
	for _, masked := range others {
		c.Out.Patch(masked.Diff)
		if masked.Diff == "" {
			c.Err.Aside(c.Err.Place.Short(masked.Path) + " and its resources are the same as the winner's.")
		}
	}
}
