package look

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/app/session"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/model"
)

func contextCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "context [PATH]",
		Short: "Show all that your files put into an agent's first request",
		Long: "Show what your files put into an agent's first request, in the order sent: instruction files\n" +
			"with their imports and rules, the list of subagents, the catalog, and the skills that a prompt names.\n" +
			"Then list what is left out or cut, and what cannot be counted, such as hooks. Nothing is run.\n" +
			"Without --agent, it takes the agent in whose view the workbench would open.",
		Example: "  skillbench context --agent claude-code\n" +
			"  skillbench context --agent codex --prompt 'use $deploy' --exact\n" +
			"  skillbench context --agent claude-code --subagent reviewer --json",
		Args: command.TakesUpTo(1),
	}
	var ask survey.Ask
	flags := cmd.Flags()
	flags.StringVar(&ask.Prompt, "prompt", "", "the `TEXT` that the user types, which may name skills")
	flags.StringVar(&ask.Subagent, "subagent", "", "show the request of the subagent `NAME`, whose task the prompt is")
	read := flags.StringArray("read", nil, "add what follows when the model reads this `FILE` (repeatable)")
	exact := flags.Bool("exact", false, "print the exact text of the parts, with nothing between them")
	c.JSONFlag(cmd)
	c.AgentFlags(cmd)
	cmd.MarkFlagsMutuallyExclusive("exact", "json")
	cmd.RunE = c.Start(func(args []string) error {
		c.UsePath(args)
		if err := chooseAgent(c); err != nil {
			return err
		}
		view, err := c.AgentView()
		if err != nil {
			return err
		}
		for _, file := range *read {
			ask.Read = append(ask.Read, c.Out.Place.Abs(file))
		}
		report, err := inspect.Context(view, ask)
		if err != nil {
			return err
		}
		if *exact {
			c.Out.Exact(report.Text())
		} else {
			command.Print(c, report, printContext)
		}
		return nil
	})
	return cmd
}

// chooseAgent takes the agent in whose view the workbench would open, unless the user has named one.
func chooseAgent(c *command.Call) error {
	if c.Agent.ID != "" {
		return nil
	}
	s, err := c.LoadSession(session.Options{Getenv: c.Layers.Getenv, AgentOptions: c.Agent.Env.Options})
	if err != nil {
		return err
	}
	c.ReportLayerErrors(s)
	agent := c.Session.OpeningAgent()
	if agent == nil {
		return app.BadRequest("context needs --agent, such as --agent claude-code")
	}
	c.Agent.ID = agent.ID
	c.Err.Aside("This is the request of " + agent.Name + "; --agent chooses another agent.")
	return nil
}

func printContext(c *command.Call, report inspect.ContextReport) {
	parts := console.Table{append(titles("TOKENS", "PART"), console.Muted("FILE"))}
	for _, part := range report.Parts {
		file := console.Plain("")
		if part.Path != "" {
			file = c.Out.Path(part.Path)
		}
		parts.Add(figure(part.Tokens), console.Accent(string(part.Kind)), file)
	}
	parts.Add(figure(report.Tokens), console.Plain("in all"), console.Plain(""))
	c.Out.Table(parts)
	printShares(c.Out, report)
	printLeftOut(c.Out, report.LeftOut)
	if len(report.Uncounted) > 0 {
		c.Out.Line()
		c.Out.Line(console.Muted("Not counted, because only a run would show what they add:"))
	}
	for _, thing := range report.Uncounted {
		line := []console.Span{console.Plain("  " + thing.Kind + " " + console.OneLine(thing.Name))}
		if thing.Path != "" {
			line = append(line, console.Muted(" in "), c.Out.Path(thing.Path))
		}
		c.Out.Line(line...)
	}
	c.Out.Flush()
	c.Err.Findings(report.Findings, model.Warning)
	c.Err.Aside(inspect.ContextCaveat + " --exact prints the text.")
}

func printShares(out *console.Printer, report inspect.ContextReport) {
	const width = 40
	var table console.Table
	for _, share := range report.Shares {
		percent := report.Percent(share.Tokens)
		filled := (percent*width + 99) / 100
		bar := strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
		label := fmt.Sprintf("%*d%%", figureWidth-1, percent)
		table.Add(console.Plain(label), console.Accent(bar), console.Plain(string(share.Kind)))
	}
	out.Line()
	out.Table(table)
}

// printLeftOut gives each reason once, because thousands of skills may share one.
func printLeftOut(out *console.Printer, all []survey.LeftOut) {
	const mostFiles = 10
	if len(all) > 0 {
		out.Line()
		out.Line(console.Muted("Left out or cut:"))
	}
	for _, group := range inspect.ByReason(all) {
		for _, left := range group[:min(len(group), mostFiles)] {
			out.Line(console.Plain("  "), out.Path(left.Path))
		}
		if more := len(group) - mostFiles; more > 0 {
			out.Line(console.Plain("  and " + words.Number(more) + " more, which --json lists"))
		}
		out.Line(console.Muted("    " + out.Place.ShortIn(group[0].Reason)))
	}
}
