package write

import (
	"github.com/spf13/cobra"

	"skillbench/internal/front/cli/command"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
)

func initCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init [PATH]",
		Short:   "Write skillbench.yaml, which names the folders that skills are read from",
		Example: "  skillbench init\n  skillbench init --project skills --pack ../team-skills",
		Args:    c.TakesAndPath(),
	}
	return c.Writes(cmd, func(s *layers.Snapshot, _ []string) (authoring.Outcome, error) { return authoring.Init(s) })
}
