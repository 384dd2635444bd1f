package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"skillbench/internal/base/encode"
	"skillbench/internal/format/structure"
	"skillbench/internal/format/template"
	"skillbench/internal/run/llm"
	"skillbench/internal/run/sandbox"
	"skillbench/model"
	"skillbench/preview"
	"skillbench/sip"
)

// flow is a prepared composition: the order's own, or a part of a compose action.
type flow struct {
	plan     *sip.Plan
	stages   []*stage
	depth    int
	bindings *model.Value
}

type stage struct {
	members []*member
	// runtime is nil for a stage that has only steps and actions.
	runtime runtime
}

// member is an active skill. Its steps, tools and actions have its own sandbox, whoever it is composed with.
type member struct {
	skill *model.Skill
	box   sandbox.Box
	// offline is set if security.network is off, which no implied request can undo.
	offline        bool
	steps, actions []task
	// addedHosts are those at the end of the box's list, which the skill calls without having declared them.
	addedHosts map[string]bool
}

// task is a prepared action or workflow step.
type task struct {
	// name, if set, is what later templates call its result.
	name, condition string
	do              func(ctx context.Context, t *turn) (string, error)
	// leads is set if its result becomes the stage's output even after a runtime has given one.
	leads bool
	parts []*flow
	// certain is set if every part always runs.
	certain bool
}

// turn is a stage while it runs.
type turn struct {
	*Run
	// member is the skill whose turn it is within the stage.
	*member
	// number counts the run's stages from 1, and summary is this one's result so far.
	number  int
	summary StageResult
	cached  llm.Cached
	// text is what the stage works on, and output what it has made so far.
	text, output string
	values       map[string]string
	// inputs are the values with their types, and scope all that templates can name.
	inputs, scope template.Scope
	held          string
}

func (t *turn) tell(kind EventKind, text string) {
	t.emit(Event{Kind: kind, Stage: t.number, Text: text})
}

// stream passes output on as it comes, holding back what might be the start of a key.
func (t *turn) stream(text string) {
	text = t.secrets.hide(t.held + text)
	cut := t.secrets.pending(text)
	t.held = text[cut:]
	if cut > 0 {
		t.tell(Streamed, text[:cut])
	}
}

// unlessDryRun drops the error of a template in a dry run, where results do not exist and placeholders stay as written.
func (t *turn) unlessDryRun(err error) error {
	if t.order.DryRun {
		return nil
	}
	return err
}

func (f *flow) run(ctx context.Context, r *Run, input string, values map[string]string) (string, error) {
	options := preview.Options{Input: input, Inputs: values, NoProtocol: r.order.NoProtocol, ToolBindings: f.bindings}
	text := input
	if f.plan.IsSentence() && text == "" {
		text = f.plan.Text
	}
	for i, st := range f.stages {
		if ctx.Err() != nil {
			return last(options.Outputs), context.Cause(ctx)
		}
		t, began := r.begin(st, f.depth), time.Now()
		t.text = text
		err := t.perform(ctx, f, i, options)
		if r.order.DryRun {
			t.output = fmt.Sprintf("{{stage.%d.output}}", t.number)
		} else if i > 0 && err == nil {
			for _, loss := range structure.Check(text, t.output) {
				t.tell(Warned, t.summary.Title()+" lost structure: "+loss.Message)
			}
		}
		t.end(ctx, st, began, err)
		if err != nil {
			return cmp.Or(t.output, last(options.Outputs)), fmt.Errorf("%s: %w", t.summary.Title(), err)
		}
		text, options.Outputs = t.output, append(options.Outputs, t.output)
	}
	return text, nil
}

func last(outputs []string) string {
	if len(outputs) == 0 {
		return ""
	}
	return outputs[len(outputs)-1]
}

func (r *Run) begin(st *stage, depth int) *turn {
	t := &turn{Run: r, summary: StageResult{Depth: depth, Outcome: Outcome{Status: Running}}}
	for _, m := range st.members {
		t.summary.Skills = append(t.summary.Skills, m.skill.Name)
	}
	if st.runtime != nil {
		t.summary.Runtime, t.summary.Model = st.runtime.names()
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.result.Stages = append(r.result.Stages, t.summary)
	t.number = len(r.result.Stages)
	r.emitLocked(Event{Kind: Started, Stage: t.number, Result: new(t.summary)})
	return t
}

func (t *turn) end(ctx context.Context, st *stage, began time.Time, err error) {
	usage := t.summary.Usage
	t.summary.Outcome = t.outcome(ctx, began, t.output, err)
	t.summary.Usage = usage
	if price, known := t.settings.Prices[t.summary.Model]; known && !t.order.DryRun {
		t.summary.Cost = new(costOf(usage, t.cached, price))
	}
	for _, m := range st.members {
		if err := t.recordSkill(m.skill); err != nil {
			t.tell(Warned, err.Error())
		}
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.result.Stages[t.number-1] = t.summary
	t.emitLocked(Event{Kind: Finished, Stage: t.number, Result: &t.summary})
}

func (t *turn) perform(ctx context.Context, f *flow, index int, options preview.Options) (err error) {
	st := f.stages[index]
	if err := t.bind(st, f.depth, options.Inputs); err != nil {
		return err
	}
	if f.depth > 0 {
		options.Inputs = t.values
		if slices.ContainsFunc(st.members, func(m *member) bool { return t.values[m.takesText(f.depth)] == t.text }) {
			options.Input = "" // it is sent as that input
		}
	}
	if st.runtime != nil {
		t.output, err = st.runtime.run(ctx, t, f, index, options)
		if t.held != "" {
			t.tell(Streamed, t.held)
		}
		if err != nil {
			return err
		}
	}
	for _, m := range st.members {
		t.member = m
		if err := t.doAll(ctx, t.steps, false); err != nil {
			return err
		}
		if !t.order.DryRun && (st.runtime != nil || len(t.steps) > 0) {
			if err := t.checkOutput(); err != nil {
				return err
			}
		}
		if err := t.doAll(ctx, t.actions, st.runtime != nil || len(t.steps) > 0); err != nil {
			return err
		}
	}
	return nil
}

// doAll runs tasks in order. Unless the stage already has an output, each result becomes it.
func (t *turn) doAll(ctx context.Context, tasks []task, hasOutput bool) error {
	for _, task := range tasks {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !t.order.DryRun {
			t.scope["output"] = encode.JSON(t.output)
		}
		if holds, err := t.holds(task.condition); err != nil {
			return err
		} else if !holds {
			t.tell(Acted, "skipped, since this does not hold: "+task.condition)
			continue
		}
		result, err := task.do(ctx, t)
		if result != "" && (task.leads || !hasOutput) {
			t.output = result
		}
		if err != nil {
			return err
		}
		if task.name != "" && !t.order.DryRun {
			t.scope[task.name] = template.Printed(result)
		}
	}
	return nil
}

func (t *turn) holds(condition string) (bool, error) {
	if condition == "" {
		return true, nil
	}
	if t.order.DryRun {
		t.tell(Acted, "only if "+condition+":")
		return true, nil
	}
	return t.scope.Holds(condition)
}
