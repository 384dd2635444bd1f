package skills

import (
	"errors"

	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/manage"
)

func (t *Tab) turner() manage.Turner {
	return manage.Turner{
		Manager:  t.manager,
		Session:  t.host.Session(),
		HoldKeys: t.host.HoldKeys,
		Turned:   func() { t.marked = nil },
	}
}

// askTurn offers the positions for the chosen neighbour, else the marked skills, else the row under the cursor.
func (t *Tab) askTurn() {
	var entries []*layers.Entry
	switch here := t.list.current(); {
	case t.split.Right && t.viewer.nearEntry() != nil:
		entries = append(entries, t.viewer.nearEntry())
	case len(t.marked) > 0:
		for _, name := range t.marked {
			entries = append(entries, t.host.Snapshot().Entry(name))
		}
	case here.isHeading():
		for _, m := range here.section.matches {
			entries = append(entries, m.entry)
		}
	default:
		entries = append(entries, t.Selected())
	}
	var what string
	var files []string
	for _, entry := range entries {
		if entry != nil && !isDocument(entry) && entry.Layer != layers.Bundled {
			what, files = entry.Skill.Name, append(files, entry.Skill.Path)
		}
	}
	if len(files) == 0 {
		t.host.Fail(errors.New("only the skills that an agent loads have a switch; move the cursor to one of them"))
		return
	}
	if len(files) > 1 {
		what = words.Count(len(files), "skill")
	}
	t.turner().Ask(what, files, "")
}

// catalogGauge sets what the catalog of the agent in view needs against its budget.
func (l *list) catalogGauge() draw.Line {
	view := l.host.Viewed()
	if view.Agent == nil {
		return nil
	}
	text, role := "catalog "+words.Number(view.CatalogNeeds), themes.Muted
	if budget := view.Seen.Catalog.Budget; budget > 0 {
		text += "/" + words.Number(budget)
		if view.CatalogNeeds > budget {
			role = themes.Warn
		}
	}
	if unit := " " + view.Seen.Catalog.Unit; l.area.W >= wideRow {
		text += unit
	}
	return draw.Line{draw.In(role, text)}
}
