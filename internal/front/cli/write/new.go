// Package write holds the commands that make, rename and delete skills, and that serve an editor.
package write

import (
	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

func newCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new NAME [PATH]",
		Short: "Write a new skill from a template",
		Long: "Write a new skill from a template, into the first project folder that exists. " +
			"A title such as \"Release Notes\" becomes the name release-notes. " +
			"Use --to for a skill that several projects share, or that a plugin ships.",
		Example: "  skillbench new release-notes --domain process",
		Args:    c.TakesAndPath("a NAME such as release-notes"),
	}
	flags := cmd.Flags()
	domains := model.DomainNames()
	description := flags.String("description", "", "the `TEXT` that says what it does and when to use it")
	domain := flags.String("domain", "", "the `DOMAIN` that it decides among other skills: "+words.Or(domains))
	to := flags.String("to", string(layers.Project), "the `PACK` or plugin to write it to, by its name or its folder's path")
	command.CompleteFlag(cmd, "domain", domains...)
	return c.Writes(cmd, func(s *layers.Snapshot, args []string) (authoring.Outcome, error) {
		name := authoring.NameFrom(args[0])
		template := authoring.Template{Name: name, Description: *description, Domain: model.Domain(*domain)}
		if err := template.Valid(); err != nil {
			return authoring.Outcome{}, app.RequestError{Cause: err}
		}
		root, err := authoring.FindFolder(s, *to)
		if err != nil {
			return authoring.Outcome{}, err
		}
		return command.Author(s).New(template, root)
	})
}

// Commands are the commands of this group.
var Commands = []command.Maker{
	deleteCommand,
	extractCommand,
	initCommand,
	lspCommand,
	newCommand,
	renameCommand,
	restoreCommand,
	schemaCommand,
	turnCommand,
	undoCommand,
}

func initCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "init [PATH]",
		Short:   "Write skillbench.yaml, which names the folders that skills are read from",
		Example: "  skillbench init\n  skillbench init --project skills --pack ../team-skills",
		Args:    c.TakesAndPath(),
	}
	return c.Writes(cmd, func(s *layers.Snapshot, _ []string) (authoring.Outcome, error) {
		return command.Author(s).Init()
	})
}
