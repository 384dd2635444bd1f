package check

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/sip"
	"skillbench/themes"
)

func matrixCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "matrix [PATH]",
		Short: "Show how every pair of skills fares when layered",
		Long: "Show how every pair of skills fares when layered: " +
			"clean, decided, contested, cannot layer or undeclared. Past 32 skills, pairs are counted by domain.",
		Example: "  skillbench matrix",
		Args:    c.TakesAndPath(),
	}
	c.JSONFlag(cmd)
	byDomain := cmd.Flags().Bool("by-domain", false, "count the pairs by domain, however few there are")
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, _ []string) error {
		if report := app.Matrix(s, *byDomain); report.Grouped {
			command.Print(c, report, printByDomain)
		} else {
			command.Print(c, report, printGrid)
		}
		return nil
	})
	return cmd
}

func printGrid(c *command.Call, report app.MatrixReport) {
	blank := console.Plain("")
	table := console.Table{{blank, blank}}
	for i, skill := range report.Skills {
		table[0] = append(table[0], console.Muted(fmt.Sprint(i+1)))
		row := []console.Span{console.Plain(fmt.Sprintf("%2d %s", i+1, skill.Name)), console.Label(skill.SIP.Domain)}
		for _, other := range report.Skills {
			if other == skill {
				row = append(row, blank)
			} else {
				row = append(row, signOf(sip.Pair(skill, other)))
			}
		}
		table.Add(row...)
	}
	c.Out.Table(table)
	var legend []console.Span
	for _, verdict := range sip.Verdicts() {
		legend = append(legend, signOf(verdict), console.Muted(" "+verdict.String()+"  "))
	}
	c.Out.Line()
	c.Out.Line(legend...)
}

func signOf(verdict sip.Verdict) console.Span {
	return console.In(themes.RoleOf(verdict), app.VerdictSign(verdict))
}

func printByDomain(c *command.Call, report app.MatrixReport) {
	c.Out.Aside("The pairs of " + words.Count(report.Count, "skill") + ", by domain:")
	var table console.Table
	for _, pairing := range report.Domains {
		var counts []string
		for _, verdict := range sip.Verdicts() {
			if n := pairing.Verdicts[verdict]; n > 0 {
				counts = append(counts, words.Number(n)+" "+verdict.String())
			}
		}
		table.Add(console.Label(pairing.A), console.Label(pairing.B), console.Plain(strings.Join(counts, ", ")))
	}
	c.Out.Table(table)
}
