package write

import (
	"fmt"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
)

// undoHint ends the report of a write.
const undoHint = "skillbench undo takes it back"

func undoCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo [PATH]",
		Short: "Take back the last write that was made in this project, whatever it was",
		Long: `Take back the last write that a command or the workbench made in this project. Run it again for the write
before that. If one of the write's files was changed since, nothing is undone.`,
		Example: "  skillbench undo --dry-run\n  skillbench undo\n  skillbench undo --redo",
		Args:    c.TakesAndPath(),
	}
	flags := cmd.Flags()
	isDryRun := flags.Bool("dry-run", false, "show the change, and write nothing")
	lists := flags.Bool("list", false, "list the project's writes, the newest first")
	isRedo := flags.Bool("redo", false, "take back the last undo instead")
	forgets := flags.Bool("forget", false, "leave the write's files as they are, and drop it from the history")
	cmd.MarkFlagsMutuallyExclusive("list", "dry-run", "forget")
	cmd.MarkFlagsMutuallyExclusive("list", "redo")
	c.JSONFlag(cmd)
	// No skill is loaded, since the write may be the very one that keeps them from loading.
	cmd.RunE = c.Start(func([]string) error {
		place := paths.Place{Dir: paths.Real(c.Layers.Dir), Home: c.Layers.Home}
		c.SetPlace(place)
		if *lists {
			command.Print(c, app.History(place, c.Getenv), printHistory)
			return nil
		}
		if !*isDryRun {
			c.RecoverWrites()
		}
		undoing, err := app.PlanUndo(*isRedo, place, c.Getenv)
		switch {
		case err != nil:
		case *forgets:
			undoing, err = undoing.Forget()
		case undoing.Refusal() != nil:
			const remedy = "nothing was changed; take that change back, or add --forget to pass over this write"
			err = fmt.Errorf("%w; %s", undoing.Refusal(), remedy)
		case !*isDryRun:
			undoing, err = undoing.Apply()
		}
		if err == nil {
			command.Print(c, undoing, printUndoing)
		}
		return err
	})
	return cmd
}

func printHistory(c *command.Call, report app.HistoryReport) {
	for _, write := range report.Writes {
		title := write.Title
		if write.Undone {
			title += " (undone)"
		}
		c.Out.Line(console.Muted(write.When()+"  "), console.Plain(title))
	}
	if report.Writes == nil {
		c.Out.Aside("No write of this project is in the history.")
	}
}

func printUndoing(c *command.Call, u app.Undoing) {
	if u.Message != "" {
		c.Out.Line(console.Plain(u.Message))
		if u.Written && u.Undone {
			c.Out.Aside("skillbench undo --redo brings it back")
		}
		return
	}
	verb := "undo"
	if u.Undone {
		verb = "redo"
	}
	c.Out.Line(console.Plain("would "+verb+" "+u.Title), console.Muted("  "+u.When()))
	for _, effect := range u.Effects {
		c.Out.Aside("  " + effect)
	}
	c.Out.Diff(u.Diff)
	c.Out.Aside("This was a dry run, and nothing was written.")
}
