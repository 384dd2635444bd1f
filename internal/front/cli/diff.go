package cli

import (
	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/diff"
	"skillbench/layers"
	"skillbench/themes"
)

type diffReport struct {
	Masked []comparison `json:"masked"`
}

type comparison struct {
	app.Masked
	Diff string `json:"diff"`
}

func (a *invocation) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "diff NAME",
		Short:             "Compare each masked copy of a skill with the winner",
		Example:           "  skillbench diff caveman",
		Args:              takes("the NAME of a skill"),
		ValidArgsFunction: a.completeName,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = a.withEntry(func(s *layers.Snapshot, entry *layers.Entry) error {
		var comparisons []comparison
		for i, masked := range app.Summarize(entry).Masked {
			unified, err := app.Compare(s, entry.Masked[i], entry.Copy)
			if err != nil {
				return err
			}
			comparisons = append(comparisons, comparison{masked, unified})
		}
		if *asJSON {
			return printJSON(a.out, diffReport{comparisons})
		}
		if len(comparisons) == 0 {
			a.err.line(muted(entry.Skill.Name + " has only one copy."))
		}
		for _, c := range comparisons {
			a.printDiff(c.Diff)
			if c.Diff == "" {
				a.err.line(muted(a.err.place.Short(c.Path) + " and its resources are the same as the winner's."))
			}
		}
		return nil
	})
	return cmd
}

func (a *invocation) printDiff(unified string) {
	if !a.out.terminal {
		a.out.exact(unified)
		return
	}
	roles := map[diff.Kind]themes.Role{diff.Removed: themes.Bad, diff.Added: themes.Good, diff.Header: themes.Muted}
	for _, line := range diff.Split(unified) {
		a.out.line(in(roles[line.Kind], line.Text))
	}
}
