package cli

import (
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/internal/format/triggers"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
)

type triggersReport struct {
	Triggers []listedTrigger `json:"triggers"`
}

type listedTrigger struct {
	triggers.Trigger
	Next []time.Time `json:"next"`
}

type firingReport struct {
	Triggers []triggers.Verdict `json:"triggers"`
}

func (a *invocation) triggersCommand() *cobra.Command {
	var question triggers.Question
	cmd := &cobra.Command{
		Use:   "triggers [NAME]",
		Short: "List what starts each skill, or say which skills something would start",
		Example: `  skillbench triggers
  skillbench triggers --event coc.step.assign --data '{"kind":"review"}'
  skillbench triggers --time 2027-01-04T09:00`,
		Args: takesUpTo(1),
	}
	cmd.Flags().StringVar(&question.Event, "event", "", "try the event `NAME`")
	cmd.Flags().StringVar(&question.Data, "data", "", "give the event this `JSON` object")
	cmd.Flags().StringVar(&question.Message, "message", "", "try a message with this `TEXT`")
	cmd.Flags().StringVar(&question.Path, "path", "", "try a change to the `FILE`")
	cmd.Flags().StringVar(&question.Time, "time", "", "try the minute `TIME`")
	asJSON := jsonFlag(cmd)
	cmd.RunE = a.withSnapshot(func(s *layers.Snapshot, args []string) error {
		all := app.Triggers(s)
		if len(args) == 1 {
			entry, err := a.find(s, args[0])
			if err != nil {
				return err
			}
			all = triggers.Of(entry.Skill)
			a.err.diagnostics(entry.Skill.Diagnostics, model.Error)
		}
		if question == (triggers.Question{}) {
			return a.printTriggers(all, *asJSON)
		}
		if inside, ok := paths.Within(query.Root(s), paths.Real(query.Place(s).Abs(question.Path))); ok && question.Path != "" {
			question.Path = filepath.ToSlash(inside)
		}
		verdicts, err := question.Ask(all)
		if err != nil {
			return usageError{err}
		}
		if *asJSON {
			return printJSON(a.out, firingReport{verdicts})
		}
		var rows [][]span
		for _, v := range verdicts {
			sign := muted("no")
			if v.Fires {
				sign = in(themes.Good, "fires")
			}
			rows = append(rows, []span{sign, plain(v.Skill), muted(v.Reason)})
		}
		a.out.table(rows)
		if rows == nil {
			a.err.line(muted("No skill has a trigger of that kind."))
		}
		return nil
	})
	return cmd
}

func (a *invocation) printTriggers(all []triggers.Trigger, asJSON bool) error {
	var list []listedTrigger
	now := time.Now()
	var rows [][]span
	for _, t := range all {
		list, rows = append(list, listedTrigger{t, t.Next(now, 3)}), append(rows, []span{in(themes.Accent, t.Skill), plain(t.Describe(now))})
	}
	if asJSON {
		return printJSON(a.out, triggersReport{list})
	}
	a.out.table(rows)
	if rows == nil {
		a.err.line(muted("No trigger was found. Add one as in triggers: [{type: api}]"))
	}
	return nil
}
