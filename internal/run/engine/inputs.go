package engine

import (
	"maps"
	"slices"
	"strings"

	"skillbench/internal/base/encode"
	"skillbench/internal/format/runspec"
	"skillbench/internal/format/template"
	"skillbench/model"
)

// takesText names the input that the incoming text fills if it has no value.
// That is the one required input of a workflow or of a composed skill.
func (m *member) takesText(depth int) string {
	required := slices.DeleteFunc(slices.Clone(m.spec.Inputs), func(in model.Input) bool { return !in.NeedsValue() })
	if len(required) == 1 && required[0].Type == model.StringInput && (depth > 0 || len(m.steps) > 0) {
		return required[0].Name
	}
	return ""
}

// bind gives each input its value and type.
func (t *turn) bind(given map[string]string) error {
	t.values, t.inputs, t.scope = map[string]string{}, template.Scope{}, template.Scope{}
	maps.Copy(t.values, given)
	for name, value := range given {
		t.inputs[name] = encode.JSON(value)
	}
	for _, m := range t.stage.members {
		if name := m.takesText(t.stage.flow.depth); name != "" && t.values[name] == "" && t.text != "" {
			t.values[name] = t.text
		}
		values, problems := model.Bind(m.spec.Inputs, t.values)
		if len(problems) > 0 && !t.isDry {
			return InputsError(problems)
		}
		for _, in := range m.spec.Inputs {
			value, bound := values[in.Name]
			if !bound {
				continue
			}
			t.inputs[in.Name] = encode.JSON(value)
			if value == "" {
				continue
			}
			t.values[in.Name] = value
			if slices.Contains(typedInputs, in.Type) {
				t.inputs[in.Name] = template.Guess(value)
			}
		}
	}
	maps.Copy(t.scope, t.run.order.Data)
	t.scope["text"] = encode.JSON(t.text)
	maps.Copy(t.scope, t.inputs)
	t.scope["inputs"], t.scope["input"] = encode.JSON(t.inputs), encode.JSON(t.inputs)
	if own, declared := t.inputs["input"]; declared {
		t.scope["input"] = own
	} else if len(t.inputs) == 0 {
		t.scope["input"] = encode.JSON(t.text)
	}
	return nil
}

var typedInputs = []model.InputType{
	model.NumberInput, model.IntegerInput, model.BooleanInput, model.ArrayInput, model.ObjectInput,
}

// payload is what code gets: the inputs, with the incoming text under "input".
func (t *turn) payload() template.Scope {
	payload := template.Scope{}
	if t.text != "" {
		payload["input"] = encode.JSON(t.text)
	}
	maps.Copy(payload, t.inputs)
	return payload
}

// InputsError lists every input that has no valid value.
type InputsError []model.InputError

func (e InputsError) Error() string {
	lines := make([]string, len(e))
	for i, problem := range e {
		lines[i] = problem.Error()
	}
	return strings.Join(lines, "\n")
}

// inputCheck walks a run's flows in the order in which they would run.
type inputCheck struct {
	given    map[string]string
	declared []string
	// coming are the names that earlier skills may pass on to composed ones.
	coming   []string
	problems InputsError
}

// checkInputs lets an input be missing only where the run itself may yet give it, or never ask for it.
func (p *preparation) checkInputs() error {
	c := inputCheck{given: p.run.order.Inputs}
	c.flow(p.run.top, true, p.run.order.Input != "")
	for _, name := range slices.Sorted(maps.Keys(c.given)) {
		usesIt := func(m *member) bool { return m.spec.Uses(name) }
		if !slices.Contains(c.declared, name) && !slices.ContainsFunc(p.members, usesIt) {
			c.problems = append(c.problems, runspec.Undeclared(name, c.declared))
		}
	}
	if c.problems == nil {
		return nil
	}
	return c.problems
}

// flow checks a flow that is certain to run or not, and whose first stage gets a text or not.
func (c *inputCheck) flow(f *flow, certain, hasText bool) {
	for i, st := range f.stages {
		for _, m := range st.members {
			c.member(m, func(name string) bool {
				mayArriveLater := f.depth > 0 && (!certain || slices.Contains(c.coming, name))
				filledByText := m.takesText(f.depth) == name && (hasText || i > 0)
				return mayArriveLater || filledByText
			})
			for _, task := range slices.Concat(m.steps, m.actions) {
				for _, part := range task.parts {
					if part != nil {
						c.flow(part, certain && task.certain, true)
					}
				}
			}
		}
	}
}

func (c *inputCheck) member(m *member, mayBeMissing func(name string) bool) {
	inputs := m.spec.Inputs
	_, found := model.Bind(inputs, c.given)
	for _, problem := range found {
		excused := problem.Missing && mayBeMissing(problem.Name)
		if !excused && !slices.Contains(c.problems, problem) {
			c.problems = append(c.problems, problem)
		}
	}
	for _, in := range inputs {
		c.declared = append(c.declared, in.Name)
		c.coming = append(c.coming, in.Name)
	}
	for _, out := range m.spec.Outputs {
		c.coming = append(append(c.coming, out.Name), out.Properties...)
	}
}
