package problems

import (
	"fmt"

	"skillbench/internal/app/linting"
	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
)

// narrowingHandler handles the keys that choose what the list shows.
func (t *Tab) narrowingHandler(a *action.Action) pane.Handler {
	change := func(run func()) func() {
		return func() {
			run()
			t.narrow()
		}
	}
	here, _ := t.here()
	switch a {
	case action.FilterProblems:
		return pane.When(!t.typing, func() { t.typing = true })
	case action.Accept:
		return pane.When(t.typing, func() { t.typing = false })
	case action.Cancel:
		return pane.When(t.showsFilter(), change(func() {
			t.filter.Set("")
			t.typing, t.choice.text = false, ""
		}))
	}
	if t.typing {
		return pane.Handler{}
	}
	switch a {
	case action.GroupProblems:
		return pane.Do(change(func() {
			t.choice.grouping = (t.choice.grouping + 1) % groupings
			t.list.Move(0)
		}))
	case action.OnlyMine:
		return pane.Do(change(func() { t.choice.onlyMine = !t.choice.onlyMine }))
	case action.ShowHints:
		const none = "there are no hints to show"
		return pane.Unless(t.tally.Hints == 0 && !t.choice.hints, none, change(func() { t.choice.hints = !t.choice.hints }))
	case action.OnlyNew:
		return pane.Do(func() {
			t.onlyNew = !t.onlyNew
			t.Check()
		})
	case action.GoToProblem, action.Open:
		return pane.When(here.isHeading, func() { t.fold(here.group, !here.group.isOpen) })
	case action.Back:
		return pane.When(here.group != nil && here.group.isOpen, func() { t.fold(here.group, false) })
	}
	return pane.Handler{}
}

func (t *Tab) fold(g *group, isOpen bool) {
	t.choice = t.choice.withFold(g.key, isOpen)
	t.narrowAt(g.key)
}

// decidingHandler handles the keys that write the baseline or the manifest.
func (t *Tab) decidingHandler(a *action.Action) pane.Handler {
	here, ok := t.here()
	switch {
	case a != action.AcceptFinding && a != action.TurnRuleOff:
		return pane.Handler{}
	case !ok:
		return pane.Handler{Blocked: "no finding is selected"}
	case a == action.AcceptFinding:
		return pane.Do(func() { t.accept(here) })
	}
	const mixed = "a skill's findings may have several rules; unfold it and choose a finding"
	return pane.Unless(here.isHeading && t.choice.grouping == bySkill, mixed, func() { t.turnOff(here.Rule) })
}

func (t *Tab) accept(at row) {
	s, all, chosen := t.host.Session().Saved(), t.all, at.covered()
	count := words.Count(len(chosen), "finding")
	t.decide("accepted "+count, "the acceptance of "+count, func() (authoring.Rewrite, error) {
		return linting.PlanAcceptance(s, all, chosen)
	})
}

func (t *Tab) turnOff(id string) {
	s := t.host.Session().Saved()
	t.decide("turned "+id+" off", "the turning off of "+id, func() (authoring.Rewrite, error) {
		if _, isKnown := lint.RuleOf(id); !isKnown {
			return authoring.Rewrite{}, fmt.Errorf("%s is no rule that the manifest can turn off", id)
		}
		return authoring.PlanRuleOff(s, id)
	})
}

// decide holds back the keys until the list shows the result, so that the next one acts on the row that is then seen.
func (t *Tab) decide(done, title string, plan func() (authoring.Rewrite, error)) {
	releaseKeys := t.host.HoldKeys()
	var rewrite authoring.Rewrite
	apply := func() (err error) {
		if rewrite, err = plan(); err != nil {
			return err
		}
		return rewrite.Apply(title, t.host.Getenv)
	}
	pane.Go(t.host, apply, func(err error) {
		if err != nil {
			t.host.Fail(err)
			releaseKeys()
			return
		}
		t.host.Reload(func() {
			t.host.Say(manage.Written(done + " in " + query.Place(t.host.Snapshot()).Short(rewrite.Path)))
			t.whenListed = append(t.whenListed, releaseKeys)
			t.Check()
		})
	})
}
