package look

import (
	"fmt"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
)

func refsCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "refs NAME [PATH]",
		Short:             "Show which skills a skill calls, and which call it",
		Example:           "  skillbench refs ship-release",
		Args:              c.TakesAndPath(command.SkillName),
		ValidArgsFunction: c.CompleteName,
	}
	c.JSONFlag(cmd)
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, args []string) error {
		report, err := app.Refs(s, args[0])
		c.Err.Aside(report.Match.Note())
		if err == nil {
			command.Print(c, report, printRefs)
		}
		return err
	})
	return cmd
}

func printRefs(c *command.Call, report app.RefsReport) {
	var uses, usedBy console.Table
	for _, use := range report.Uses {
		name := console.Accent("  " + use.Name)
		if !use.Found {
			name = console.Warn("  " + use.Name)
		}
		uses.Add(name, placeOfCall(c.Out, use.Call), console.Muted(use.Remark()))
	}
	for _, call := range report.UsedBy {
		usedBy.Add(console.Accent("  "+call.Name), placeOfCall(c.Out, call), console.Muted(call.Remark()))
	}
	if len(report.Uses) == 0 {
		c.Out.Line(console.Accent(report.Name), console.Plain(" uses no other skill."))
	} else {
		c.Out.Line(console.Accent(report.Name), console.Plain(" uses:"))
		c.Out.Table(uses)
	}
	if len(report.UsedBy) == 0 {
		c.Out.Line(console.Plain("No other skill uses it."))
	} else {
		c.Out.Line(console.Plain("It is used by:"))
		c.Out.Table(usedBy)
	}
}

func placeOfCall(out *console.Printer, call app.Call) console.Span {
	return console.Plain(fmt.Sprintf("%s:%d", out.Place.Short(call.Path), call.Line))
}
