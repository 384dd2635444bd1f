package write

import (
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

func domainCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "domain NAME DOMAIN [PATH]",
		Short:   "Declare which aspect of the output a skill decides, such as voice",
		Example: "  skillbench domain release-notes process\n  skillbench domain brand-guidelines craft --in-manifest",
		Args:    c.TakesAndPath(command.SkillName, "a DOMAIN: "+strings.Join(model.DomainNames(), ", ")),
	}
	inManifest := cmd.Flags().Bool("in-manifest", false, "declare it in the manifest, and leave the skill's file alone")
	return writesSkill(c, cmd, func(s *layers.Snapshot, entry *layers.Entry, args []string) (authoring.Outcome, error) {
		return app.DeclareDomain(s, entry, model.Domain(args[1]), *inManifest)
	})
}
