package look

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/model"
)

func pluginsCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plugins [PATH]",
		Short: "List the plugins that the manifests describe, and those that are installed",
		Long: "List the plugins that the manifests describe, and those that are installed.\n" +
			"A plugin has a row for each agent that it has a manifest for. Remote plugins are never fetched.",
		Example: "  skillbench plugins",
		Args:    c.TakesAndPath(),
	}
	c.JSONFlag(cmd)
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, _ []string) error {
		c.Err.Findings(slices.DeleteFunc(s.LayerDiagnostics(), isAboutNoPlugin), model.Error)
		command.Print(c, app.Plugins(s), printPlugins)
		return nil
	})
	return cmd
}

func printPlugins(c *command.Call, report app.PluginsReport) {
	var table console.Table
	for _, p := range report.Plugins {
		contents := console.Plain(words.Count(p.SkillCount, "skill") + ", " + words.Count(p.CommandCount, "command"))
		switch {
		case p.Remote != "":
			contents = console.Muted("remote, not fetched")
		case p.Fails:
			contents = console.Bad("does not install")
		case p.Installed:
			contents.Text += ", installed"
		}
		table.Add(console.Accent(p.Name), console.Muted(string(p.Host)), contents, c.Out.Path(cmp.Or(p.Dir, p.Remote)))
	}
	c.Out.Table(table)
	if len(table) == 0 {
		c.Err.Aside("There is no plugin manifest here, and no plugin is installed.")
	}
}

func isAboutNoPlugin(d model.Diagnostic) bool {
	return !rule.PluginManifest.Is(d.Rule) && !rule.PluginPath.Is(d.Rule)
}
