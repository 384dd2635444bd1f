package trial

import (
	"fmt"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/evaluate"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
)

func structureCommand(c *command.Call) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check BEFORE AFTER",
		Short: "Tell whether a stage's output kept the tables, code and headings of its input",
		Long: `Tell whether a stage kept the structure that it was given: headings, tables and their shape,
code blocks and frontmatter. It names what was lost and exits 1. One of the files may be - for standard input.`,
		Example: "  skillbench check report.md report-short.md",
		Args:    command.Takes("the file BEFORE", "the file AFTER"),
	}
	c.JSONFlag(cmd)
	cmd.RunE = c.Start(func(args []string) error {
		if args[0] == "-" && args[1] == "-" {
			return app.BadRequest("only one of the files can be standard input")
		}
		before, err := command.ReadFile(args[0])
		if err != nil {
			return err
		}
		after, err := command.ReadFile(args[1])
		if err != nil {
			return err
		}
		report := evaluate.Check(before, after)
		command.Print(c, report, func(c *command.Call, r evaluate.CheckReport) { printLosses(c.Out, args[0], r) })
		return command.FailIf(len(report.Lost) > 0)
	})
	return cmd
}

func printLosses(out *console.Printer, file string, report evaluate.CheckReport) {
	if len(report.Lost) == 0 {
		out.Line(console.Good("The structure was kept."))
	}
	for _, loss := range report.Lost {
		out.Line(console.Plain(fmt.Sprintf("%s:%d: ", file, loss.Line)), console.Bad(loss.Message))
	}
}
