package look

import (
	"errors"

	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

func renderCommand(c *command.Call) *cobra.Command {
	var request app.RenderRequest
	var call agents.Call
	cmd := &cobra.Command{
		Use:   "render NAME [PATH]",
		Short: "Print the exact text that the model gets for a skill",
		Long: `Print the exact text that the model gets for a skill, with no newline added: skillbench's own form,
or with --agent what that agent sends. On a terminal, control and invisible characters are shown as marks.`,
		Example: `  skillbench render caveman --as body
  skillbench render postmortem --resource references/checklist.md
  skillbench render caveman --watch
  skillbench render deploy --agent claude-code --args 'staging "two words"'`,
		Args:              c.TakesAndPath(command.SkillName),
		ValidArgsFunction: c.CompleteName,
	}
	flags := cmd.Flags()
	form := flags.String("as", string(preview.SystemForm), "the `FORM`: system, which has the description, or body")
	flags.StringVar(&request.Resource, "resource", "", "print the resource at this `PATH` in the skill instead")
	flags.StringVar(&call.Args, "args", "", "with --agent: the `TEXT` that follows the skill's name")
	flags.BoolVar(&call.ByModel, "by-model", false, "with --agent: the model loads the skill, and not the user")
	request.Inputs = command.SetFlag(cmd)
	c.JSONFlag(cmd)
	c.WatchFlag(cmd)
	c.AgentFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("agent", "as")
	cmd.MarkFlagsMutuallyExclusive("agent", "resource", "set")
	cmd.MarkFlagsMutuallyExclusive("resource", "as")
	command.CompleteFlag(cmd, "as", string(preview.SystemForm), string(preview.BodyForm))
	cmd.RunE = c.Start(func(args []string) error {
		request.Name = args[0]
		request.Form = preview.Form(*form)
		switch {
		case request.Form != preview.SystemForm && request.Form != preview.BodyForm:
			return app.BadRequest("--as takes system or body, not %q", *form)
		case c.Agent.ID != "":
			return renderForAgent(c, request.Name, call)
		case call != agents.Call{}:
			return app.BadRequest("--args and --by-model need --agent; "+
				"for skillbench's own form, use compose '/%s ARGUMENTS'", request.Name)
		}
		return render(c, request)
	})
	return cmd
}

func render(c *command.Call, request app.RenderRequest) error {
	if err := c.CheckAgentOptions(); err != nil {
		return err
	}
	if !c.Verbose && !c.Watch { // These two flags tell of other skills too.
		c.Layers.Until = request.Name
	}
	return c.Present(func(c *command.Call, s *layers.Snapshot) error {
		report, err := app.Render(s, request)
		c.Err.Aside(report.Match.Note())
		if err != nil {
			return err
		}
		if c.JSON {
			console.JSON(c.Out, report.Measured())
		} else {
			c.Err.Findings(report.Diagnostics, model.Warning)
			c.Out.Exact(report.Text)
		}
		return nil
	})
}

func renderForAgent(c *command.Call, name string, call agents.Call) error {
	if c.Watch && !c.Agent.AsIfInstalled() {
		view, err := c.AgentView()
		if err != nil {
			return err
		}
		c.Layers = agents.Followed(view)
	}
	return c.Present(func(c *command.Call, s *layers.Snapshot) error {
		view, err := c.AgentView()
		if err != nil {
			return err
		}
		report, err := app.RenderForAgent(view, name, call)
		if _, notLoaded := errors.AsType[app.NotLoadedError](err); notLoaded {
			why, _ := app.WhyForAgent(s, name, c.Agent) // If there is no such file, the first error says enough.
			command.PrintVerdicts(c.Err, why.Copies)
		}
		if err == nil {
			command.Print(c, report, printInvocation)
		}
		return err
	})
}

func printInvocation(c *command.Call, report app.InvocationReport) {
	c.Err.Each(console.Warn("note: "), report.Notes...)
	if len(report.Parts) == 1 {
		c.Out.Exact(report.Parts[0].Text)
		return
	}
	for _, part := range report.Parts {
		c.Out.Titled(part.Role, part.Text)
	}
}
