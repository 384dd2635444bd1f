package write

import (
	"errors"
	"os"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
)

func deleteCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "delete NAME [PATH]",
		Short:   "Delete the copy of a skill that wins, after asking; restore brings it back",
		Example: "  skillbench delete caveman",
		Args:    c.TakesAndPath(command.SkillName),
	}
	yes := cmd.Flags().BoolP("yes", "y", false, "do not ask")
	return c.WritesSkill(cmd, func(s *layers.Snapshot, entry *layers.Entry, _ []string) (authoring.Outcome, error) {
		request := app.DeleteRequest{Entry: entry, Now: time.Now, Getenv: os.Getenv}
		if !*yes {
			request.Confirm = func(deletion authoring.Deletion) error { return confirm(c.Err, deletion) }
		}
		outcome, err := app.Delete(s, request)
		outcome.Notes = append(outcome.Notes, "skillbench restore undoes it")
		return outcome, err
	})
}

func confirm(p *console.Printer, deletion authoring.Deletion) error {
	for _, file := range deletion.Files {
		p.Aside("  " + p.Place.Short(file))
	}
	p.Line(console.Plain("Without these files, " + deletion.Next + "."))
	p.Warnings(deletion.Dangling...)
	if !term.IsTerminal(os.Stdin.Fd()) {
		return app.BadRequest("there is no terminal to ask on; pass --yes to delete them")
	}
	if !p.Agrees("Delete them?") {
		return errors.New("nothing was deleted")
	}
	return nil
}
