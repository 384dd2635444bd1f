package trial

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"skillbench/internal/app/inspect"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/check/rank"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
)

func rankCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rank TEXT [PATH]",
		Short: "Rank the skills for a request, by the words that they share with it",
		Long: "Rank the skills for a request by their names and descriptions, offline. It is a word match, which shows\n" +
			"a skill's rivals and the words that its description lacks. It does not say what a model will do.\n" +
			"With --agent, only what that agent's catalog holds is ranked, after its cuts and its budget.",
		Example: "  skillbench rank 'write up last night’s outage'\n" +
			"  skillbench rank 'review my pull request' --agent claude-code --installed",
		Args: command.TakesUpTo(math.MaxInt, "the TEXT of a request"),
	}
	top := cmd.Flags().Uint("top", 10, "list the first `N` skills, or all that match for 0")
	c.JSONFlag(cmd)
	c.AgentFlags(cmd)
	cmd.RunE = c.Start(func(args []string) error {
		if len(args) == 2 && paths.Exists(args[1]) {
			c.Layers.Path, args = args[1], args[:1]
		}
		entries, err := entriesToRank(c)
		if err != nil {
			return err
		}
		report, err := inspect.Rank(rank.NewIndex(entries), strings.Join(args, " "), int(*top))
		if err == nil {
			command.Print(c, report, printRanking)
		}
		return err
	})
	return cmd
}

func entriesToRank(c *command.Call) ([]rank.Entry, error) {
	if err := c.CheckAgentOptions(); err != nil {
		return nil, err
	}
	if c.Agent.ID != "" {
		view, err := c.AgentView()
		if err != nil {
			return nil, err
		}
		return inspect.RankEntriesOfAgent(view), nil
	}
	s, err := c.Load()
	if err != nil {
		return nil, err
	}
	c.ReportLayerErrors(s)
	return inspect.RankEntries(s), nil
}

func printRanking(c *command.Call, report inspect.RankReport) {
	var table console.Table
	for i, match := range report.Skills {
		matched := strings.Join(match.Matched, ", ")
		if len(match.Excluded) > 0 {
			matched += "; but it is not for " + words.Or(match.Excluded)
		}
		place, score := fmt.Sprintf("%2d", i+1), fmt.Sprintf("%5.1f", match.Score)
		table.Add(console.Muted(place), console.Accent(match.Name), console.Plain(score), console.Muted(matched))
	}
	c.Out.Table(table)
	c.Out.Flush()
	switch {
	case report.Ranked == 0 && c.Agent.ID != "" && !c.Agent.AsIfInstalled():
		c.Err.Aside("This agent's catalog holds no skill here. Add --installed to rank the skills as if they were installed.")
	case report.Matching == 0:
		c.Err.Aside("None of the " + words.Count(report.Ranked, "skill") + " shares a word with the request.")
	case report.Matching > len(report.Skills):
		c.Err.Aside(words.Number(report.Matching) + " skills share a word with the request; --top 0 lists them all.")
	}
	c.Err.Aside(report.Notice)
}
