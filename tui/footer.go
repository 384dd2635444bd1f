package tui

import (
	"cmp"
	"slices"

	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
)

// lesserHints are the actions that the footer shows only in the room that the others leave, in this order.
var lesserHints = []*action.Action{
	action.PickLines, action.New, action.Turn, action.Mark, action.Sort, action.Copy, action.NextBlock,
	action.ReportIssue, action.ChooseRange, action.NextChange, action.Quit,
}

// footer shows the keys of the focused pane, and always keeps room for the help key.
func (m *workbench) footer() draw.Line {
	typing := m.focused().Typing()
	hint := func(a *action.Action) draw.Line {
		return draw.Line{draw.Space(1), draw.In(themes.Accent, a.Key(typing)), draw.Muted(" " + a.Hint + " ")}
	}
	var left, right draw.Line
	var offered []*action.Action
	for _, a := range m.hinted(typing) {
		if a == action.Help || a == action.Palette && (typing || m.size.W >= 100) {
			right = append(right, hint(a)...)
		} else if a != action.Palette {
			offered = append(offered, a)
		}
	}
	byWorth := slices.SortedStableFunc(slices.Values(offered), func(a, b *action.Action) int {
		return cmp.Compare(slices.Index(lesserHints, a), slices.Index(lesserHints, b))
	})
	room := m.size.W - right.Width()
	fits := map[*action.Action]bool{}
	for _, a := range byWorth {
		if width := hint(a).Width(); width <= room {
			fits[a] = true
			room -= width
		}
	}
	for _, a := range offered {
		if fits[a] {
			left = append(left, hint(a)...)
		}
	}
	return draw.Spread(left, right, m.size.W)
}

// hinted returns the actions with a hint that their first key would perform now.
func (m *workbench) hinted(typing bool) (actions []*action.Action) {
	// While a field or a dialog is open, the way out that is worth showing is esc.
	taken := map[string]bool{action.Quit.Key(typing): typing || len(m.dialogs) > 0}
	for _, a := range action.All() {
		handler := m.handler(a)
		if !handler.Applies() {
			continue
		}
		if key := a.Key(typing); a.Hint != "" && key != "" && !taken[key] && handler.Run != nil {
			actions = append(actions, a)
		}
		for _, key := range a.Keys {
			taken[key] = true
		}
	}
	return actions
}
