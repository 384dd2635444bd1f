package write

import (
	"os"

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
		return app.NewSkill(s, template, *to, os.Getenv)
	})
}
