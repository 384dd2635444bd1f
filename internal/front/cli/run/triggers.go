package run

import (
	"time"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/format/triggers"
	"skillbench/internal/front/cli/command"
	"skillbench/internal/front/cli/console"
	"skillbench/layers"
	"skillbench/model"
)

func triggersCommand(c *command.Call) *cobra.Command {
	var question triggers.Question
	cmd := &cobra.Command{
		Use:   "triggers [NAME] [PATH]",
		Short: "List the events that start each skill, or say which skills an event would start",
		Example: `  skillbench triggers
  skillbench triggers --event coc.step.assign --data '{"kind":"review"}'
  skillbench triggers --time 2027-01-04T09:00`,
		Args: c.TakesNameOrPath,
	}
	cmd.Flags().StringVar(&question.Event, "event", "", "try the event `NAME`")
	cmd.Flags().StringVar(&question.Data, "data", "", "give the event this `JSON` object")
	cmd.Flags().StringVar(&question.Message, "message", "", "try a message with this `TEXT`")
	cmd.Flags().StringVar(&question.Path, "path", "", "try a change to the `FILE`")
	cmd.Flags().StringVar(&question.Time, "time", "", "try the minute `TIME`")
	c.JSONFlag(cmd)
	cmd.RunE = c.WithSnapshot(func(s *layers.Snapshot, args []string) error {
		chosen, err := chooseTriggers(c, s, c.Name(args))
		if err != nil {
			return err
		}
		if question == (triggers.Question{}) {
			command.Print(c, inspect.ListTriggers(chosen, time.Now()), printTriggers)
			return nil
		}
		report, err := inspect.TryTriggers(s, chosen, question)
		if err == nil {
			command.Print(c, report, printFiring)
		}
		return err
	})
	return cmd
}

// chooseTriggers returns the triggers of the skill that is named, or else those of every skill.
func chooseTriggers(c *command.Call, s *layers.Snapshot, name string) ([]triggers.Trigger, error) {
	if name == "" {
		return inspect.Triggers(s), nil
	}
	match, err := app.Find(s, name)
	if err != nil {
		return nil, err
	}
	c.Err.Aside(match.Note())
	c.Err.Findings(match.Skill.Diagnostics, model.Error)
	return triggers.Of(match.Skill), nil
}

func printTriggers(c *command.Call, report inspect.TriggersReport) {
	var table console.Table
	for _, trigger := range report.Triggers {
		table.Add(console.Accent(trigger.Skill), console.Plain(trigger.Describe(report.Now)))
	}
	c.Out.Table(table)
	if len(table) == 0 {
		c.Err.Aside("No trigger was found. Add one as in triggers: [{type: api}]")
	}
}

func printFiring(c *command.Call, report inspect.FiringReport) {
	var table console.Table
	for _, verdict := range report.Triggers {
		sign := console.Muted("no")
		if verdict.Fires {
			sign = console.Good("fires")
		}
		table.Add(sign, console.Plain(verdict.Skill), console.Muted(verdict.Reason))
	}
	c.Out.Table(table)
	if len(table) == 0 {
		c.Err.Aside("No skill has a trigger of that kind.")
	}
}
