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
