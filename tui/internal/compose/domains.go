package compose

import (
	"cmp"
	"slices"

	"skillbench/internal/format/runspec"
	"skillbench/model"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// declareHandler declares the domain of one of the plan's skills. It asks which, unless only one lacks a domain.
func (t *Tab) declareHandler() pane.Handler {
	if t.good == nil || t.failure != nil {
		return pane.Handler{}
	}
	skills := runspec.SkillsOf(t.good.Plan)
	isDeclared := func(skill *model.Skill) bool { return skill.SIP.Domain != "" }
	if slices.ContainsFunc(skills, func(skill *model.Skill) bool { return !isDeclared(skill) }) {
		skills = slices.DeleteFunc(slices.Clone(skills), isDeclared)
	}
	var items []widget.Item
	for _, skill := range skills {
		items = append(items, widget.Item{
			Label:   skill.Name,
			Note:    cmp.Or(string(skill.SIP.Domain), "no domain"),
			Handler: t.manager.Handler(action.Declare, t.host.Snapshot().Entry(skill.Name)),
		})
	}
	if len(items) == 1 {
		return items[0].Handler
	}
	return pane.Do(func() { widget.OpenMenu(t.host, "Whose domain do you want to declare?", items) })
}
