package look

import (
	"errors"

	"github.com/spf13/cobra"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

func renderCommand(c *command.Call) *cobra.Command {
	request := inspect.RenderRequest{Names: command.Flags}
	var call survey.Call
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
		case call != survey.Call{}:
			return app.BadRequest("--args and --by-model need --agent; "+
				"for skillbench's own form, use compose '/%s ARGUMENTS'", request.Name)
		}
		return render(c, request)
	})
	return cmd
}

func render(c *command.Call, request inspect.RenderRequest) error {
	if err := c.CheckAgentOptions(); err != nil {
		return err
	}
	if !c.Verbose && !c.Watch { // These two flags tell of other skills too.
		c.Layers.Until = request.Name
	}
	return c.Present(func(c *command.Call, s *layers.Snapshot) error {
		report, err := inspect.Render(s, request)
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

func renderForAgent(c *command.Call, name string, call survey.Call) error {
	if c.Watch && !c.Agent.AsIfInstalled() {
		view, err := c.AgentView()
		if err != nil {
			return err
		}
		c.Layers = survey.Followed(view)
	}
	return c.Present(func(c *command.Call, s *layers.Snapshot) error {
		view, err := c.AgentView()
		if err != nil {
			return err
		}
		report, err := inspect.RenderForAgent(view, name, call)
		if _, notLoaded := errors.AsType[inspect.NotLoadedError](err); notLoaded {
			why, _ := inspect.WhyForAgent(s, name, c.Agent) // If there is no such file, the first error says enough.
			command.PrintVerdicts(c.Err, why.Copies)
		}
		if err == nil {
			command.Print(c, report, printInvocation)
		}
		return err
	})
}

func printInvocation(c *command.Call, report inspect.InvocationReport) {
	c.Err.Each(console.Warn("note: "), report.Notes...)
	if len(report.Parts) == 1 {
		c.Out.Exact(report.Parts[0].Text)
		return
	}
	for _, part := range report.Parts {
		c.Out.Titled(part.Role, part.Text)
	}
}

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
			command.Print(c, inspect.Catalog(s), printCatalog)
			return nil
		}
		view, err := c.AgentView()
		if err == nil {
			command.Print(c, inspect.CatalogForAgent(view), printCatalog)
		}
		return err
	})
	return cmd
}

func printCatalog(c *command.Call, report inspect.CatalogReport) {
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
