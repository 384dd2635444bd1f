package tui

import (
	"strings"

	"skillbench/tui/internal/action"
	"skillbench/tui/internal/pane"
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
			item.Blocked = "This key works on another tab, or with something else selected."
			elsewhere = append(elsewhere, item)
		}
	}
	menu := widget.OpenMenu(m, title, append(here, elsewhere...))
	if !all && m.editor == nil {
		menu.More = m.skillItems
	}
}

// skillItems offers to go to the skills whose names, or PLUGIN:NAME, start with what is typed.
func (m *workbench) skillItems(typed string) []widget.Item {
	const offered = 8
	var items []widget.Item
	for _, skill := range m.snapshot.Complete(strings.TrimPrefix(typed, "/"), offered) {
		items = append(items, widget.Item{
			Label:   "Go to /" + skill.FullName(),
			Handler: pane.Do(func() { m.Reveal(skill.Name) }),
		})
	}
	return items
}
