package wins

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"skillbench/internal/front/cli/command"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
)

func overrideCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "override NAME [PATH]",
		Short:   "Copy a skill from a pack or a plugin into the project",
		Example: "  skillbench override caveman",
		Args:    c.TakesAndPath(command.SkillName),
	}
	return c.WritesSkill(cmd, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		plan, err := authoring.PlanOverride(s, entry.Skill, os.Getenv)
		if err != nil {
			return authoring.Outcome{}, err
		}
		c.Err.Warnings(plan.Warnings...)
		c.Err.Flush()
		if plan.MissesUsers && c.Err.CanAsk() && !c.Err.Agrees("Make the copy all the same?") {
			return authoring.Outcome{}, errors.New("nothing was written")
		}
		return plan.Apply(os.Getenv)
	})
}

func moveCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "move NAME [PATH] --to PACK",
		Short:   "Move a skill into a pack, which is a folder that several projects share",
		Example: "  skillbench move release-notes --to ~/.agents/skills",
		Args:    c.TakesAndPath(command.SkillName),
	}
	to := cmd.Flags().String("to", "", "the `PACK` or plugin to move it to, by its name or its folder's path; or project")
	cobra.CheckErr(cmd.MarkFlagRequired("to"))
	return c.WritesSkill(cmd, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		root, err := authoring.FindFolder(s, *to)
		if err != nil {
			return authoring.Outcome{}, err
		}
		return command.Author(s).Move(entry, root)
	})
}
