// Package write holds the commands that make, move and delete skills.
package write

import (
	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
)

// Commands are the commands of this group.
var Commands = []command.Maker{
	deleteCommand,
	domainCommand,
	initCommand,
	moveCommand,
	newCommand,
	overrideCommand,
	renameCommand,
	restoreCommand,
}

// skillChange changes the skill that a command's first argument names.
type skillChange func(s *layers.Snapshot, entry *layers.Entry, args []string) (authoring.Outcome, error)

// writesSkill is Writes for a command whose first argument names a skill.
func writesSkill(c *command.Call, cmd *cobra.Command, change skillChange) *cobra.Command {
	cmd.ValidArgsFunction = c.CompleteName
	return c.Writes(cmd, func(s *layers.Snapshot, args []string) (authoring.Outcome, error) {
		match, err := app.FindToChange(s, args[0], cmd.Name())
		if err != nil {
			return authoring.Outcome{}, err
		}
		c.Err.Aside(match.Note())
		return change(s, match.Entry, args)
	})
}
