package write

import (
	"errors"
	"os"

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
		deletion, err := app.PlanDeletion(s, entry)
		if err == nil && !*yes {
			err = confirm(c.Err, deletion)
		}
		if err != nil {
			return authoring.Outcome{}, err
		}
		outcome, err := command.Author(s).Delete(deletion)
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

func restoreCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "restore [NAME] [PATH]",
		Short:   "Bring back the skill that was deleted last, or a deleted skill by its name",
		Example: "  skillbench restore",
		Args:    c.TakesNameOrPath,
	}
	return c.Writes(cmd, func(s *layers.Snapshot, args []string) (authoring.Outcome, error) {
		return command.Author(s).Restore(c.Name(args))
	})
}
