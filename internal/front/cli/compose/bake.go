package compose

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/shipping"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/model"
)

func bakeCommand(c *command.Call) *cobra.Command {
	request := shipping.BakeRequest{Getenv: c.Getenv, Names: command.Flags}
	cmd := &cobra.Command{
		Use:   "bake EXPR|NAME [PATH] [--name NAME]",
		Short: "Write a composition as one skill that any agent loads, or renew it",
		Long: "Write a composition as one ordinary Agent Skill, with its stages, its decisions, and each source's " +
			"text, files and licence. Without --name, renew the baked skill of that NAME from the copies that it was " +
			"made from. " +
			"Edits that were made by hand are never overwritten without --force.",
		Example: `  skillbench bake '/blog | /caveman' --name terse-blog
  skillbench bake '/blog | /caveman' --name terse-blog --out .claude/skills
  skillbench bake terse-blog`,
		Args:              c.TakesAndPath("an EXPR such as '/blog | /caveman', or the NAME of a baked skill"),
		ValidArgsFunction: c.CompleteName,
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Name, "name", "", "the `NAME` of the baked skill")
	flags.StringVar(&request.Description, "description", "",
		"the `TEXT` that says what it does and when to use it, in place of one made from its sources")
	flags.StringVar(&request.To, "to", "", "the `PACK` or plugin to write it to, by its name or its folder's path")
	flags.StringVar(&request.Out, "out", "", "the `DIR` of skills to write it to, such as .claude/skills")
	flags.BoolVar(&request.Force, "force", false, "overwrite edits that were made by hand")
	flags.BoolVar(&request.DryRun, "dry-run", false, "show the files and SKILL.md, and write nothing")
	c.OneAgentFlag(cmd, "bake the copies that this `AGENT` loads, into a folder that it reads")
	c.JSONFlag(cmd)
	cmd.RunE = c.WithRecovery(func(s *layers.Snapshot, args []string) error {
		if request.To != "" && request.Out != "" {
			return app.BadRequest("--to and --out both say where to write; give only one of them")
		}
		view, err := viewOf(c, s)
		if err != nil {
			return err
		}
		request.Subject, request.View = args[0], view
		report, err := shipping.Bake(view.Arrange(s), request)
		_, isEdited := errors.AsType[shipping.EditedError](err)
		switch {
		case errors.Is(err, shipping.ErrNeedsName):
			return app.BadRequest("%w; pass --name", err)
		case isEdited:
			return fmt.Errorf("%w; move the edits into its sources, or pass --force to lose them", err)
		case err != nil:
			return err
		}
		command.Print(c, report, printBake)
		return nil
	})
	return cmd
}

func printBake(c *command.Call, report shipping.BakeReport) {
	c.Err.Findings(report.Diagnostics, model.Info)
	c.Out.Line(console.Plain(report.Message))
	c.Out.Each(console.Plain("  "), report.Changes...)
	if report.DryRun && report.Status != "unchanged" {
		for _, file := range report.Files {
			c.Out.Line(console.Plain(fmt.Sprintf("  %-9s  %s", file.Change, file.Path)))
		}
		c.Out.Line()
		c.Out.Titled("SKILL.md", report.Text)
	}
	for _, note := range report.Notes {
		c.Out.Aside(note)
	}
	if report.Status != "unchanged" {
		c.Out.Flush() // The result comes before the remarks on it.
		c.Err.Each(console.Warn("note: "), report.Limits...)
	}
}
