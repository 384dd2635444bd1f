package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
	"skillbench/themes"
)

// matrixReport is the JSON of matrix. Pairs is empty if they are Grouped.
type matrixReport struct {
	Skills  int                 `json:"skill_count"`
	Grouped bool                `json:"grouped"`
	Pairs   []app.Pairing       `json:"pairs"`
	Domains []app.DomainPairing `json:"domains"`
}

func (a *invocation) matrixCommand() *cobra.Command {
	const largestGrid = 32
	cmd := &cobra.Command{
		Use:     "matrix",
		Short:   "Show how every pair of skills fares when layered",
		Long:    "Show how every pair of skills fares when layered: clean, decided, contested, cannot layer or undeclared. Past 32 skills, pairs are counted by domain.",
		Example: "  skillbench matrix",
		Args:    takes(),
	}
	asJSON := jsonFlag(cmd)
	byDomain := cmd.Flags().Bool("by-domain", false, "count the pairs by domain, however few there are")
	cmd.RunE = a.withSnapshot(func(s *layers.Snapshot, _ []string) error {
		skills := query.Invocable(s)
		report := matrixReport{Skills: len(skills), Grouped: *byDomain || len(skills) > largestGrid, Domains: app.DomainPairings(skills)}
		if !report.Grouped {
			report.Pairs = app.Pairings(skills)
		}
		switch {
		case *asJSON:
			return printJSON(a.out, report)
		case report.Grouped:
			a.printDomainPairings(report)
		default:
			a.printGrid(skills)
		}
		return nil
	})
	return cmd
}

func (a *invocation) printGrid(skills []*model.Skill) {
	header := []span{plain(""), plain("")}
	rows := [][]span{nil}
	for i, skill := range skills {
		header = append(header, muted(fmt.Sprint(i+1)))
		row := []span{plain(fmt.Sprintf("%2d %s", i+1, skill.Name)), label(skill.SIP.Domain)}
		for _, other := range skills {
			cell := plain("")
			if verdict := sip.Pair(skill, other); other != skill {
				cell = in(themes.RoleOf(verdict), app.VerdictSign(verdict))
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	rows[0] = header
	a.out.table(rows)
	var legend []span
	for _, verdict := range sip.Verdicts() {
		legend = append(legend, in(themes.RoleOf(verdict), app.VerdictSign(verdict)), muted(" "+verdict.String()+"  "))
	}
	a.out.line()
	a.out.line(legend...)
}

func (a *invocation) printDomainPairings(report matrixReport) {
	a.out.line(muted("The pairs of " + words.Count(report.Skills, "skill") + ", by domain:"))
	var rows [][]span
	for _, pairing := range report.Domains {
		var counts []string
		for _, verdict := range sip.Verdicts() {
			if n := pairing.Verdicts[verdict]; n > 0 {
				counts = append(counts, words.Number(n)+" "+verdict.String())
			}
		}
		rows = append(rows, []span{label(pairing.A), label(pairing.B), plain(strings.Join(counts, ", "))})
	}
	a.out.table(rows)
}
