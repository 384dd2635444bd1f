package look

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"skillbench/internal/app/inspect"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/model"
)

func showCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "show NAME [PATH]",
		Short:             "Show a skill's details, its files, and the skills that are most like it",
		Example:           "  skillbench show postmortem --json",
		Args:              c.TakesAndPath(command.SkillName),
		ValidArgsFunction: c.CompleteName,
	}
	c.JSONFlag(cmd)
	cmd.RunE = c.WithEntry(func(s *layers.Snapshot, entry *layers.Entry) error {
		origin := query.OriginOf(s, entry.Copy)
		command.Print(c, inspect.Show(s, entry), func(c *command.Call, details inspect.Shown) {
			printDetails(c, details, origin)
		})
		return nil
	})
	return cmd
}

func printDetails(c *command.Call, details inspect.Shown, origin string) {
	var table console.Table
	table.Add(console.Muted(origin), c.Out.Path(details.Path))
	table.Add(console.Muted("tokens"), console.Plain("about "+words.Number(details.Tokens)))
	for _, fact := range details.Facts(time.Now()) {
		table.Add(console.Muted(fact.Label), console.Plain(console.OneLine(fact.Text)))
	}
	for _, resource := range details.Resources {
		text := console.Plain(resource.Path + " (" + words.Count(int(resource.Size), "byte") + ")")
		if resource.Refused != "" {
			text = console.Warn(resource.Path + " " + resource.Refused + ", and is never read")
		}
		table.Add(console.Muted("resource"), text)
	}
	for _, near := range details.Neighbours {
		text := fmt.Sprintf("%s (word match %.1f: %s)", near.Name, near.Score, strings.Join(near.Shared, ", "))
		table.Add(console.Muted("neighbour"), console.Plain(text))
	}
	c.Out.Table(table)
	c.Out.Flush()
	c.Err.Findings(details.Diagnostics, model.Warning)
}
