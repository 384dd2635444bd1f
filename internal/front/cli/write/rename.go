package write

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/rename"
	"skillbench/layers"
)

func renameCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rename OLD NEW [PATH]",
		Short: "Rename a skill, with its folder and every call to it",
		Long: "Rename a skill in one step: its folder, its name, the calls and paths that lead to it, " +
			"plugin manifests, eval files, agents' settings, baselines, and its links and mirrors. " +
			"It asks before it changes anything outside the project. rename --undo takes back the last rename, also after other writes.",
		Example:           "  skillbench rename fix-ci fix-failing-checks --dry-run\n  skillbench rename --undo",
		ValidArgsFunction: c.CompleteName,
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "show the diff, and change nothing")
	mentions := cmd.Flags().Bool("mentions", false, "also change the name where prose merely mentions it")
	undo := cmd.Flags().Bool("undo", false, "take back the last rename")
	yes := cmd.Flags().BoolP("yes", "y", false, "agree to changes outside the project, such as in your agents' settings")
	cmd.MarkFlagsMutuallyExclusive("undo", "dry-run")
	c.JSONFlag(cmd)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *undo {
			return c.TakesAndPath()(cmd, args)
		}
		return c.TakesAndPath("the OLD name of a skill", "a NEW name")(cmd, args)
	}
	cmd.RunE = c.WithRecovery(func(s *layers.Snapshot, args []string) error {
		if *undo {
			return undoRename(c, s)
		}
		match, err := app.FindToChange(s, args[0], cmd.Name())
		if err != nil {
			return err
		}
		c.Err.Aside(match.Note())
		report, err := app.PlanRename(s, rename.Request{Entry: match.Entry, New: args[1], Mentions: *mentions})
		if err == nil && !*dryRun && !*yes {
			err = confirmOutside(c.Err, report.Outside)
		}
		if err == nil && !*dryRun {
			report, err = app.ApplyRename(report, time.Now(), c.Getenv)
		}
		if err == nil {
			command.Print(c, report, printRename)
		}
		return err
	})
	return cmd
}

func confirmOutside(p *console.Printer, outside []string) error {
	if len(outside) == 0 {
		return nil
	}
	p.Line(console.Plain("This rename also changes what lies outside the project or in a submodule:"))
	for _, path := range outside {
		p.Aside("  " + p.Place.Short(path))
	}
	if !p.CanAsk() {
		return app.BadRequest("nothing was changed, since there is no terminal to ask on; " +
			"--dry-run shows the changes, and --yes agrees to them")
	}
	if !p.Agrees("Change them too?") {
		return errors.New("nothing was changed")
	}
	return nil
}

func undoRename(c *command.Call, s *layers.Snapshot) error {
	outcome, err := app.UndoRename(s, c.Getenv)
	if err == nil {
		command.Print(c, outcome, func(c *command.Call, o authoring.Outcome) { c.Out.Line(console.Plain(o.Message)) })
	}
	return err
}

func printRename(c *command.Call, report app.RenameReport) {
	if report.DryRun {
		c.Out.Patch(report.Diff)
		c.Out.Flush()
		c.Err.Line(console.Plain(fmt.Sprintf("would rename %s to %s: %s", report.Old, report.New, report.Summary())))
	} else {
		c.Out.Line(console.Plain(fmt.Sprintf("renamed %s to %s: %s", report.Old, report.New, report.Summary())))
		for _, move := range report.Moves {
			c.Out.Aside("  moved " + c.Out.Place.Short(move.From) + " to " + c.Out.Place.Short(move.To))
		}
		for _, edit := range report.Edits {
			c.Out.Aside("  changed " + c.Out.Place.Short(report.After(edit.Path)))
		}
		c.Out.Aside(undoHint)
		c.Out.Flush()
	}
	c.Err.Each(console.Warn("note: "), report.Notes...)
	printLeft(c.Err, report)
}

func printLeft(p *console.Printer, report app.RenameReport) {
	const mostListed = 10
	if len(report.Left) == 0 {
		return
	}
	p.Line(console.Warn("note: "), console.Plain("the old name stays on "+words.Count(len(report.Left), "line")+
		", where it may mean something else or lies out of reach:"))
	for _, line := range report.Left[:min(len(report.Left), mostListed)] {
		p.Aside(fmt.Sprintf("  %s:%d: %s", p.Place.Short(line.Path), line.Line, line.Text))
	}
	if len(report.Left) > mostListed {
		p.Aside("  --json lists them all")
	}
	if report.DryRun && slices.ContainsFunc(report.Left, func(line rename.Line) bool { return line.IsMention }) {
		p.Aside("  --mentions also changes the plain mentions in the skills' prose")
	}
}
