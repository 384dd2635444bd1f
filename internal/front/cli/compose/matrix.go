package compose

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/internal/check/fights"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/sip"
	"skillbench/themes"
)

func matrixCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "matrix [PATH]",
		Short: "Show which pairs of skills conflict when they are used together",
		Long: "Where fewer than half of the skills declare a domain, rank the pairs that are likely to be active " +
			"together and have tensions: skills that call each other, skills that answer the same requests, " +
			"and each skill with the instruction files.\n\n" +
			"Otherwise show a grid of how every pair fares when both shape one output: clean, decided, contested, " +
			"cannot layer or undeclared. With more than 32 skills, the pairs are counted by domain. " +
			"A ~ marks a domain or a sign that rests on a guess. The JSON has both the list and the grid.",
		Example: "  skillbench matrix\n  skillbench matrix --skill brainstorming",
		Args:    c.TakesAndPath(),
	}
	c.JSONFlag(cmd)
	byDomain := cmd.Flags().Bool("by-domain", false, "count the pairs by domain, however few there are")
	skill := cmd.Flags().String("skill", "", "pair the skill `NAME` with every other skill")
	asList := cmd.Flags().Bool("fights", false, "list all pairs that have tensions, however many skills declare a domain")
	asGrid := cmd.Flags().Bool("grid", false, "show the grid, however few skills declare a domain")
	c.OneAgentFlag(cmd, "compare the copies that this `AGENT` loads, with its instruction files")
	cmd.MarkFlagsMutuallyExclusive("by-domain", "skill", "fights", "grid")
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, _ []string) error {
		view, err := viewOf(c, s)
		if err != nil {
			return err
		}
		s = view.Arrange(s)
		if *skill != "" {
			report, err := composing.Partners(s, *skill)
			if err == nil {
				command.Print(c, report, printPartners)
			}
			return err
		}
		debug.SetGCPercent(100) // The orders of thousands of skills are kept at once, so the heap must not triple.
		report := composing.Matrix(s, *byDomain)
		report.Fights = composing.Fights(cmd.Context(), s, view)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		command.Print(c, report, func(c *command.Call, report composing.MatrixReport) {
			switch {
			case *asList:
				printFights(c.Out, report.Fights, len(report.Fights.Pairs))
			case !*asGrid && !*byDomain && composing.FewDeclare(s):
				printFights(c.Out, report.Fights, firstFights)
			default:
				printDomains(c, report)
			}
		})
		return nil
	})
	return cmd
}

// firstFights is how many pairs are printed unless all are asked for.
const firstFights = 10

func printFights(out *console.Printer, list fights.List, most int) {
	if len(list.Pairs) == 0 {
		out.Line(console.Plain(composing.NoFights))
	}
	for _, fight := range list.Pairs[:min(most, len(list.Pairs))] {
		about := "  " + fight.Why + " · " + words.Count(fight.Count, "tension")
		out.Line(console.Accent(fight.A+" + "+fight.B), console.Muted(about))
		for _, line := range fight.Best.Lines {
			out.Line(console.Plain("  "), console.Muted(fmt.Sprintf("%s:%d", out.Place.Short(line.Path), line.Line)))
			out.Paragraph(console.Plain("    "), line.Text)
		}
		out.Line()
	}
	if len(list.Pairs) > most {
		out.Aside("Add --fights for all " + words.Count(len(list.Pairs), "pair") + " that have tensions.")
	}
	out.Aside(composing.FightsCoverage(list))
}

func printDomains(c *command.Call, report composing.MatrixReport) {
	if report.Grouped {
		printByDomain(c, report)
	} else {
		printGrid(c, report)
	}
	if count := len(report.Fights.Pairs); count > 0 {
		c.Out.Line()
		c.Out.Aside("Add --fights for the " + words.Count(count, "pair") + " whose orders seem to conflict.")
	}
}

func printGrid(c *command.Call, report composing.MatrixReport) {
	blank := console.Plain("")
	table := console.Table{{blank, blank}}
	for i, skill := range report.Skills {
		table[0] = append(table[0], console.Muted(fmt.Sprint(i+1)))
		row := []console.Span{console.Plain(fmt.Sprintf("%2d %s", i+1, skill.Name)), domainOf(skill)}
		for _, other := range report.Skills {
			if other.Name == skill.Name {
				row = append(row, blank)
			} else {
				row = append(row, signOf(skill.With(other)))
			}
		}
		table.Add(row...)
	}
	c.Out.Table(table)
	var legend []console.Span
	for _, verdict := range sip.Verdicts() {
		legend = append(legend, signOf(composing.Judgement{Verdict: verdict}), console.Muted(" "+verdict.String()+"  "))
	}
	c.Out.Line()
	c.Out.Line(append(legend, console.Plain(app.GuessMark), console.Muted(" guessed"))...)
	printMatrixGuesses(c.Out, report.Guesses...)
}

func domainOf(skill composing.MatrixSkill) console.Span {
	return console.In(themes.RoleOf(skill.Domain()), skill.Label())
}

func signOf(j composing.Judgement) console.Span {
	return console.In(themes.RoleOf(j.Verdict), j.Sign())
}

func printMatrixGuesses(out *console.Printer, guesses ...app.Guess) {
	var table console.Table
	for _, g := range guesses {
		domain := console.In(themes.RoleOf(g.Domain), g.Marked())
		table.Add(console.Plain(g.Skill), domain, console.Muted("guessed from "+g.Evidence()))
	}
	if len(table) > 0 {
		out.Line()
	}
	out.Table(table)
}

func printByDomain(c *command.Call, report composing.MatrixReport) {
	c.Out.Aside("The pairs of " + words.Count(report.Count, "skill") + ", by domain:")
	c.Out.Table(pairingTable(report.Domains))
	if len(report.Guesses) == 0 {
		return
	}
	var groups console.Table
	for _, group := range report.Groups {
		groups.Add(console.Label(group.Domain), console.Muted(group.Summary()))
	}
	c.Out.Line()
	c.Out.Table(groups)
	c.Out.Line()
	c.Out.Aside("Add --skill NAME for one skill's pairs. domain --guess --dry-run shows the words behind each guess.")
}

func pairingTable(pairings []composing.DomainPairing) console.Table {
	var table console.Table
	for _, pairing := range pairings {
		table.Add(console.Label(pairing.A), console.Label(pairing.B), console.Plain(pairing.Counts()))
	}
	return table
}

// printPartners names the partners under each verdict, and only counts those of which nothing can be said.
func printPartners(c *command.Call, report composing.PartnersReport) {
	c.Out.Line(console.Accent(report.Skill), console.Muted(", layered with each other skill"))
	names := map[composing.Judgement][]string{}
	for _, partner := range report.Partners {
		names[partner.Judgement] = append(names[partner.Judgement], partner.Name)
	}
	for _, verdict := range []sip.Verdict{sip.CannotLayer, sip.Contested, sip.Decided, sip.Clean, sip.Undeclared} {
		for _, j := range []composing.Judgement{{Verdict: verdict}, {Verdict: verdict, Guessed: true}} {
			if len(names[j]) == 0 {
				continue
			}
			c.Out.Line(signOf(j), console.Plain(" "+j.String()+": "+words.Count(len(names[j]), "skill")))
			if verdict != sip.Undeclared {
				c.Out.Paragraph(console.Plain("   "), strings.Join(names[j], ", "))
			}
		}
	}
	if report.Guess.Domain != "" {
		printMatrixGuesses(c.Out, report.Guess)
	}
}
