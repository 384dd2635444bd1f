package wins

import (
	"os"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
)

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
		return app.Move(s, entry, *to, os.Getenv)
	})
}
