package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"skillbench/internal/sandbox"
	"skillbench/internal/structure"
	"skillbench/internal/template"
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

// takesText names the input that the incoming text fills if it has no value: the one required input of a workflow or of a composed skill.
func (m *member) takesText(depth int) string {
	required := slices.DeleteFunc(m.skill.Inputs(), func(in model.Input) bool { return !in.Required || in.Default != nil })
	if len(required) == 1 && required[0].Type == model.StringInput && (depth > 0 || len(m.steps) > 0) {
		return required[0].Name
	}
	return ""
}

// uses reports whether an action's template names an input, which then needs no declaration.
func (m *member) uses(name string) bool {
	written, _ := m.skill.Setting("actions").MarshalJSON() // every value has a JSON form
	return regexp.MustCompile(`(inputs?\.|\{\{ *)` + regexp.QuoteMeta(name) + `\b`).Match(written)
}

// turn is a stage while it runs.
type turn struct {
	*Run
	*member
	index  int
	result StageResult
	// text is what the stage works on, and output what it has made so far.
	text, output string
	values       map[string]string
	// inputs are the values with their types, and scope all that templates can name.
	inputs, scope template.Scope
	held          string
}

func (t *turn) tell(kind EventKind, text string) {
	t.emit(Event{Kind: kind, Stage: t.index, Text: text})
}

// stream passes output on as it comes, holding back what might be the start of a key.
func (t *turn) stream(text string) {
	text = t.secrets.hide(t.held + text)
	cut := t.secrets.pending(text)
	if t.held = text[cut:]; cut > 0 {
		t.tell(Streamed, text[:cut])
	}
}

// known drops the error of a template in a dry run, where results do not exist and placeholders stay as written.
func (t *turn) known(err error) error {
	if t.order.DryRun {
		return nil
	}
	return err
}

func (f *flow) run(ctx context.Context, r *Run, input string, values map[string]string) (string, error) {
	options := preview.Options{Input: input, Inputs: values, NoProtocol: r.order.NoProtocol, Bindings: f.bindings}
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
			t.output = fmt.Sprintf("{{stage.%d.output}}", t.index+1)
		} else if i > 0 && err == nil {
			for _, loss := range structure.Check(text, t.output) {
				t.tell(Warned, t.result.Title()+" lost structure: "+loss.Message)
			}
		}
		if t.end(ctx, st, began, err); err != nil {
			return cmp.Or(t.output, last(options.Outputs)), fmt.Errorf("%s: %w", t.result.Title(), err)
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
	t := &turn{Run: r, result: StageResult{Depth: depth, Outcome: Outcome{Status: Running}}}
	for _, m := range st.members {
		t.result.Skills = append(t.result.Skills, m.skill.Name)
	}
	if st.runtime != nil {
		t.result.Runtime, t.result.Model = st.runtime.names()
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	t.index, r.result.Stages = len(r.result.Stages), append(r.result.Stages, t.result)
	r.emitLocked(Event{Kind: Started, Stage: t.index, Result: new(t.result)})
	return t
}

func (t *turn) end(ctx context.Context, st *stage, began time.Time, err error) {
	usage := t.result.Usage
	t.result.Outcome = t.outcome(ctx, began, t.output, err)
	t.result.Usage = usage
	if price, known := t.settings.Prices[t.result.Model]; known && !t.order.DryRun {
		t.result.Cost = new((float64(usage.In)*price.Input + float64(usage.Out)*price.Output) / 1e6)
	}
	for _, m := range st.members {
		if err := t.recordSkill(m.skill); err != nil {
			t.tell(Warned, err.Error())
		}
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.Run.result.Stages[t.index] = t.result
	t.emitLocked(Event{Kind: Finished, Stage: t.index, Result: &t.result})
}

func (t *turn) perform(ctx context.Context, f *flow, index int, options preview.Options) (err error) {
	st := f.stages[index]
	if err := t.bind(st, f.depth, options.Inputs); err != nil {
		return err
	}
	if f.depth > 0 {
		if options.Inputs = t.values; slices.ContainsFunc(st.members, func(m *member) bool { return t.values[m.takesText(f.depth)] == t.text }) {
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
	for _, t.member = range st.members {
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

// bind gives each input its value and type.
func (t *turn) bind(st *stage, depth int, given map[string]string) error {
	t.values, t.inputs, t.scope = map[string]string{}, template.Scope{}, template.Scope{}
	maps.Copy(t.values, given)
	for name, value := range given {
		t.inputs[name] = template.JSON(value)
	}
	for _, m := range st.members {
		if name := m.takesText(depth); name != "" && t.values[name] == "" && t.text != "" {
			t.values[name] = t.text
		}
		values, problems := model.Bind(m.skill.Inputs(), t.values)
		if len(problems) > 0 && !t.order.DryRun {
			return InputsError(problems)
		}
		for _, in := range m.skill.Inputs() {
			value, bound := values[in.Name]
			if !bound {
				continue
			}
			if t.inputs[in.Name] = template.JSON(value); value == "" {
				continue
			}
			if t.values[in.Name] = value; slices.Contains(typedInputs, in.Type) {
				t.inputs[in.Name] = template.Guess(value)
			}
		}
	}
	maps.Copy(t.scope, t.order.Data)
	t.scope["text"] = template.JSON(t.text)
	maps.Copy(t.scope, t.inputs)
	t.scope["inputs"], t.scope["input"] = template.JSON(t.inputs), template.JSON(t.inputs)
	if own, declared := t.inputs["input"]; declared {
		t.scope["input"] = own
	} else if len(t.inputs) == 0 {
		t.scope["input"] = template.JSON(t.text)
	}
	return nil
}

var typedInputs = []model.InputType{model.NumberInput, model.IntegerInput, model.BooleanInput, model.ArrayInput, model.ObjectInput}

// payload is what code gets: the inputs, with the incoming text under "input".
func (t *turn) payload() json.RawMessage {
	payload := template.Scope{}
	if t.text != "" {
		payload["input"] = template.JSON(t.text)
	}
	maps.Copy(payload, t.inputs)
	return template.JSON(payload)
}

// doAll runs tasks in order. Unless the stage already has an output, each result becomes it.
func (t *turn) doAll(ctx context.Context, tasks []task, hasOutput bool) error {
	for _, task := range tasks {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !t.order.DryRun {
			t.scope["output"] = template.JSON(t.output)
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
