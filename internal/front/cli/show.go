package cli

import (
	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
)

func (a *invocation) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "show NAME",
		Short:             "Show a skill's details, resources and hashes",
		Example:           "  skillbench show postmortem --json",
		Args:              takes("the NAME of a skill"),
		ValidArgsFunction: a.completeName,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = a.withEntry(func(s *layers.Snapshot, entry *layers.Entry) error {
		details := app.Describe(s, entry)
		if *asJSON {
			return printJSON(a.out, details)
		}
		rows := [][]span{{muted(details.Layer), plain(a.out.place.Short(details.Path))}}
		for _, fact := range details.Facts() {
			rows = append(rows, []span{muted(fact.Label), plain(oneLine(fact.Text))})
		}
		for _, resource := range details.Resources {
			text := plain(resource.Path + " (" + words.Count(int(resource.Size), "byte") + ")")
			if resource.Refused != "" {
				text = in(themes.Warn, resource.Path+" "+resource.Refused+", and is never read")
			}
			rows = append(rows, []span{muted("resource"), text})
		}
		a.out.table(rows)
		err := a.out.flush()
		a.err.diagnostics(details.Diagnostics, model.Warning)
		return err
	})
	return cmd
}
