package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"skillbench/internal/base/encode"
	"skillbench/internal/format/runspec"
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
	plan   *sip.Plan
	stages []*stage
	depth  int
	// bindings are the manifest's tools, from which preview makes a request's definitions.
	bindings *model.Value
}

type stage struct {
	flow *flow
	// number counts the flow's stages from 1.
	number  int
	members []*member
	// runtime is nil for a stage that has only steps and actions.
	runtime runtime
}

// member is an active skill. Its steps, tools and actions have its own sandbox, whoever it is composed with.
type member struct {
	skill          *model.Skill
	spec           *runspec.Spec
	doubts         []runspec.Doubt
	box            sandbox.Box
	steps, actions []task
	// addedHosts are those of the box that the skill calls without having declared them.
	addedHosts map[string]bool
}

// task is a prepared action or workflow step.
type task struct {
	// name, if set, is what later templates call the result.
	name, condition string
	do              func(ctx context.Context, t *turn) (string, error)
	// leads is set if the result becomes the stage's output even after a runtime has given one.
	leads bool
	parts []*flow
	// certain is set if every part always runs.
	certain bool
}

// turn is a stage while it runs.
type turn struct {
	run   *Run
	stage *stage
	// isDry is set if effects have no results, so that placeholders stay as they are written.
	isDry bool
	// number counts the run's stages from 1, and summary is this stage's result so far.
	number  int
	summary StageResult
	cached  llm.Cached
	// text is what the stage works on, and output what it has made so far.
	text, output string
	values       map[string]string
	// inputs are the values with their types, and scope all that templates can name.
	inputs, scope template.Scope
	// held is streamed text that might be the start of a key.
	held string
}

func (t *turn) emit(e Event) {
	e.Stage = t.number
	t.run.emit(e)
}

func (t *turn) tell(kind EventKind, text string) { t.emit(Event{Kind: kind, Text: text}) }

// stream passes output on as it comes, holding back what might be the start of a key.
func (t *turn) stream(text string) {
	text = t.run.keys.Hide(t.held + text)
	cut := t.run.keys.Pending(text)
	t.held = text[cut:]
	if cut > 0 {
		t.tell(Streamed, text[:cut])
	}
}

// unlessDry drops an error in a dry run, where it may come only from a value that does not exist.
func (t *turn) unlessDry(err error) error {
	if t.isDry {
		return nil
	}
	return err
}

// name lets later templates use a result, unless there are no results.
func (t *turn) name(name string, value []byte) {
	if !t.isDry {
		t.scope[name] = value
	}
}

// runFlow returns the output of a flow's last stage. With an error, it returns the latest output that there is.
func (r *Run) runFlow(ctx context.Context, f *flow, input string, values map[string]string) (string, error) {
	options := preview.Options{Input: input, Inputs: values, NoProtocol: r.order.NoProtocol, ToolBindings: f.bindings}
	text, latest := input, ""
	if f.plan.IsSentence() && text == "" {
		text = f.plan.Text
	}
	for _, st := range f.stages {
		if ctx.Err() != nil {
			return latest, context.Cause(ctx)
		}
		t := r.begin(st, text)
		began := time.Now()
		err := t.perform(ctx, options)
		if t.isDry {
			t.output = fmt.Sprintf("{{stage.%d.output}}", t.number)
		} else if st.number > 1 && err == nil {
			for _, loss := range structure.Check(text, t.output) {
				t.tell(Warned, t.summary.Title()+" lost structure: "+loss.Message)
			}
		}
		t.end(ctx, began, err)
		if err != nil {
			return cmp.Or(t.output, latest), fmt.Errorf("%s: %w", t.summary.Title(), err)
		}
		text, latest = t.output, t.output
		options.Outputs = append(options.Outputs, t.output)
	}
	return text, nil
}

func (r *Run) begin(st *stage, text string) *turn {
	t := &turn{run: r, stage: st, isDry: r.order.DryRun, text: text}
	t.summary = StageResult{Depth: st.flow.depth, Outcome: Outcome{Status: Running}}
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

func (t *turn) end(ctx context.Context, began time.Time, err error) {
	r, usage := t.run, t.summary.Usage
	t.summary.Outcome = r.outcome(ctx, began, t.output, err)
	t.summary.Usage = usage
	if price, known := r.settings.Prices[t.summary.Model]; known && !t.isDry {
		t.summary.Cost = new(costOf(usage, t.cached, price))
	}
	for _, m := range t.stage.members {
		if err := t.recordSkill(m); err != nil {
			t.tell(Warned, err.Error())
		}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.result.Stages[t.number-1] = t.summary
	r.emitLocked(Event{Kind: Finished, Stage: t.number, Result: &t.summary})
}

func (t *turn) perform(ctx context.Context, options preview.Options) (err error) {
	st := t.stage
	if err := t.bind(options.Inputs); err != nil {
		return err
	}
	for _, m := range st.members {
		if err := preview.GuardInput(m.skill, t.values, t.text); err != nil && (!t.isDry || t.number == 1) {
			return err
		}
	}
	if depth := st.flow.depth; depth > 0 {
		options.Inputs = t.values
		if slices.ContainsFunc(st.members, func(m *member) bool { return t.values[m.takesText(depth)] == t.text }) {
			options.Input = "" // The text is sent as that input.
		}
	}
	if st.runtime != nil {
		t.output, err = st.runtime.run(ctx, t, options)
		if t.held != "" {
			t.tell(Streamed, t.held)
		}
		if err != nil {
			return err
		}
	}
	for _, m := range st.members {
		if err := t.doAll(ctx, m.steps, false); err != nil {
			return err
		}
		hasOutput := st.runtime != nil || len(m.steps) > 0
		if hasOutput && !t.isDry {
			if err := t.checkOutput(m.spec); err != nil {
				return err
			}
		}
		if err := t.doAll(ctx, m.actions, hasOutput); err != nil {
			return err
		}
	}
	return nil
}

// doAll runs tasks in order. Unless the stage already has an output, each result becomes the output.
func (t *turn) doAll(ctx context.Context, tasks []task, hasOutput bool) error {
	for _, task := range tasks {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		t.name("output", encode.JSON(t.output))
		holds, err := t.holds(task.condition)
		if err != nil {
			return err
		}
		if !holds {
			t.tell(Acted, "skipped, because this condition is false: "+task.condition)
			continue
		}
		result, err := task.do(ctx, t)
		if result != "" && (task.leads || !hasOutput) {
			t.output = result
		}
		if err != nil {
			return err
		}
		if task.name != "" {
			t.name(task.name, template.Printed(result))
		}
	}
	return nil
}

func (t *turn) holds(condition string) (bool, error) {
	if condition == "" {
		return true, nil
	}
	if t.isDry {
		t.tell(Acted, "only if "+condition+":")
		return true, nil
	}
	return t.scope.Holds(condition)
}
