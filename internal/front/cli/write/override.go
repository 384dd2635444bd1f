package write

import (
	"os"

	"github.com/spf13/cobra"

	"skillbench/internal/front/cli/command"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
)

func overrideCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "override NAME [PATH]",
		Short:   "Copy the winner, with its resources, into the project",
		Example: "  skillbench override caveman",
		Args:    c.TakesAndPath(command.SkillName),
	}
	return writesSkill(c, cmd, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		return authoring.Override(s, entry.Skill, os.Getenv)
	})
}
