package look

import (
	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
)

func catalogCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "catalog [PATH]",
		Short: "Print the listing of skills that the model gets at the start",
		Long: "Print the listing of skills that the model gets at the start. " +
			"Its cost against the budget, and the descriptions\n" +
			"that were cut or lost, go to standard error. Without --agent it is the Agent Skills reference format.",
		Example: "  skillbench catalog --agent claude-code --agent-option model=claude-haiku-4-5",
		Args:    c.TakesAndPath(),
	}
	c.JSONFlag(cmd)
	c.AgentFlags(cmd)
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, _ []string) error {
		if err := c.CheckAgentOptions(); err != nil {
			return err
		}
		if c.Agent.ID == "" {
			command.Print(c, app.Catalog(s), printCatalog)
			return nil
		}
		view, err := c.AgentView()
		if err == nil {
			command.Print(c, app.CatalogForAgent(view), printCatalog)
		}
		return err
	})
	return cmd
}

func printCatalog(c *command.Call, report app.CatalogReport) {
	c.Out.Exact(report.Text)
	c.Out.Flush()
	c.Err.Line()
	c.Err.Aside("The catalog costs " + report.CostInWords + ".")
	const mostReasons = 3
	if len(report.Cut) > mostReasons {
		c.Asides(report.Losses)
		return
	}
	for _, skill := range report.Cut {
		c.Err.Line(console.Warn(skill.Name), console.Plain(": "+skill.Reason))
	}
}
