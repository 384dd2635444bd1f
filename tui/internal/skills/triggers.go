package skills

import (
	"skillbench/internal/app"
	"skillbench/internal/format/triggers"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// tryTriggers asks for something that might happen, and shows which skills it would fire.
func (t *Tab) tryTriggers() {
	widget.OpenForm(t.host, "What would this fire?", []widget.Field{
		{Label: "event", Help: "its name"},
		{Label: "data", Help: "the event's, as JSON"},
		{Label: "message"},
		{Label: "path", Help: "of a changed file, from the workspace"},
		{Label: "time", Help: "such as 2027-01-04T09:00"},
	}, func(v []string) error {
		question := triggers.Question{Event: v[0], Data: v[1], Message: v[2], Path: v[3], Time: v[4]}
		verdicts, err := question.Ask(app.Triggers(t.host.Snapshot()))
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
