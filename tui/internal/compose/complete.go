package compose

import (
	"fmt"
	"strings"
	"unicode"

	"skillbench/model"
	"skillbench/sip"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// completion is the names on offer for the word at the cursor.
type completion struct {
	names []*model.Skill
	// before and after are the text around that word, which starts at its slash.
	before, after string
	// typed is what the word holds so far, in lower case.
	typed string
	// taken counts the presses of tab, which go round the names.
	taken int
}

func (t *Tab) suggest() {
	const offered = 12
	text := t.expression.Value()
	cursor := t.expression.Offset()
	t.completion = completion{}
	slash := strings.LastIndexByte(text[:cursor], '/')
	if slash < 0 {
		return
	}
	before := text[:slash]
	typed := text[slash+1 : cursor]
	after := text[cursor:]
	isName := !strings.ContainsAny(typed, " ?!")
	endsWord := after == "" || strings.ContainsAny(after[:1], " |+?!")
	if !startsCall(text, before) || !isName || !endsWord {
		return
	}
	prefix := strings.ToLower(strings.TrimPrefix(typed, `"`))
	offer := completion{names: t.host.Snapshot().Complete(prefix, offered), before: before, after: after, typed: prefix}
	if len(offer.names) != 1 || offer.nameOf(offer.names[0]) != typed {
		t.completion = offer
	}
}

// nameOf returns the name that completes the word: PLUGIN:NAME if the word starts that, and not the bare name.
func (c completion) nameOf(skill *model.Skill) string {
	starts := func(name string) bool { return strings.HasPrefix(strings.ToLower(name), c.typed) }
	if !starts(skill.Name) && starts(skill.FullName()) {
		return skill.FullName()
	}
	return skill.Name
}

// startsCall reports whether a slash names a skill, where before is the part of text that leads up to it.
func startsCall(text, before string) bool {
	lead := strings.TrimRightFunc(before, unicode.IsSpace)
	if lead == "" {
		return true
	}
	startsWordOfSentence := !sip.IsExpression(text) && lead != before
	followsOperator := strings.HasSuffix(lead, "→") || strings.ContainsAny(lead[len(lead)-1:], "|+>")
	return startsWordOfSentence || followsOperator
}

func (t *Tab) complete() {
	c := &t.completion
	t.expression.SetAround(c.before+sip.Call{Name: c.nameOf(c.names[c.taken%len(c.names)])}.String(), c.after)
	c.taken++
	if len(c.names) == 1 {
		*c = completion{}
	}
	t.refresh()
}

func (c completion) view() draw.Line {
	var line draw.Line
	for i, skill := range c.names {
		name := draw.Text(c.nameOf(skill))
		if i == max(0, c.taken-1)%len(c.names) {
			name = draw.Title(c.nameOf(skill)).With(draw.Underline)
		}
		line = append(line, name)
		if domain := content.Domain(skill); domain != (draw.Span{}) {
			line = append(line, draw.Muted("·"), domain)
		}
		line = append(line, draw.Space(2))
	}
	return line
}

// settling remembers a contest that was just settled, so that the same key can choose the next rival.
type settling struct {
	plan     *sip.Plan
	decision sip.Decision
	chosen   int
	result   string
}

func (t *Tab) settleHandler() pane.Handler {
	s := &t.settling
	isCurrent := t.good != nil && t.failure == nil && t.good.Plan.Text == t.expression.Value()
	if isCurrent && len(t.good.Plan.Contested()) > 0 {
		return pane.Do(func() {
			d := t.good.Plan.Contested()[0]
			*s = settling{plan: t.good.Plan, decision: d}
			t.settle(len(d.Rivals) - 1)
		})
	}
	if s.plan != nil && s.result == t.expression.Value() {
		return pane.Do(func() { t.settle(s.chosen + 1) })
	}
	return t.compareHandler()
}

func (t *Tab) settle(choice int) {
	s := &t.settling
	rivals := s.decision.Rivals
	s.chosen = choice % len(rivals)
	s.result = s.plan.Settle(s.decision, rivals[s.chosen])
	t.expression.Set(s.result)
	t.completion = completion{}
	key := action.Settle.Key(t.Typing())
	next := rivals[widget.Round(s.chosen+1, len(rivals))]
	t.host.Say(fmt.Sprintf("%s wins %s; %s again for %s", rivals[s.chosen], s.decision.Domain, key, next))
	t.refresh()
}
