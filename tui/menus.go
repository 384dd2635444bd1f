package tui

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

func (m *workbench) itemOf(a *action.Action) widget.Item {
	return widget.Item{Label: a.Label, Key: strings.Join(a.Keys, " "), Handler: m.handler(a)}
}

// openHelp lists every action. Those of the pane in focus come first, and those that do nothing here last.
func (m *workbench) openHelp() {
	focused := m.focused()
	tabName := m.tabs[m.current].name
	if focused == pane.Pane(m.editor) {
		tabName = string(action.InEditor)
	}
	sideName, isOfSide := "", func(*action.Action) bool { return false }
	if sided, hasSides := focused.(pane.Sided); hasSides {
		sideName, isOfSide = sided.Side()
	}
	var ofSide, ofTab, common, elsewhere []widget.Item
	for _, a := range action.All() {
		item := m.itemOf(a)
		switch {
		case item.Run == nil:
			item.Group = string(a.Scope) + ", not here"
			item.Blocked = cmp.Or(item.Blocked, "This key works on another tab, or with something else selected.")
			elsewhere = append(elsewhere, item)
		case a.Scope == action.Moving || a.Scope == action.Everywhere:
			item.Group = string(a.Scope)
			common = append(common, item)
		case isOfSide(a):
			item.Group = sideName
			ofSide = append(ofSide, item)
		default:
			item.Group = tabName
			ofTab = append(ofTab, item)
		}
	}
	widget.OpenMenu(m, "Keys", slices.Concat(ofSide, ofTab, common, elsewhere))
}

// openPalette lists the actions that apply here, the other views, and the skills whose names are typed.
func (m *workbench) openPalette() {
	var items []widget.Item
	for _, a := range action.All() {
		if item := m.itemOf(a); item.Applies() && a.Scope != action.Moving && a != action.Palette {
			items = append(items, item)
		}
	}
	for _, agent := range views() {
		if agent != m.view.wanted {
			label := "Show skills as " + (&app.View{Agent: agent}).Name() + " sees them"
			items = append(items, widget.Item{Label: label, Handler: pane.Do(func() { m.turnToView(agent) })})
		}
	}
	menu := widget.OpenMenu(m, "Commands", items)
	if m.editor == nil {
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
