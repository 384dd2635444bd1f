package compose

import (
	"skillbench/internal/agents/survey"
	"skillbench/internal/format/query"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// copyRows names each composed skill of which the agent in view loads another copy than a run does, or none.
func (t *Tab) copyRows() []widget.Row {
	view, own := t.host.Viewed(), t.host.Session().Snapshot()
	var rows []widget.Row
	isNamed := map[string]bool{}
	for _, stage := range t.good.Plan.Stages {
		for _, member := range stage.Members {
			skill, entry := member.Skill, own.Entry(member.Skill.Name)
			state, isKnown := view.StateOf(skill.Path)
			if !isKnown || entry == nil || skill.Bundled() || isNamed[skill.Name] {
				continue
			}
			isNamed[skill.Name] = true
			short := query.Place(own).Short
			var note string
			switch {
			case entry.Skill.Path != skill.Path:
				note = " loads " + short(skill.Path) + ", so that copy is composed; a run uses " +
					short(entry.Skill.Path)
			case state == survey.Unread || state == survey.Dropped || state == survey.Masked:
				note = " does not load " + short(skill.Path) + ", which is composed all the same"
			default:
				continue
			}
			rows = append(rows, content.Say(draw.In(themes.Warn, view.Name()+note+".")))
		}
	}
	return rows
}
