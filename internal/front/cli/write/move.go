package write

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
		Short:   "Move the winner into a pack, to share it",
		Example: "  skillbench move release-notes --to ~/.agents/skills",
		Args:    c.TakesAndPath(command.SkillName),
	}
	to := cmd.Flags().String("to", "", "the `PACK`, by path or last name; or project")
	cobra.CheckErr(cmd.MarkFlagRequired("to"))
	return writesSkill(c, cmd, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		return app.Move(s, entry, *to, os.Getenv)
	})
}
