// Package evaltab is the Evals tab: a box to try a request, the test cases of each skill with their results, and the
// runs on a model. Only a key starts a run, after its cost was shown.
package evaltab

import (
	tea "charm.land/bubbletea/v2"

	"skillbench/internal/app/evaluate"
	"skillbench/internal/app/session"
	"skillbench/internal/base/words"
	"skillbench/model"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// Host is what the Evals tab needs of the root model.
type Host interface {
	pane.Host
	Session() *session.Session
	Agents() pane.Agents
	Getenv(name string) string
	// Likeliest returns the skill that is offered a first case, or nil.
	Likeliest() *model.Skill
	IsOpen(dialog pane.Pane) bool
	Edit(at pane.Place)
	// Refresh reads a path again that was just written, and puts news on the status line.
	Refresh(path, news string)
}

// The views of the right pane.
const (
	casesView = iota
	rivalsView
	compareView
)

// Tab is the Evals tab.
type Tab struct {
	host Host
	// options are what the user chose: the model, the number of runs, and the revision to compare with.
	options evaluate.EvalRequest

	loaded
	// groups are the rows of the left list: all skills together, and then each one.
	groups []group
	// wanted is the case to select once it has been read.
	wanted *caseKey
	stored results
	run    modelRun
	try    tryBox

	room          draw.Size
	split         widget.Split
	views         widget.Tabs
	skills, cases widget.List
	// detail shows the selected case, and pager any view but that of the cases.
	detail, pager widget.Pager
	// isReading is set while the detail fills the tab. Pair counts the pairs of outputs that were turned over.
	isReading bool
	pair      int

	loading, recalling, pricing pane.Job
}

// New returns the tab.
func New(host Host) *Tab {
	t := &Tab{host: host, views: widget.Tabs{Names: []string{"Cases", "Rivals", "Compare"}}, groups: []group{{}}}
	t.try.input.Placeholder = "Press " + action.TryRequest.Key(false) + " and write what a user would ask."
	return t
}

// Sync implements pane.Pane.
func (t *Tab) Sync(room draw.Size) {
	t.room = room
	t.show()
	t.load()
}

func (t *Tab) group() *group { return &t.groups[t.skills.Cursor] }

// selected returns the case under the cursor, if the cases are in view.
func (t *Tab) selected() (evaluate.BoardCase, bool) {
	if cases := t.group().cases; t.views.Current == casesView && t.cases.Cursor < len(cases) {
		return cases[t.cases.Cursor], true
	}
	return evaluate.BoardCase{}, false
}

func (t *Tab) skillChanged() {
	t.cases.Move(0)
	t.caseChanged()
	t.pager.Rewind()
}

func (t *Tab) caseChanged() {
	t.pair = 0
	t.show()
	t.detail.Rewind()
}

func (t *Tab) setView(view int) {
	t.views.Current = view
	t.show()
	t.pager.Rewind()
}

func (t *Tab) setReading(isReading bool) {
	t.isReading = isReading
	t.show()
}

// reader returns the pager that has the focus, or nil.
func (t *Tab) reader() *widget.Pager {
	switch {
	case t.try.isFocused:
		return nil
	case t.isReading:
		return &t.detail
	case t.split.Right && t.views.Current != casesView:
		return &t.pager
	}
	return nil
}

// Handler implements pane.Pane.
func (t *Tab) Handler(a *action.Action) pane.Handler {
	if t.try.isFocused {
		return t.tryHandler(a)
	}
	if reader := t.reader(); reader != nil && (t.isReading || a != action.Search) {
		if handler := reader.Handler(a); handler.Applies() || reader.Typing() {
			return handler
		}
	}
	if handler := t.caseHandler(a); handler.Applies() {
		return handler
	}
	switch a {
	case action.CancelEvals:
		return pane.When(t.run.isUnderWay(), t.Stop)
	case action.RunEvals:
		return t.runHandler()
	case action.ChooseModel:
		return pane.Unless(t.run.isUnderWay(), "a run is under way", t.chooseModel)
	case action.CompareWith:
		return pane.Unless(t.run.isUnderWay(), "a run is under way", t.chooseRevision)
	}
	if t.isReading {
		return t.readingHandler(a)
	}
	return t.browsingHandler(a)
}

func (t *Tab) readingHandler(a *action.Action) pane.Handler {
	switch a {
	case action.Back:
		return pane.Do(func() { t.setReading(false) })
	case action.NextOutputs:
		c, _ := t.selected()
		return pane.When(len(pairsOf(t.resultOf(c).outputs)) > 1, func() {
			t.pair++
			t.show()
		})
	}
	return pane.Handler{}
}

func (t *Tab) browsingHandler(a *action.Action) pane.Handler {
	list, moved := &t.skills, t.skillChanged
	if t.split.Right {
		list, moved = &t.cases, t.caseChanged
	}
	if handler := list.Handler(a, false, moved); handler.Applies() {
		return handler
	}
	switch a {
	case action.TryRequest:
		return pane.Do(t.focusTry)
	case action.AddCase:
		return pane.Do(t.addCase)
	case action.FirstCase:
		return pane.When(t.offersFirstCase(), t.writeTriggerCase)
	case action.FindSkill:
		return pane.Do(t.findSkill)
	case action.NextView, action.PrevView:
		next := widget.Round(t.views.Current+pane.Step(a == action.NextView), len(t.views.Names))
		return pane.Do(func() { t.setView(next) })
	}
	return t.split.Handler(a, t.show)
}

// caseHandler has the actions on the selected case, which apply while the cases have the focus.
func (t *Tab) caseHandler(a *action.Action) pane.Handler {
	c, isSelected := t.selected()
	if !isSelected || !t.split.Right {
		return pane.Handler{}
	}
	openFile := func() { t.host.Edit(pane.Place{Path: c.Place().Path, Line: c.Place().Line}) }
	switch {
	case a == action.OpenEvalFile, c.Fault != nil && (a == action.EditCase || a == action.ReadCase):
		return pane.Do(openFile)
	case a == action.ReadCase:
		return pane.When(!t.isReading, func() { t.setReading(true) })
	case a == action.EditCase:
		return pane.Do(func() { t.editCase(c) })
	case a == action.RemoveCase:
		return pane.When(c.Fault == nil, func() { t.removeCase(c) })
	}
	return pane.Handler{}
}

func (t *Tab) findSkill() {
	var items []widget.Item
	for _, g := range t.groups[1:] {
		items = append(items, widget.Item{
			Label: g.skill.Name,
			Note:  words.Count(g.requests, "case"),
			Handler: pane.Do(func() {
				t.skills.Move(t.positionOf(g.skill.Path))
				t.skillChanged()
			}),
		})
	}
	widget.OpenMenu(t.host, "Go to a skill", items)
}

// Typing implements pane.Pane.
func (t *Tab) Typing() bool { return t.try.isFocused || t.reader() != nil && t.reader().Typing() }

// Type implements pane.Pane.
func (t *Tab) Type(msg tea.Msg) {
	if !t.try.isFocused {
		t.reader().Type(msg)
	} else if t.try.input.Type(msg) {
		t.try.list.Move(0)
		t.rankRequest()
	}
}

// Mouse implements pane.Pane.
func (t *Tab) Mouse(m pane.Mouse) {
	areas := t.areas()
	switch {
	case t.isReading:
		t.detail.Scroll(m.Scroll())
	case areas.box.Contains(m.Point) && m.Gesture == pane.Click:
		t.focusTry()
	case t.try.isFocused:
		if areas.matches.Contains(m.Point) {
			t.try.list.Mouse(m, belowHeading(areas.matches))
		}
	default:
		t.browsingMouse(m, areas)
	}
}

func (t *Tab) browsingMouse(m pane.Mouse, areas areas) {
	view, isOnView := t.views.Clicked(m, areas.right)
	switch {
	case t.split.Mouse(m, areas.skills, areas.right):
		t.show()
	case areas.skills.Contains(m.Point):
		if t.skills.Mouse(m, belowHeading(areas.skills)) {
			t.skillChanged()
		}
	case isOnView:
		t.setView(view)
	case t.views.Current != casesView:
		t.pager.Scroll(m.Scroll())
	case areas.detail.Contains(m.Point) && m.Gesture == pane.Click:
		t.setReading(true)
	case areas.detail.Contains(m.Point):
		t.detail.Scroll(m.Scroll())
	case t.cases.Mouse(m, belowHeading(areas.cases)):
		t.caseChanged()
	}
}
