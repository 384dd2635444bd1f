package compose

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/base/words"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
)

const (
	noPlan       = "there is no plan yet; type a composition first"
	noPairInView = "no pair of lines is in view; scroll to one, or pick two lines"
)

// whyIdle says why a key has nothing to do in a plan, so that none is silent.
var whyIdle = map[*action.Action]string{
	action.Settle:       "no domain is contested, and the plan has no pair of lines",
	action.Compare:      "the plan has no pair of lines",
	action.ReportIssue:  "no domain is contested, and the plan has no pair of lines",
	action.FirstWins:    noPairInView,
	action.SecondWins:   noPairInView,
	action.SayInstead:   noPairInView,
	action.NoConflict:   noPairInView,
	action.PickLines:    noPlan,
	action.RemoveRuling: "the cursor is on no ruling",
	action.AcceptGuess:  "no domain of this plan is guessed",
	action.TakeOffer:    "the plan offers no other skill",
	action.TakePipeline: "the protocol prescribes no other pipeline for these skills",
	action.TakeHandoff:  "no skill of this plan hands off to another",
	action.Judge:        "a model compares two skills, and this plan has only one",
	action.Adopt:        "the composition is an expression already",
	action.SetInputs:    "no skill of this plan has inputs",
	action.NextStage:    "the plan has only one stage",
	action.PrevStage:    "the plan has only one stage",
	action.Declare:      "the plan has no skill",
}

// Handler implements pane.Pane.
func (t *Tab) Handler(a *action.Action) pane.Handler {
	handler := t.handler(a)
	reason, isExplained := whyIdle[a]
	switch {
	case handler.Applies() || !isExplained || t.Typing() && a.Key(true) == "":
		return handler
	case t.good == nil:
		reason = noPlan
	case t.failure != nil:
		reason = "the composition has an error; mend it first"
	case !t.isCompared && t.comparing.Busy():
		reason = "the orders are still being read; try again in a moment"
	}
	return pane.Handler{Blocked: reason}
}

func (t *Tab) handler(a *action.Action) pane.Handler {
	switch a {
	case action.Settle:
		return t.settleHandler()
	case action.AcceptGuess:
		return t.acceptHandler()
	case action.TakeOffer:
		return t.offerHandler()
	case action.TakePipeline:
		return t.pipelineHandler()
	case action.Declare:
		return t.declareHandler()
	case action.Compare:
		return t.compareHandler()
	case action.Judge:
		return t.judgeHandler()
	case action.Adopt:
		return pane.When(t.good != nil && t.failure == nil && t.good.Plan.IsSentence(), t.adopt)
	}
	if t.field != noField {
		return t.fieldHandler(a)
	}
	if a == action.EditExpression && !t.split.Right {
		return pane.Do(func() { t.focusOn(expressionField) })
	}
	if handler := t.pager().Handler(a); handler.Applies() || t.Typing() {
		return handler
	}
	none := t.good == nil
	switch a {
	case action.FirstWins, action.SecondWins, action.SayInstead, action.NoConflict:
		return t.verdictHandler(a)
	case action.PickLines:
		return pane.When(!none && t.failure == nil && t.isCompared, t.pickLines)
	case action.RemoveRuling:
		r, isRuling := t.rulingAtCursor()
		return pane.When(isRuling, func() { t.askToRemove(r) })
	case action.TryInput:
		return pane.Do(func() { t.focusOn(inputField) })
	case action.NextStage, action.PrevStage:
		turn := func() { t.showStage(t.stage + pane.Step(a == action.NextStage)) }
		return pane.When(!none && len(t.good.Requests) > 1, turn)
	case action.Export:
		return pane.Unless(none, noPlan, func() { manage.ExportComposition(t.host, t.good.Plan) })
	case action.Bake:
		if none || t.failure != nil {
			return pane.Handler{Blocked: noPlan}
		}
		return manage.BakeHandler(t.host, t.good.Plan)
	case action.SetInputs:
		return pane.When(!none && len(t.inputs()) > 0, func() { manage.AskInputs(t.host, t.inputs()) })
	case action.TakeHandoff:
		return pane.When(len(t.handoffs()) > 0, t.takeNextHandoff)
	case action.ReportIssue:
		return t.reportHandler()
	case action.NextBlock:
		return pane.When(!none, func() { t.text.ShowTag(t.text.Top().Tag + 1) })
	case action.PrevBlock:
		return pane.When(!none, func() { t.text.ShowTag(max(0, t.text.Top().Tag-1)) })
	case action.ToggleProtocol:
		return pane.Do(func() {
			t.noProtocol = !t.noProtocol
			if t.noProtocol {
				t.host.Say("the protocol is left out of the text for the model")
			} else {
				t.host.Say("the protocol is part of the text for the model")
			}
			t.refresh()
		})
	case action.Copy:
		return pane.Unless(none, noPlan, t.copy)
	case action.Edit, action.EditOutside:
		at, ok := t.text.Place()
		edit := t.host.Edit
		if a == action.EditOutside {
			edit = t.host.EditOutside
		}
		return pane.Unless(!ok, "the text in view is not from a file", func() { edit(at) })
	case action.NextPane, action.PrevPane:
		if t.split.Right == (a == action.NextPane) {
			return pane.Do(func() { t.focusOn(expressionField) })
		}
	}
	return t.split.Handler(a, t.layout)
}

// reportContest proposes a Section 10 issue about the first domain that only order decides.
func (t *Tab) reportContest() {
	contest := t.good.Plan.Contested()[0]
	issue := fmt.Sprintf("%s both claim %s in `%s`, and only their order decides",
		words.And(contest.Rivals), contest.Domain, t.good.Plan.Expression)
	t.host.Report(strings.Join(contest.Rivals, ", "), issue, "")
}

func (t *Tab) fieldHandler(a *action.Action) pane.Handler {
	switch a {
	case action.Complete:
		return pane.When(len(t.completion.names) > 0, t.complete)
	case action.StartWithSelected:
		skill := t.host.Likeliest()
		return pane.When(t.field == expressionField && isBlank(t.Text()) && skill != nil, func() { t.startWith(skill) })
	case action.ReadPlan, action.NextPane:
		return pane.Do(func() {
			t.split.Right = t.field == inputField
			t.focusOn(noField)
		})
	case action.Up, action.Down:
		return t.plan.Handler(a)
	}
	return pane.Handler{}
}

// Typing implements pane.Pane.
func (t *Tab) Typing() bool { return t.field != noField || t.pager().Typing() }

// Type implements pane.Pane.
func (t *Tab) Type(msg tea.Msg) {
	switch t.field {
	case expressionField:
		changed := t.expression.Type(msg)
		if changed {
			t.refresh()
		}
		t.suggest()
	case inputField:
		changed := t.input.Type(msg)
		if changed {
			t.stage = 0
			t.refresh()
			t.text.ShowTag(len(t.blocks) - 1)
		}
	default:
		t.pager().Type(msg)
	}
}

// Mouse implements pane.Pane.
func (t *Tab) Mouse(m pane.Mouse) {
	a := t.areas()
	dragging := t.split.Mouse(m, a.plan, a.text)
	switch {
	case dragging:
		t.layout()
	case m.Gesture == pane.Click && a.expression.Contains(m.Point):
		t.focusOn(expressionField)
	case m.Gesture == pane.Click && a.input.Contains(m.Point):
		t.focusOn(inputField)
	case m.Gesture == pane.Click:
		if stage, ok := t.stageTabs().Clicked(m, a.text); ok && t.good != nil {
			t.showStage(stage)
		}
		link, onLink := t.plan.ClickedLink(m, a.plan.Inner())
		t.focusOn(noField)
		if onLink {
			t.follow(link)
		}
	case a.plan.Contains(m.Point):
		t.plan.Scroll(m.Scroll())
	default:
		t.text.Scroll(m.Scroll())
	}
}
