package compose

import (
	"errors"
	"slices"
	"strings"

	"skillbench/internal/app/composing"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/sip"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

type areas struct{ expression, plan, text, input draw.Rect }

// legendRows is the room under the cost bar for its legend. In a narrow pane, a long name takes a whole row.
func legendRows(text draw.Rect) int {
	if text.W < 60 && text.H >= 14 {
		return 3
	}
	return 2
}

// planWidth has room for two quotations side by side from a window of 120 columns on.
func planWidth(window int) int { return min(max(45, window*55/100), 88) }

func (t *Tab) areas() areas {
	a := areas{expression: draw.Rect{W: t.room.W, H: 4}}
	body := draw.Rect{Y: 4, W: t.room.W, H: max(0, t.room.H-4)}
	if t.field == inputField || t.input.Value() != "" {
		body.H = max(0, body.H-3)
		a.input = draw.Rect{Y: body.Y + body.H, W: t.room.W, H: 3}
	}
	a.plan, a.text = t.split.Layout(body, planWidth(t.room.W))
	if t.good == nil && t.failure == nil { // There is no text to show yet.
		a.plan, a.text = body, draw.Rect{}
	}
	return a
}

func (t *Tab) layout() {
	a := t.areas()
	t.plan.Resize(a.plan.Inner().Size())
	t.plan.SetInPlace(t.planRows(a.plan.Inner().Size()))
	text := a.text.Inner()
	t.text.Resize(draw.Size{W: text.W, H: max(0, text.H-1-legendRows(text))})
}

func (t *Tab) stageTabs() widget.Tabs {
	tabs := widget.Tabs{Current: t.stage}
	for i := 0; t.good != nil && i < len(t.good.Requests); i++ {
		tabs.Names = append(tabs.Names, composing.StageTitle(i+1))
	}
	return tabs
}

// View implements pane.Pane.
func (t *Tab) View() pane.Frame {
	a := t.areas()
	top, cursor := t.expressionView(a.expression)
	planBox := draw.Titled("Plan", t.field == noField && !t.split.Right)
	if t.failure != nil && t.good != nil {
		planBox.Title = draw.Line{draw.In(themes.Warn, "Last good plan")}
	}
	plan := t.plan.View(planBox, a.plan)
	text := t.textView(a.text)
	frame := pane.Frame{Block: append(top, draw.Beside(plan.Block, text.Block)...), Cursor: plan.Cursor}
	if t.split.Right {
		frame.Cursor = text.Cursor
	}
	if t.field == expressionField {
		frame.Cursor = &cursor
	}
	if a.input.H > 0 {
		line, column := t.input.View(a.input.Inner().W)
		box := draw.Titled("Input", t.field == inputField)
		frame.Block = append(frame.Block, box.Around(draw.Block{line}, a.input.Size())...)
		if box.Focused {
			frame.Cursor = &draw.Point{X: 2 + column, Y: a.input.Y + 1}
		}
	}
	return frame
}

func (t *Tab) textView(area draw.Rect) pane.Frame {
	box := draw.Box{
		Title:   t.stageTabs().View(area.W - 4),
		Corner:  draw.Line{draw.Muted("exact text")},
		Focused: t.field == noField && t.split.Right,
	}
	if t.host.Viewed().Agent != nil {
		box.Corner = draw.Line{draw.Muted("as skillbench composes it")}
	}
	if t.good == nil || t.tokens < 0 {
		return t.text.View(box, area)
	}
	box.Foot = draw.Line{draw.Muted(content.Cost(t.tokens, area.W-10))}
	return t.text.View(box, area, content.CostBar(t.blocks, area.Inner().W, legendRows(area.Inner()))...)
}

func (t *Tab) expressionView(area draw.Rect) (draw.Block, draw.Point) {
	const prompt = 2
	width := area.Inner().W - prompt
	line, column := t.expression.ViewAs(t.styledExpression(), width)
	box := draw.Titled("Composition", t.field == expressionField)
	block := draw.Block{
		append(draw.Line{draw.Title("› ")}, line...),
		append(draw.Line{draw.Space(prompt)}, t.underExpression(width)...),
	}
	return box.Around(block, area.Size()), draw.Point{X: 2 + prompt + column, Y: 1}
}

// current returns the failure of the text as it now stands, if that is known.
func (t *Tab) current() (*sip.Error, bool) {
	failure, ok := errors.AsType[*sip.Error](t.failure)
	return failure, ok && t.failedText == t.expression.Value()
}

func (t *Tab) styledExpression() draw.Line {
	text := t.expression.Value()
	var line draw.Line
	done := 0
	paint := func(at sip.Span, role themes.Role, attr draw.Attr) {
		if end := min(at.End, len(text)); at.Start >= done && at.Start < end {
			line = append(line, draw.Text(text[done:at.Start]), draw.In(role, text[at.Start:end]).With(attr))
			done = end
		}
	}
	if failure, ok := t.current(); ok && !rule.NoMatch.Is(failure.Rule) {
		paint(failure.Span, themes.Bad, draw.Underline)
	} else if t.good != nil && t.good.Plan.Text == text && t.good.Plan.IsSentence() {
		for _, m := range t.good.Plan.Mentions {
			if m.Use == sip.UseExclude {
				paint(m.Span, themes.Muted, draw.Underline)
			} else {
				paint(m.Span, themes.Accent, draw.Bold|draw.Underline)
			}
		}
	} else if t.good != nil && t.good.Plan.Text == text {
		var members []sip.Member
		for _, stage := range t.good.Plan.Stages {
			members = append(members, stage.Members...)
		}
		slices.SortFunc(members, func(a, b sip.Member) int { return a.Call.Span.Start - b.Call.Span.Start })
		for _, m := range members {
			paint(m.Call.Span, memberRole(m), draw.Bold)
		}
	}
	return append(line, draw.Text(text[done:]))
}

func memberRole(m sip.Member) themes.Role {
	if m.Skill.SIP.Domain == "" {
		return themes.Accent
	}
	return themes.RoleOf(m.Skill.SIP.Domain)
}

// underExpression offers names, or puts a caret under an error.
func (t *Tab) underExpression(width int) draw.Line {
	if len(t.completion.names) > 0 {
		return t.completion.view()
	}
	failure, ok := t.current()
	if ok && rule.NoMatch.Is(failure.Rule) {
		return draw.Line{draw.In(themes.Warn, failure.Error())}
	}
	if t.failure == nil && t.good != nil && t.good.Plan.IsSentence() {
		return draw.Line{draw.Muted("means "), draw.Title(t.good.Plan.Expression.String())}
	}
	if !ok && t.good != nil && t.field == expressionField {
		return draw.Line{draw.Muted("| then   + together   ? advises   ! wins")}
	}
	if !ok {
		return t.tally()
	}
	start := max(0, min(t.expression.Column(failure.Span.Start, width), width-1))
	length := max(1, min(t.expression.Column(failure.Span.End, width), width)-start)
	caret := draw.In(themes.Bad, strings.Repeat("^", length))
	message := draw.Line{draw.In(themes.Bad, failure.Message)}
	if start > width-start-length && start+length+message.Width() >= width {
		return append(draw.Spread(nil, message.Clip(start-1), start-1), draw.Space(1), caret)
	}
	return append(draw.Line{draw.Space(start), caret, draw.Space(1)}, message...)
}

// tally counts what the plan has for the user to look at. It never says that there is nothing.
func (t *Tab) tally() draw.Line {
	if t.good == nil {
		return nil
	}
	var counts []string
	add := func(count int, noun string) {
		if count > 0 {
			counts = append(counts, words.Count(count, noun))
		}
	}
	add(len(t.good.Tensions), "tension")
	add(len(t.good.Related), "related pair")
	add(len(t.good.Plan.Rulings), "ruling")
	return draw.Line{draw.Muted(strings.Join(counts, " · "))}
}
