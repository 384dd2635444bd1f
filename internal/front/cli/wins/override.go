package wins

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
		Short:   "Copy a skill from a pack or a plugin into the project, where the copy wins",
		Example: "  skillbench override caveman",
		Args:    c.TakesAndPath(command.SkillName),
	}
	return c.WritesSkill(cmd, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		return authoring.Override(s, entry.Skill, os.Getenv)
	})
}
