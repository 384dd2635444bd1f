package compose

import (
	"strings"
	"unicode"

	"skillbench/model"
	"skillbench/sip"
	"skillbench/tui/internal/draw"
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
		if skill.SIP.Domain != "" {
			line = append(line, draw.Muted("·"), draw.Label(skill.SIP.Domain))
		}
		line = append(line, draw.Space(2))
	}
	return line
}
