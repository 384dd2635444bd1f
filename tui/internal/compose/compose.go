// Package compose is the Compose tab: a composition as it is typed, its plan,
// and the exact text of each stage.
package compose

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/app/composing"
	"skillbench/internal/app/session"
	"skillbench/internal/format/runspec"
	"skillbench/internal/run/engine"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// field says which text field has the focus, if one has.
type field uint8

const (
	noField field = iota
	expressionField
	inputField
)

// Host is what the Compose tab needs of the root model.
type Host interface {
	manage.ExportHost
	manage.InputsHost
	manage.GuessHost
	Copy(what, text string)
	Session() *session.Session
	// Likeliest returns the skill with which an empty composition can start, or nil.
	Likeliest() *model.Skill
	Edit(at pane.Place)
	EditOutside(at pane.Place)
	Report(skill, issue, fix string)
}

// Tab is the Compose tab.
type Tab struct {
	host    Host
	manager manage.Manager
	room    draw.Size

	expression, input widget.Input
	field             field
	completion        completion
	settling          settling
	judging           judging
	noProtocol        bool
	// handoff names the skill to which the dry run hands off, if any.
	handoff  string
	composer composing.Composer
	// adopted is a sentence that became the input, which a new sentence replaces.
	adopted string

	split      widget.Split
	plan, text widget.Pager
	stage      int

	// good is the last composition that could be planned. It stays in view under a failure.
	good       *composing.Composition
	failure    error
	failedText string
	blocks     []composing.Block
	// tokens counts the tokens of the blocks, and is -1 until they are counted.
	tokens int
	// subject names the text in view. The scroll position is kept while the subject stays.
	subject string

	// isCompared is set once good has a comparison of its texts.
	isCompared bool

	planning, comparing, counting pane.Job
}

// New returns the tab.
func New(host Host, manager manage.Manager) *Tab {
	return &Tab{
		host:       host,
		manager:    manager,
		field:      expressionField,
		tokens:     -1,
		expression: widget.Input{Placeholder: "type a composition, such as /a | /b, or a sentence"},
		input:      widget.Input{Placeholder: "text for the first stage to work on"},
	}
}

// Focus puts the cursor in the expression.
func (t *Tab) Focus() { t.field = expressionField }

// Resume leaves the focus where it was when the user left the tab, unless there is nothing to read yet.
func (t *Tab) Resume() {
	if isBlank(t.Text()) {
		t.Focus()
	}
}

// Text returns what is typed.
func (t *Tab) Text() string { return t.expression.Value() }

// Set replaces the expression.
func (t *Tab) Set(text string) {
	t.expression.Set(text)
	t.completion, t.stage = completion{}, 0
	t.refresh()
}

// startWith begins the expression with a skill.
func (t *Tab) startWith(skill *model.Skill) {
	t.Set(sip.Call{Name: skill.Name}.String() + " ")
}

func (t *Tab) options() preview.Options {
	return preview.Options{
		Input:      t.input.Value(),
		NoProtocol: t.noProtocol,
		Handoffs:   []string{t.handoff},
		Inputs:     t.host.Inputs(),
	}
}

// Order returns what is being dry-run, for a real run.
func (t *Tab) Order() engine.Order {
	order := engine.Order{Text: t.Text(), Input: t.input.Value(), NoProtocol: t.noProtocol, Inputs: map[string]string{}}
	if t.good != nil {
		for _, in := range t.inputs() { // The values that were typed for other skills are left out.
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

// planRequest is all that the job needs to plan the expression and to draw one stage of it.
type planRequest struct {
	composer *composing.Composer
	snapshot *layers.Snapshot
	text     string
	options  preview.Options
	stage    int
	// fallback is drawn if the text cannot be planned.
	fallback *composing.Composition
}

type result struct {
	composition *composing.Composition
	err         error
	stage       int
	blocks      []composing.Block
	rows        []widget.Row
}

func (p planRequest) answer(ctx context.Context) (r result) {
	if isBlank(p.text) {
		return r
	}
	r.composition, r.err = p.composer.Compose(p.snapshot, p.text, p.options)
	if r.err != nil {
		r.composition = p.fallback
	}
	if r.composition != nil && ctx.Err() == nil {
		r.stage = min(p.stage, len(r.composition.Requests)-1)
		r.blocks = composing.Blocks(p.snapshot, r.composition.Requests[r.stage])
		r.rows = content.Request(r.blocks)
	}
	return r
}

func (t *Tab) refresh() {
	if t.input.Value() == t.adopted && !sip.IsExpression(t.expression.Value()) {
		t.input.Set("")
	}
	request := planRequest{
		composer: &t.composer,
		snapshot: t.host.Snapshot(),
		text:     t.expression.Value(),
		options:  t.options(),
		stage:    t.stage,
		fallback: t.good,
	}
	subject := fmt.Sprint(request.stage, " ", request.text)
	pane.LatestOn(t.host, &t.planning, subject, request.answer, func(r result) {
		t.keepComparison(r.composition)
		t.good, t.stage = r.composition, r.stage
		t.failure, t.failedText = r.err, request.text
		t.text.Set(r.rows)
		t.layout()
		t.scrollToOpening(r.blocks)
		t.count(r.blocks)
		t.startComparing()
	})
}

// scrollToOpening opens a new text below the protocol, which is the same in every stage.
func (t *Tab) scrollToOpening(blocks []composing.Block) {
	opening := preview.SkillPart
	if n := len(blocks); n > 0 && blocks[n-1].Kind == preview.HandoffPart {
		opening = preview.HandoffPart
	}
	first := slices.IndexFunc(blocks, func(b composing.Block) bool { return b.Kind == opening })
	if first < 0 {
		return
	}
	if subject := fmt.Sprint(t.stage, first, blocks[first].Skill); subject != t.subject {
		t.subject = subject
		t.text.ShowTag(first)
	}
}

func (t *Tab) count(blocks []composing.Block) {
	counted := slices.Clone(blocks)
	if len(blocks) != len(t.blocks) {
		t.tokens = -1
	}
	if t.tokens < 0 {
		t.blocks = blocks
	}
	count := func(context.Context) int { return composing.CountTokens(counted) }
	pane.LatestOn(t.host, &t.counting, skillsIn(blocks), count, func(total int) {
		t.blocks, t.tokens = counted, total
	})
}

// skillsIn names what the blocks hold, which stays the same while arguments are typed.
func skillsIn(blocks []composing.Block) string {
	names := make([]string, len(blocks))
	for i, block := range blocks {
		names[i] = block.Name()
	}
	return strings.Join(names, " ")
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

func (t *Tab) adopt() { t.replaceSentence(t.good.Plan.Text, t.good.Plan.Expression.String()) }

// rewrite puts another expression in the place of what was typed, which may be a sentence.
func (t *Tab) rewrite(plan *sip.Plan, expression string) {
	if plan.IsSentence() {
		t.replaceSentence(plan.Text, expression)
	} else {
		t.Set(expression)
	}
}

// replaceSentence keeps the sentence as the input, so that the text which is sent stays the same.
func (t *Tab) replaceSentence(sentence, expression string) {
	if t.input.Value() == "" {
		t.input.Set(sentence)
		t.adopted = t.input.Value()
	}
	t.Set(expression)
}

// inputs returns the inputs of the plan's skills, each name once.
func (t *Tab) inputs() (inputs []model.Input) {
	for _, in := range runspec.InputsOf(runspec.SkillsOf(t.good.Plan)...) {
		if !slices.ContainsFunc(inputs, func(o model.Input) bool { return o.Name == in.Name }) {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

func (t *Tab) handoffs() []composing.LinkNote {
	if t.good == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.good.Links), func(link composing.LinkNote) bool {
		return link.Kind != sip.Handoff || link.Skill == ""
	})
}

func (t *Tab) takeNextHandoff() {
	links := t.handoffs()
	next := 0
	for i, link := range links {
		if link.Skill == t.handoff {
			next = i + 1
		}
	}
	t.handoff = ""
	if next < len(links) {
		t.handoff, t.stage = links[next].Skill, links[next].Stage-1
		t.host.Say("the plan now assumes this handoff: " + links[next].String())
	} else {
		t.host.Say("the plan now assumes that no skill hands off")
	}
	t.refresh()
}

func (t *Tab) showStage(stage int) {
	t.stage = widget.Round(stage, len(t.good.Requests))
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
