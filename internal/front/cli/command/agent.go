package command

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
)

// AgentFlags adds --agent, which takes an agent's ID or one of the further values, and --agent-option.
func (c *Call) AgentFlags(cmd *cobra.Command, further ...string) {
	ids := slices.Concat(agents.IDs(), further)
	cmd.Flags().StringVar(&c.Agent.ID, "agent", "", "see it as this `AGENT` does: "+words.Or(ids))
	CompleteFlag(cmd, "agent", ids...)
	c.AgentOptionFlag(cmd)
}

// AgentOptionFlag adds --agent-option.
func (c *Call) AgentOptionFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&c.Agent.Env.Options, "agent-option", nil,
		"a `KEY=VALUE` that cannot be seen from disk; agents --profiles lists them (repeatable)")
}

// CheckAgentOptions is for a command that reads --agent-option only with --agent.
func (c *Call) CheckAgentOptions() error {
	if c.Agent.ID == "" && len(c.Agent.Env.Options) > 0 {
		return app.BadRequest("--agent-option needs --agent")
	}
	return nil
}

// PlaceAgent completes Agent with the current folder, the home folder and the environment.
func (c *Call) PlaceAgent() error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	home, _ := os.UserHomeDir() // Without a home folder, the agents read only the project's folders.
	c.Agent.Env.Place = paths.Place{Dir: dir, Home: home}
	c.Agent.Env.Getenv = os.Getenv
	c.SetPlace(c.Agent.Env.Place)
	return nil
}

// AgentView returns the view of the one agent that was asked for, and passes on its warnings.
func (c *Call) AgentView() (*agents.View, error) {
	namesLayers := c.Layers.Manifest != "" || len(c.Layers.Projects)+len(c.Layers.Packs) > 0
	if namesLayers && c.Agent.ID != app.AllAgents {
		c.Err.Warnings("an agent reads its own folders, from the current one, " +
			"whatever --manifest, --project and --pack say")
	}
	if err := c.PlaceAgent(); err != nil {
		return nil, err
	}
	view, err := c.Agent.View()
	if err == nil {
		c.Err.Warnings(app.AgentWarnings(view)...)
	}
	return view, err
}
