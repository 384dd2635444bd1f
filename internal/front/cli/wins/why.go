// Package wins holds the commands that explain which copy of a skill wins, and change that.
package wins

import (
	"slices"

	"github.com/spf13/cobra"

	"skillbench/internal/app/inspect"
	"skillbench/internal/base/words"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/model"
)

func whyCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why NAME [PATH]",
		Short: "Show which copy of a skill wins, and every copy that it masks",
		Long: "Show which copy of a skill wins, and every copy that it masks. " +
			"With --agent, also why that agent misses a skill.",
		Example:           "  skillbench why caveman\n  skillbench why deploy --agent codex",
		Args:              c.TakesAndPath(command.SkillName),
		ValidArgsFunction: c.CompleteName,
	}
	c.JSONFlag(cmd)
	c.AgentFlags(cmd)
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, args []string) error {
		if err := c.PlaceAgent(); err != nil {
			return err
		}
		if c.Agent.ID != "" {
			return whyForAgent(c, s, args[0])
		}
		report, err := inspect.Why(s, args[0], c.Agent)
		c.Err.Aside(report.Match.Note())
		if err == nil {
			command.Print(c, report, printWhy)
		}
		return err
	})
	return cmd
}

func printWhy(c *command.Call, report inspect.WhyReport) {
	for _, disagreement := range report.InBrief {
		c.Out.Line(console.Warn(disagreement + "."))
	}
	if len(report.InBrief) > 0 {
		c.Out.Line()
		c.Out.Line(console.Muted("In skillbench's own run, mcp and serve:"))
	}
	s := c.Session.Saved()
	printStack(c.Out, s, report.Summary)
	for _, other := range report.Namesakes {
		c.Out.Line(console.Accent(other.FullName), console.Plain(" is another skill of that name, from "),
			console.Origin(s, layers.Layer(other.Layer), other.Path), console.Plain(": "), c.Out.Path(other.Path))
	}
	command.PrintProvenance(c.Out, report.Provenance)
	c.Out.Flush()
	if c.Err.Terminal && slices.ContainsFunc(report.Masked, func(m inspect.Masked) bool { return !m.SameFile }) {
		c.Err.Aside("The copies differ; skillbench diff " + words.ShellWord(report.FullName) + " shows how.")
	}
	c.Err.Findings(report.Diagnostics, model.Warning)
}

func printStack(out *console.Printer, s *layers.Snapshot, winner inspect.Summary) {
	state := " and masks nothing."
	if len(winner.Masked) > 0 {
		state = " and masks " + words.Count(len(winner.Masked), "copy") + "."
	}
	if winner.Broken {
		state = ", although it is broken," + state
	}
	layer := console.Origin(s, layers.Layer(winner.Layer), winner.Path)
	out.Line(console.Accent(winner.FullName), console.Plain(" comes from "), layer, console.Plain(state))
	var table console.Table
	table.Add(console.Good("  wins"), layer, out.Path(winner.Path), console.Plain(""))
	for _, loser := range winner.Masked {
		reason := loser.Reason
		if loser.SameFile {
			reason += "; the skill's own file is the same"
		}
		origin := console.Origin(s, layers.Layer(loser.Layer), loser.Path)
		table.Add(console.Muted("  masked"), origin, out.Path(loser.Path), console.Plain(reason))
	}
	for _, place := range winner.Places {
		kind := console.Plain(placeWords[place.Kind])
		table.Add(console.Muted("  also at"), console.Plain(""), out.Path(place.Path), kind)
	}
	out.Table(table)
}

var placeWords = map[layers.PlaceKind]string{
	layers.Link:          "a link to it",
	layers.TextLink:      "a link to it that Git wrote as text",
	layers.IdenticalCopy: "an identical copy",
	layers.Mirror:        "a mirror for another agent",
	layers.Translation:   "a translation",
}

func whyForAgent(c *command.Call, s *layers.Snapshot, name string) error {
	report, err := inspect.WhyForAgent(s, name, c.Agent)
	if err == nil {
		c.Err.Aside(report.Assumption())
		command.Print(c, report, func(c *command.Call, r inspect.AgentWhyReport) {
			command.PrintVerdicts(c.Out, r.Copies)
			command.PrintProvenance(c.Out, r.Provenance)
		})
	}
	return err
}

// Commands are the commands of this group.
var Commands = []command.Maker{
	diffCommand,
	moveCommand,
	overrideCommand,
	syncCommand,
	whyCommand,
}
