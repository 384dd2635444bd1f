package cli

import (
	"github.com/spf13/cobra"

	"skillbench/internal/workspace"
	"skillbench/layers"
)

// comparison is an element of the JSON of diff.
type comparison struct {
	workspace.Masked
	Diff string `json:"diff"`
}

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "diff NAME",
		Short:             "Compare each masked copy of a skill with the winner",
		Example:           "  skillbench diff caveman",
		Args:              takes("the NAME of a skill"),
		ValidArgsFunction: a.completeName,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = a.withSnapshot(func(s *layers.Snapshot, args []string) error {
		entry, err := a.find(s, args[0])
		if err != nil {
			return err
		}
		comparisons := []comparison{}
		for i, masked := range workspace.Summarize(entry).Masked {
			unified, err := workspace.Compare(s, entry.Masked[i], entry.Copy)
			if err != nil {
				return err
			}
			comparisons = append(comparisons, comparison{masked, unified})
		}
		if *asJSON {
			return printJSON(a.out, map[string][]comparison{"masked": comparisons})
		}
		if len(comparisons) == 0 {
			a.err.line(muted(entry.Skill.Name + " has only one copy."))
		}
		for _, c := range comparisons {
			if a.printDiff(c.Diff); c.Diff == "" {
				a.err.line(muted(a.err.place.Short(c.Path) + " and its resources are the same as the winner's."))
			}
		}
		return nil
	})
	return cmd
}
