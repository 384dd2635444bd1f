package command

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/console"
)

// AgentFlags adds --agent, which takes an agent's ID or one of the further values, and the flags that go with it.
func (c *Call) AgentFlags(cmd *cobra.Command, further ...string) {
	ids := slices.Concat(agents.IDs(), further)
	cmd.Flags().StringVar(&c.Agent.ID, "agent", "", "show the skills as this `AGENT` sees them: "+words.Or(ids))
	CompleteFlag(cmd, "agent", ids...)
	c.AgentOptionFlag(cmd)
}

// AgentOptionFlag adds --agent-option, --installed and --plugin.
func (c *Call) AgentOptionFlag(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&c.Agent.Env.Options, "agent-option", nil,
		"set an option that no file shows, such as the model, as `KEY=VALUE`; agents --profiles lists them (repeatable)")
	cmd.Flags().BoolVar(&c.Agent.Installed, "installed", false,
		"show what the agent loads once a user has installed this project's plugins and skills")
	cmd.Flags().StringArrayVar(&c.Agent.Plugins, "plugin", nil,
		"as --installed, but with only the plugin `NAME` installed (repeatable)")
}

// CheckAgentOptions is for a command that reads --agent-option, --installed and --plugin only with --agent.
func (c *Call) CheckAgentOptions() error {
	switch {
	case c.Agent.ID != "":
	case len(c.Agent.Env.Options) > 0:
		return app.BadRequest("--agent-option needs --agent")
	case c.Agent.AsIfInstalled():
		return app.BadRequest("--installed and --plugin need --agent, such as --agent claude-code")
	}
	return nil
}

// OneAgentFlag adds --agent alone, without the flags that describe the agent's machine.
func (c *Call) OneAgentFlag(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVar(&c.Agent.ID, "agent", "", usage+": "+words.Or(agents.IDs()))
	CompleteFlag(cmd, "agent", agents.IDs()...)
}

// PlaceAgent completes Agent with the folder that it starts in, the home folder and the environment. It starts in the
// current folder, or in the project in which PATH lies.
func (c *Call) PlaceAgent() error {
	if c.Agent.Env.Getenv != nil {
		return nil // It is placed already, and a watch may have changed the layers since.
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	home, _ := os.UserHomeDir() // Without a home folder, the agents read only the project's folders.
	c.Agent.Env.Place = paths.Place{Dir: dir, Home: home}
	c.Agent.Env.Getenv = c.Getenv
	c.SetPlace(c.Agent.Env.Place)
	c.Agent.Env.Dir = c.Agent.Start(c.Agent.Env.Place, c.Layers.Path)
	return nil
}

// AgentView returns the view of the one agent that was asked for, and passes on its warnings and what it assumes.
func (c *Call) AgentView() (*survey.View, error) {
	namesLayers := c.Layers.Manifest != "" || len(c.Layers.Projects)+len(c.Layers.Packs) > 0
	if namesLayers && c.Agent.ID != app.AllAgents && !c.Agent.AsIfInstalled() {
		c.Err.Warnings("an agent reads its own folders, from the current one, " +
			"whatever --manifest, --project and --pack say")
	}
	if err := c.PlaceAgent(); err != nil {
		return nil, err
	}
	request, err := c.InstalledAgent()
	if err != nil {
		return nil, err
	}
	view, err := request.View()
	if err != nil {
		return nil, err
	}
	c.Err.Warnings(app.AgentWarnings(view)...)
	c.Asides(app.Assumptions(view))
	return view, nil
}

// InstalledAgent returns Agent with the project's skills installed, if that was asked for. It loads the layers if
// they are needed and were not loaded yet.
func (c *Call) InstalledAgent() (app.AgentRequest, error) {
	if !c.Agent.AsIfInstalled() {
		return c.Agent, nil
	}
	if c.Session == nil {
		s, err := c.Load()
		if err != nil {
			return c.Agent, err
		}
		c.ReportLayerErrors(s)
	}
	return c.Agent.On(c.Session.Saved())
}

// Asides prints remarks to standard error, one on each line.
func (c *Call) Asides(remarks []string) {
	for _, remark := range remarks {
		c.Err.Aside(remark)
	}
}

// PrintVerdicts says how each file fares in an agent, and why.
func PrintVerdicts(p *console.Printer, verdicts []survey.Verdict) {
	for _, verdict := range verdicts {
		p.Line(console.Label(verdict.State), console.Plain(" "), p.Path(verdict.Path))
		for _, reason := range verdict.Reasons {
			p.Aside("  " + reason)
		}
	}
}
