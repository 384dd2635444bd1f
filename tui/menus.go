package tui

import (
	"strings"

	"skillbench/internal/format/query"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

// openActions lists the actions that apply here. If all is set, every other action follows them.
func (m *workbench) openActions(title string, all bool) {
	var here, elsewhere []widget.Item
	for _, a := range action.All() {
		item := widget.Item{Label: a.Label, Note: strings.Join(a.Keys, "  "), Handler: m.handler(a)}
		if all {
			item.Group = string(a.Scope)
		}
		switch {
		case item.Applies() && (all || a.Scope != action.Moving && a != action.Palette):
			here = append(here, item)
		case all:
			item.Blocked = "This does not apply here."
			elsewhere = append(elsewhere, item)
		}
	}
	widget.OpenMenu(m, title, append(here, elsewhere...))
}

func (m *workbench) openFolders() {
	short := query.Place(m.snapshot).Short
	rows := []widget.Row{content.Say(draw.Muted("The first copy of a name wins, from the top down.")), {}}
	for _, root := range m.snapshot.Roots() {
		row := content.Labelled(draw.Label(root.Layer), 10, draw.Text(root.Path))
		if root.Missing {
			row.Line = draw.Line{draw.Muted(root.Path + " (not there; watched for)")}
		}
		rows = append(rows, row)
	}
	if manifest := m.snapshot.Manifest(); manifest != nil {
		rows = append(rows, content.Labelled(draw.Muted("manifest"), 10, draw.Text(manifest.Path)))
	}
	if m.live.polling != "" {
		rows = append(rows, widget.Row{}, content.Say(draw.In(themes.Warn, "The files are polled: "+m.live.polling)))
	}
	for _, d := range m.snapshot.LayerDiagnostics() {
		rows = append(rows, content.Heading(draw.Muted(short(d.Path))))
		rows = append(rows, content.Findings([]model.Diagnostic{d})...)
	}
	widget.OpenDialog(m, "Folders", rows)
}
