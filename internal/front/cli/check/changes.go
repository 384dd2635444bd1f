package check

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/linting"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/model"
)

var changesFormats = []string{"text", "json", "markdown"}

// changesStyle says how a change is printed.
type changesStyle struct {
	format           string
	markdown, noDiff bool
}

func changesCommand(c *command.Call) *cobra.Command {
	var style changesStyle
	cmd := &cobra.Command{
		Use:   "changes [REV] [PATH]",
		Short: "Say how a branch changes the skills and the text that the model gets",
		Long: "Compare the skills on disk with those at the git revision REV, by default the merge base with the " +
			`main branch. "BRANCH..." is the merge base with another branch. ` +
			`"A..B" compares two commits, and "A...B" compares B with its merge base with A. It exits 0 whatever has changed.`,
		Example: `  skillbench changes
  skillbench changes v1.2 --no-diff
  skillbench changes v1.2..v1.3
  skillbench changes origin/develop... --format markdown`,
		Args: c.TakesRevisionOrPath,
	}
	flags := cmd.Flags()
	flags.StringVar(&style.format, "format", "text", "the `FORMAT` of the report: "+words.Or(changesFormats))
	flags.BoolVar(&c.JSON, "json", false, "the same as --format json")
	flags.BoolVar(&style.markdown, "markdown", false, "the same as --format markdown")
	flags.BoolVar(&style.noDiff, "no-diff", false, "leave the diffs out of text and Markdown")
	cmd.MarkFlagsMutuallyExclusive("format", "json", "markdown")
	command.CompleteFlag(cmd, "format", changesFormats...)
	c.AgentFlags(cmd, app.AllAgents)
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, args []string) error {
		if !slices.Contains(changesFormats, style.format) {
			return app.BadRequest("--format takes %s, not %q", words.Or(changesFormats), style.format)
		}
		c.JSON = c.JSON || style.format == "json"
		if err := c.PlaceAgent(); err != nil {
			return err
		}
		report, err := linting.Changes(s, linting.ChangesRequest{Revision: c.Name(args), Agent: c.Agent})
		if err == nil {
			command.Print(c, report, style.print)
		}
		return err
	})
	return cmd
}

func (style changesStyle) print(c *command.Call, report linting.ChangesReport) {
	if style.markdown || style.format == "markdown" {
		c.Out.Exact(report.Markdown(!style.noDiff))
		return
	}
	c.Err.Warnings(report.Notes...)
	skills := report.Direct()
	c.Out.Line(console.Muted(report.Compared(strings.Clone)+" "), console.Plain(report.Summary()))
	c.Out.Each(console.Warn("Not examined: "), report.NotExamined...)
	c.Out.Each(console.Warn("No new version: "), report.UnchangedVersions...)
	for _, skill := range skills {
		c.Out.Line()
		command.PrintChange(c.Out, skill)
	}
	if len(report.Grants)+len(report.Budgets) > 0 {
		c.Out.Line()
	}
	for _, grant := range report.Grants {
		c.Out.Line(console.Warn("! " + grant))
	}
	for _, budget := range report.Budgets {
		c.Out.Line(console.Plain(budget.String()))
	}
	if found := app.AtLeast(model.Warning, report.Diagnostics); len(found) > 0 {
		c.Out.Line()
		c.Out.Line(console.Accent(words.Count(len(found), "new finding")))
		c.Out.Findings(found, model.Warning)
	}
	for _, skill := range skills {
		if diff := skill.WholeDiff(); diff != "" && !style.noDiff {
			c.Out.Line()
			c.Out.Diff(diff)
		}
	}
}
