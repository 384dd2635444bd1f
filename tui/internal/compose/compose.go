// Package compose is the Compose tab: a composition as it is typed, its plan,
// and the exact text of each stage.
package compose

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/engine"
	"skillbench/internal/spelling"
	"skillbench/internal/workspace"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/ship"
	"skillbench/tui/internal/widget"
)

// field says which text field has the focus, if one has.
type field uint8

const (
	noField field = iota
	expressionField
	inputField
)

// Tab is the Compose tab.
type Tab struct {
	host pane.Host
	room draw.Size

	expression, input widget.Input
	field             field
	completion        completion
	settling          settling
	noProtocol        bool
	// handoff names the skill to which the dry run hands off, if any.
	handoff  string
	composer workspace.Composer
	// adopted is a sentence that became the input, which a new sentence replaces.
	adopted string

	split      widget.Split
	plan, text widget.Pager
	stage      int

	// good is the last composition that could be planned. It stays in view under a failure.
	good       *workspace.Composition
	failure    error
	failedText string
	blocks     []workspace.Block
	tokens     int    // of blocks, or -1 until counted
	subject    string // what the text is of, to keep the scroll position while that stays

	planning, counting pane.Job
}

// New returns the tab.
func New(host pane.Host) *Tab {
	return &Tab{host: host, field: expressionField, tokens: -1,
		expression: widget.Input{Placeholder: "/blog | /caveman"}, input: widget.Input{Placeholder: "text for the first stage to work on"}}
}

// Focus puts the cursor in the expression.
func (t *Tab) Focus() { t.field = expressionField }

// Text returns what is typed.
func (t *Tab) Text() string { return t.expression.Value() }

// Set replaces the expression.
func (t *Tab) Set(text string) {
	t.expression.Set(text)
	t.completion, t.stage = completion{}, 0
	t.refresh()
}

func (t *Tab) options() preview.Options {
	return preview.Options{Input: t.input.Value(), NoProtocol: t.noProtocol, Handoffs: []string{t.handoff}, Inputs: t.host.Inputs()}
}

// Order returns what is being dry-run, for a real run.
func (t *Tab) Order() engine.Order {
	order := engine.Order{Text: t.Text(), Input: t.input.Value(), NoProtocol: t.noProtocol, Inputs: map[string]string{}}
	if t.good != nil {
		for _, in := range t.inputs() { // values typed for other skills are not meant
			if value, given := t.host.Inputs()[in.Name]; given {
				order.Inputs[in.Name] = value
			}
		}
	}
	return order
}

// Sync implements pane.Pane.
func (t *Tab) Sync(room draw.Size) {
	t.room = room
	t.layout()
	t.refresh()
}

type result struct {
	composition *workspace.Composition
	err         error
	stage       int
	blocks      []workspace.Block
	rows        []widget.Row
}

func (t *Tab) refresh() {
	if t.input.Value() == t.adopted && !sip.IsExpression(t.expression.Value()) {
		t.input.Set("")
	}
	snapshot, text, options, stage, good := t.host.Snapshot(), t.expression.Value(), t.options(), t.stage, t.good
	composer := &t.composer
	pane.Latest(t.host, &t.planning, func() (r result) {
		if isBlank(text) {
			return r
		}
		if r.composition, r.err = composer.Compose(snapshot, text, options); r.err != nil {
			r.composition = good
		}
		if r.composition != nil {
			r.stage = min(stage, len(r.composition.Requests)-1)
			r.blocks = workspace.Blocks(snapshot, r.composition.Requests[r.stage])
			r.rows = content.Request(r.blocks)
		}
		return r
	}, func(r result) {
		t.good, t.failure, t.failedText, t.stage = r.composition, r.err, text, r.stage
		t.text.Set(r.rows)
		t.layout()
		// The protocol is the same in every stage, so a new text opens below it.
		opening := preview.SkillPart
		if n := len(r.blocks); n > 0 && r.blocks[n-1].Kind == preview.HandoffPart {
			opening = preview.HandoffPart
		}
		if first := slices.IndexFunc(r.blocks, func(b workspace.Block) bool { return b.Kind == opening }); first >= 0 {
			if subject := fmt.Sprint(r.stage, first, r.blocks[first].Skill); subject != t.subject {
				t.subject = subject
				t.text.ShowTag(first)
			}
		}
		t.count(r.blocks)
	})
}

func (t *Tab) count(blocks []workspace.Block) {
	counted := append([]workspace.Block(nil), blocks...)
	if len(blocks) != len(t.blocks) {
		t.tokens = -1
	}
	if t.tokens < 0 {
		t.blocks = blocks
	}
	pane.Latest(t.host, &t.counting, func() int { return workspace.CountTokens(counted) }, func(total int) { t.blocks, t.tokens = counted, total })
}

func (t *Tab) pager() *widget.Pager {
	if t.split.Right {
		return &t.text
	}
	return &t.plan
}

func (t *Tab) focusOn(f field) {
	t.field, t.completion = f, completion{}
	t.layout()
}

// Handler implements pane.Pane.
func (t *Tab) Handler(a *action.Action) pane.Handler {
	if a == action.Settle {
		return t.settleHandler()
	}
	if a == action.Adopt {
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
	const noPlan = "there is no plan yet"
	switch a {
	case action.TryInput:
		return pane.Do(func() { t.focusOn(inputField) })
	case action.NextStage, action.PrevStage:
		return pane.When(!none && len(t.good.Requests) > 1, func() { t.showStage(t.stage + pane.Step(a == action.NextStage)) })
	case action.Export:
		return pane.Unless(none, noPlan, func() { ship.Composition(t.host, t.good.Plan) })
	case action.SetInputs:
		return pane.When(!none && len(t.inputs()) > 0, func() { ship.Inputs(t.host, t.inputs()) })
	case action.TakeHandoff:
		return pane.When(len(t.handoffs()) > 0, t.takeNextHandoff)
	case action.ReportIssue:
		return pane.When(!none && len(t.good.Plan.Contested()) > 0, func() {
			d := t.good.Plan.Contested()[0]
			t.host.Report(strings.Join(d.Rivals, ", "), fmt.Sprintf("%s both claim %s in `%s`, and only their order decides", spelling.And(d.Rivals), d.Domain, t.good.Plan.Expression), "")
		})
	case action.NextBlock:
		return pane.When(!none, func() { t.text.ShowTag(t.text.Top().Tag + 1) })
	case action.PrevBlock:
		return pane.When(!none, func() { t.text.ShowTag(max(0, t.text.Top().Tag-1)) })
	case action.ToggleProtocol:
		return pane.Do(func() {
			t.noProtocol = !t.noProtocol
			if t.noProtocol {
				t.host.Say("the protocol is left out")
			} else {
				t.host.Say("the protocol is sent")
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

func (t *Tab) fieldHandler(a *action.Action) pane.Handler {
	switch a {
	case action.Complete:
		return pane.When(len(t.completion.names) > 0, t.complete)
	case action.ReadPlan, action.NextPane:
		return pane.Do(func() { t.split.Right = t.field == inputField; t.focusOn(noField) })
	case action.Up, action.Down:
		return t.plan.Handler(a)
	}
	return pane.Handler{}
}

// adopt keeps the sentence as the input, so that the text which is sent stays the same.
func (t *Tab) adopt() {
	if t.input.Value() == "" {
		t.input.Set(t.good.Plan.Text)
		t.adopted = t.input.Value()
	}
	t.Set(t.good.Plan.Expression.String())
}

// inputs returns those of the plan's skills, each name once.
func (t *Tab) inputs() (inputs []model.Input) {
	for _, in := range workspace.InputsOf(workspace.SkillsOf(t.good.Plan)...) {
		if !slices.ContainsFunc(inputs, func(o model.Input) bool { return o.Name == in.Name }) {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

func (t *Tab) handoffs() []workspace.LinkNote {
	if t.good == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.good.Links), func(l workspace.LinkNote) bool { return l.Kind != sip.Handoff || l.Skill == "" })
}

func (t *Tab) takeNextHandoff() {
	links, next := t.handoffs(), 0
	for i, link := range links {
		if link.Skill == t.handoff {
			next = i + 1
		}
	}
	if t.handoff = ""; next < len(links) {
		t.handoff, t.stage = links[next].Skill, links[next].Stage-1
		t.host.Say("handed off: " + links[next].String())
	} else {
		t.host.Say("no handoff is taken")
	}
	t.refresh()
}

func (t *Tab) showStage(stage int) {
	t.stage = (stage + len(t.good.Requests)) % len(t.good.Requests)
	t.tokens = -1
	t.refresh()
}

// copy takes the expression from the plan, and from the text the block in view.
func (t *Tab) copy() {
	request := t.good.Requests[min(t.stage, len(t.good.Requests)-1)]
	switch block := t.text.Top().Tag; {
	case !t.split.Right:
		t.host.Copy("the expression", t.good.Plan.Expression.String())
	case block < len(request.System):
		t.host.Copy("the system block of "+request.System[block].Skill, request.SystemBlocks()[block])
	case block >= len(request.System)+len(request.User) && block < len(t.blocks):
		t.host.Copy("the "+t.blocks[block].Label, t.blocks[block].Text.String())
	default:
		t.host.Copy("the user message", request.UserMessage())
	}
}

// Typing implements pane.Pane.
func (t *Tab) Typing() bool { return t.field != noField || t.pager().Typing() }

// Type implements pane.Pane.
func (t *Tab) Type(msg tea.Msg) {
	switch t.field {
	case expressionField:
		if t.expression.Type(msg) {
			t.refresh()
		}
		t.suggest()
	case inputField:
		if t.input.Type(msg) {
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
		if stage, ok := t.stageTabs().At(m.X-a.text.X-2, a.text.W-4); ok && m.Y == a.text.Y && t.good != nil {
			t.showStage(stage)
		}
		t.focusOn(noField)
	case a.plan.Contains(m.Point):
		t.plan.Scroll(m.Scroll())
	default:
		t.text.Scroll(m.Scroll())
	}
}
