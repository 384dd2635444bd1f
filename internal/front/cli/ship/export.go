// Package ship holds the commands that take skills to other formats and platforms.
package ship

import (
	"errors"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/shipping"
	"skillbench/internal/base/words"
	"skillbench/internal/format/ir"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/write/export"
	"skillbench/layers"
	"skillbench/model"
)

func exportCommand(c *command.Call) *cobra.Command {
	request := shipping.ExportRequest{Destination: export.Destination{Getenv: c.Getenv}}
	cmd := &cobra.Command{
		Use:   "export NAME|EXPR [PATH] --to TARGET --out DIR",
		Short: "Export a skill or a composition for another platform",
		Example: `  skillbench export postmortem --to claude --out dist
  skillbench export '/blog + /caveman' --name terse-blog --to agent-skill --out dist`,
		Args:              c.TakesAndPath("the NAME of a skill, or an EXPR"),
		ValidArgsFunction: c.CompleteName,
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Target, "to", export.IDs()[0], "the `TARGET`: "+words.Or(export.IDs()))
	flags.StringVar(&request.Name, "name", "", "export it under this `NAME`; a composition needs one")
	flags.StringVar(&request.Description, "description", "", "the `TEXT` that describes it there")
	flags.StringVar(&request.Options.ShortDescription, "short-description", "",
		"the `TEXT` for a target's short display fields")
	flags.BoolVar(&request.Options.AllowDraft, "allow-draft", false, "export a draft too")
	flags.StringVar(&request.Destination.Dir, "out", "", "the `DIR` to write to")
	flags.BoolVar(&request.Destination.Force, "force", false,
		"replace files that differ, and remove those that only an earlier export made")
	flags.BoolVar(&request.Destination.DryRun, "dry-run", false, "name the files and what is lost, and write nothing")
	c.JSONFlag(cmd)
	command.CompleteFlag(cmd, "to", export.IDs()...)
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, args []string) error {
		if request.Destination.Dir == "" && !request.Destination.DryRun {
			return app.BadRequest("say where to write it with --out DIR, or pass --dry-run")
		}
		request.Subject = args[0]
		report, err := shipping.Export(s, request)
		c.Err.Aside(report.Match.Note())
		c.Err.Findings(report.Diagnostics, model.Info)
		switch {
		case errors.Is(err, shipping.ErrNeedsName):
			return app.BadRequest("%w; pass --name", err)
		case errors.Is(err, shipping.ErrNameStyle):
			return app.BadRequest("--name takes lower-case words joined by hyphens, such as %s", ir.Kebab(request.Name))
		case err != nil:
			return err
		}
		c.Err.Each(console.Warn("note: "), report.Notes...)
		command.Print(c, report, printExport)
		return nil
	})
	return cmd
}

func printExport(c *command.Call, report shipping.ExportReport) {
	for _, file := range report.Files {
		c.Out.Line(console.Plain(file.AsAsked))
	}
	for _, loss := range report.Lost {
		c.Err.Line(console.Warn("not carried over: "), console.Plain(loss.Message))
	}
	c.Err.Each(console.Warn("filled in: "), report.Filled...)
}

// Commands are the commands of this group.
var Commands = []command.Maker{
	exportCommand,
	irCommand,
}
