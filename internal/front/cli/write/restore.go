package write

import (
	"os"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
)

func restoreCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore [NAME] [PATH]",
		Short:   "Bring back the skill that was deleted last, or a deleted skill by its name",
		Example: "  skillbench restore",
		Args:    c.TakesNameOrPath,
	}
	return c.Writes(cmd, func(s *layers.Snapshot, args []string) (authoring.Outcome, error) {
		return app.Restore(s, c.Name(args), os.Getenv)
	})
}
