package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/agents"
	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
)

// whyReport is the JSON of why.
type whyReport struct {
	app.Summary
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	// Disagreements says which agents would load another copy.
	Disagreements []string `json:"disagreements"`
}

func (a *invocation) whyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "why NAME",
		Short:             "Show which copy of a skill wins, and every copy that it masks",
		Long:              "Show which copy of a skill wins, and every copy that it masks. With --agent, also why that agent misses a skill.",
		Example:           "  skillbench why caveman\n  skillbench why deploy --agent codex",
		Args:              takes("the NAME of a skill"),
		ValidArgsFunction: a.completeName,
	}
	asJSON := jsonFlag(cmd)
	a.agentFlags(cmd)
	cmd.RunE = a.withSnapshot(func(s *layers.Snapshot, args []string) error {
		if a.agent != "" {
			return a.whyForAgent(s, args[0], *asJSON)
		}
		entry, err := a.find(s, args[0])
		if err != nil {
			return err
		}
		report := whyReport{app.Summarize(entry), app.Findings(s, entry), nil}
		env, err := a.agentEnv()
		if err != nil {
			return err
		}
		report.Disagreements = agents.TakeSurvey(env, nil, agents.Profiles()...).Disagreements(entry.Skill)
		if *asJSON {
			return printJSON(a.out, report)
		}
		a.printStack(report.Summary)
		for _, line := range report.Disagreements {
			a.out.line(in(themes.Warn, line+"."))
		}
		err = a.out.flush()
		if a.err.terminal && slices.ContainsFunc(report.Masked, func(m app.Masked) bool { return !m.SameFile }) {
			a.err.line(muted("The copies differ; skillbench diff NAME shows how."))
		}
		a.err.diagnostics(report.Diagnostics, model.Warning)
		return err
	})
	return cmd
}

func (a *invocation) printStack(winner app.Summary) {
	state, masks := "", "masks nothing"
	if winner.Broken {
		state = ", although it is broken,"
	}
	if len(winner.Masked) > 0 {
		masks = "masks " + words.Count(len(winner.Masked), "copy")
	}
	a.out.line(in(themes.Accent, winner.Name), plain(" comes from "), label(winner.Layer), plain(state+" and "+masks+"."))
	rows := [][]span{{in(themes.Good, "  wins"), label(winner.Layer), plain(a.out.place.Short(winner.Path)), plain("")}}
	for _, loser := range winner.Masked {
		reason := loser.Reason
		if loser.SameFile {
			reason += "; the skill's own file is the same"
		}
		rows = append(rows, []span{muted("  masked"), label(loser.Layer), plain(a.out.place.Short(loser.Path)), plain(reason)})
	}
	a.out.table(rows)
}
