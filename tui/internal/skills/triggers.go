package skills

import (
	"skillbench/internal/app/inspect"
	"skillbench/internal/format/triggers"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// tryTriggers asks for something that might happen, and shows which skills it would fire.
func (t *Tab) tryTriggers() {
	widget.OpenForm(t.host, "Which skills would this trigger?", []widget.Field{
		{Label: "Event", Help: "Type the name of an event. Fill in only the fields that you want to try."},
		{Label: "Data", Help: "Type the data that comes with the event, as JSON."},
		{Label: "Message", Help: "Type a message that a user might send."},
		{Label: "Path", Help: "Type the path of a changed file, relative to the workspace."},
		{Label: "Time", Help: "Type a date and a time, such as 2027-01-04T09:00."},
	}, func(v []string) error {
		question := triggers.Question{Event: v[0], Data: v[1], Message: v[2], Path: v[3], Time: v[4]}
		verdicts, err := question.Ask(inspect.Triggers(t.host.Snapshot()))
		if err != nil {
			return err
		}
		var rows []widget.Row
		for _, v := range verdicts {
			sign := draw.Muted("no")
			if v.Fires {
				sign = draw.In(themes.Good, "fires")
			}
			rows = append(rows, content.Labelled(sign, 6, draw.Text(v.Skill+": "), draw.Muted(v.Reason)))
		}
		if rows == nil {
			rows = content.Lines(themes.Muted, "No skill has a trigger of that kind.")
		}
		widget.OpenDialog(t.host, "Triggers", rows)
		return nil
	})
}
