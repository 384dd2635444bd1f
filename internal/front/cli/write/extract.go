package write

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/write/extract"
	"skillbench/layers"
)

func extractCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "extract NAME --section HEADING [PATH]",
		Short: "Move a section of a skill to a reference file, and repair the links",
		Long: `Move a section of a skill, with its subsections, to a reference file. The heading stays, above a line that
tells the model when to read that file. Links and anchors are repaired in the skill, in other skills and in the
project's Markdown.`,
		Example: `  skillbench extract pdf --section Forms
  skillbench extract pdf --section Forms --to references/forms.md --when 'the PDF has fields to fill'`,
		ValidArgsFunction: c.CompleteName,
	}
	var request extract.Request
	flags := cmd.Flags()
	flags.StringVar(&request.Heading, "section", "", "the `HEADING` of the section")
	flags.IntVar(&request.Line, "line", 0, "the `NUMBER` of the heading's line, where several headings are alike")
	flags.StringVar(&request.To, "to", "", "the new file's `PATH` from the skill's folder (default references/HEADING.md)")
	flags.StringVar(&request.When, "when", "", "the `TEXT` that says when the model should read the file")
	isDryRun := flags.Bool("dry-run", false, "show the change, and write nothing")
	c.JSONFlag(cmd)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && request.Heading == "" && request.Line == 0 {
			return errors.New("extract needs the section to move; pass --section HEADING")
		}
		return c.TakesAndPath(command.SkillName)(cmd, args)
	}
	cmd.RunE = c.WithRecovery(func(s *layers.Snapshot, args []string) error {
		match, err := app.FindToChange(s, args[0], cmd.Name())
		if err != nil {
			return err
		}
		c.Err.Aside(match.Note())
		move, err := extract.Plan(s, match.Skill, request)
		if err == nil && !*isDryRun {
			err = move.Apply(c.Getenv)
		}
		if err != nil {
			return withExtractRemedy(err)
		}
		if !*isDryRun {
			move.Notes = append(move.Notes, undoHint)
		}
		command.Print(c, extract.Report{Move: move, Diff: move.Diff(c.Out.Place.Short), Written: !*isDryRun}, printMove)
		return nil
	})
	return cmd
}

func withExtractRemedy(err error) error {
	if ambiguous, isAmbiguous := errors.AsType[extract.AmbiguousError](err); isAmbiguous {
		return fmt.Errorf("%w; pick one, as with --line %d", err, ambiguous.Lines[0])
	}
	if errors.Is(err, extract.ErrTargetExists) {
		return fmt.Errorf("%w; name another file with --to", err)
	}
	return err
}

func printMove(c *command.Call, report extract.Report) {
	if report.Written {
		c.Out.Line(console.Plain(report.Message))
	} else {
		c.Out.Diff(report.Diff)
		c.Out.Aside("This was a dry run, and nothing was written.")
	}
	for _, note := range report.Notes {
		c.Out.Aside(note)
	}
}
