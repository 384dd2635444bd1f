package manage

import (
	"errors"
	"strings"

	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// overrideInView copies a skill to where the agent in view prefers it, under another name if one is given.
func (m Manager) overrideInView(skill *model.Skill, name string, then func(authoring.Outcome)) {
	type planned struct {
		plan authoring.Overriding
		err  error
	}
	s, seen := m.Host.Snapshot(), m.Host.Viewed().Seen
	pane.Go(m.Host, func() (p planned) {
		p.plan, p.err = authoring.PlanOverrideFor(s, skill, name, seen)
		return p
	}, func(p planned) {
		if noPlace, isNoPlace := errors.AsType[authoring.NoPlaceError](p.err); isNoPlace {
			m.offerOtherWays(skill, noPlace, then)
			return
		}
		if p.err != nil {
			m.Host.Fail(p.err)
			return
		}
		m.run(func() (authoring.Outcome, error) {
			outcome, err := m.author(s).Apply(p.plan)
			outcome.Notes = append(outcome.Notes, p.plan.Warnings...)
			return outcome, err
		}, then)
	})
}

func (m Manager) offerOtherWays(skill *model.Skill, noPlace authoring.NoPlaceError, then func(authoring.Outcome)) {
	var choices []widget.Choice
	if noPlace.CanEdit {
		choices = append(choices, widget.Choice{
			Key:   "e",
			Label: "Edit the copy that wins, " + query.Place(m.Host.Snapshot()).Short(noPlace.Winner),
			Run:   func() { m.Host.Edit(pane.Place{Path: noPlace.Winner, Line: 1}) },
		})
	}
	askName := func() {
		const help = "Type a name that no other skill has. The first skill stays as it is."
		fields := []widget.Field{{Label: "Name", Help: help}}
		widget.OpenForm(m.Host, "Copy "+skill.Name+" under another name", fields, func(v []string) error {
			name := strings.TrimSpace(v[0])
			if !model.WellFormedName(name) {
				return errors.New("a name has only lower-case letters, digits and hyphens")
			}
			m.overrideInView(skill, name, then)
			return nil
		})
	}
	choices = append(choices,
		widget.Choice{Key: "r", Label: "Copy it into the project under another name", Run: askName},
		widget.Choice{Key: "n", Label: "Cancel"})
	rows := content.Lines(themes.Text, noPlace.Error()+". Nothing was written.")
	widget.OpenDialog(m.Host, "An override would not win in "+noPlace.Agent.Name, rows, choices...)
}
