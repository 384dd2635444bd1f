package compose

import (
	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/layers"
)

// agentFlag adds --agent, which viewOf reads.
func agentFlag(c *command.Call, cmd *cobra.Command, usage string) {
	cmd.Flags().StringVar(&c.Agent.ID, "agent", "", usage+": "+words.Or(agents.IDs()))
	command.CompleteFlag(cmd, "agent", agents.IDs()...)
}

// viewOf returns the view of the agent that was asked for, or else skillbench's own.
func viewOf(c *command.Call, s *layers.Snapshot) (*app.View, error) {
	if c.Agent.ID == "" {
		return &app.View{}, nil
	}
	if err := c.PlaceAgent(); err != nil {
		return nil, err
	}
	return c.Agent.ViewOf(s)
}
