package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/spelling"
	"skillbench/internal/workspace"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
	"skillbench/themes"
)

// matrixReport is the JSON of matrix. It has Pairs or Domains.
type matrixReport struct {
	Skills  int                       `json:"skills"`
	Pairs   []workspace.Pairing       `json:"pairs,omitzero"`
	Domains []workspace.DomainPairing `json:"domains,omitzero"`
}

func (a *app) matrixCommand() *cobra.Command {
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
		skills := workspace.Invocable(s)
		report := matrixReport{Skills: len(skills)}
		if *byDomain || len(skills) > largestGrid {
			report.Domains = workspace.DomainPairings(skills)
		} else {
			report.Pairs = workspace.Pairings(skills)
		}
		switch {
		case *asJSON:
			return printJSON(a.out, report)
		case report.Domains != nil:
			a.printDomainPairings(report)
		default:
			a.printGrid(skills)
		}
		return nil
	})
	return cmd
}

func (a *app) printGrid(skills []*model.Skill) {
	header := []span{plain(""), plain("")}
	rows := [][]span{nil}
	for i, skill := range skills {
		header = append(header, muted(fmt.Sprint(i+1)))
		row := []span{plain(fmt.Sprintf("%2d %s", i+1, skill.Name)), label(skill.SIP.Domain)}
		for _, other := range skills {
			cell := plain("")
			if verdict := sip.Pair(skill, other); other != skill {
				cell = in(themes.RoleOf(verdict), workspace.VerdictSign(verdict))
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	rows[0] = header
	a.out.table(rows)
	var legend []span
	for _, verdict := range sip.Verdicts() {
		legend = append(legend, in(themes.RoleOf(verdict), workspace.VerdictSign(verdict)), muted(" "+string(verdict)+"  "))
	}
	a.out.line()
	a.out.line(legend...)
}

func (a *app) printDomainPairings(report matrixReport) {
	a.out.line(muted("The pairs of " + spelling.Count(report.Skills, "skill") + ", by domain:"))
	var rows [][]span
	for _, pairing := range report.Domains {
		var counts []string
		for _, verdict := range sip.Verdicts() {
			if n := pairing.Verdicts[verdict]; n > 0 {
				counts = append(counts, spelling.Number(n)+" "+string(verdict))
			}
		}
		rows = append(rows, []span{label(pairing.A), label(pairing.B), plain(strings.Join(counts, ", "))})
	}
	a.out.table(rows)
}
