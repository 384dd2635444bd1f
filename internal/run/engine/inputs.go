package engine

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"skillbench/internal/base/encode"
	"skillbench/internal/format/runspec"
	"skillbench/internal/format/template"
	"skillbench/model"
)

// takesText names the input that the incoming text fills if it has no value: the one required input of a workflow or of a composed skill.
func (m *member) takesText(depth int) string {
	required := slices.DeleteFunc(m.skill.Inputs(), func(in model.Input) bool { return !in.NeedsValue() })
	if len(required) == 1 && required[0].Type == model.StringInput && (depth > 0 || len(m.steps) > 0) {
		return required[0].Name
	}
	return ""
}

// uses reports whether an action's template names an input, which then needs no declaration.
func (m *member) uses(name string) bool {
	written, _ := m.skill.Lookup("actions").MarshalJSON() // every value has a JSON form
	return regexp.MustCompile(`(inputs?\.|\{\{ *)` + regexp.QuoteMeta(name) + `\b`).Match(written)
}

// bind gives each input its value and type.
func (t *turn) bind(st *stage, depth int, given map[string]string) error {
	t.values, t.inputs, t.scope = map[string]string{}, template.Scope{}, template.Scope{}
	maps.Copy(t.values, given)
	for name, value := range given {
		t.inputs[name] = encode.JSON(value)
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
	maps.Copy(t.scope, t.order.Data)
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

var typedInputs = []model.InputType{model.NumberInput, model.IntegerInput, model.BooleanInput, model.ArrayInput, model.ObjectInput}

// payload is what code gets: the inputs, with the incoming text under "input".
func (t *turn) payload() json.RawMessage {
	payload := template.Scope{}
	if t.text != "" {
		payload["input"] = encode.JSON(t.text)
	}
	maps.Copy(payload, t.inputs)
	return encode.JSON(payload)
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
	c := inputCheck{given: p.order.Inputs}
	c.flow(p.top, true, p.order.Input != "")
	for _, name := range slices.Sorted(maps.Keys(c.given)) {
		if !slices.Contains(c.declared, name) && !slices.ContainsFunc(p.members, func(m *member) bool { return m.uses(name) }) {
			c.problems = append(c.problems, runspec.Undeclared(name, c.declared))
		}
	}
	if c.problems == nil {
		return nil
	}
	return c.problems
}

// flow checks one that is certain to run or not, and whose first stage gets a text or not.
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
	inputs := m.skill.Inputs()
	_, found := model.Bind(inputs, c.given)
	for _, problem := range found {
		if excused := problem.Missing && mayBeMissing(problem.Name); !excused && !slices.Contains(c.problems, problem) {
			c.problems = append(c.problems, problem)
		}
	}
	for _, in := range inputs {
		c.declared, c.coming = append(c.declared, in.Name), append(c.coming, in.Name)
	}
	for _, out := range m.skill.Outputs() {
		c.coming = append(append(c.coming, out.Name), out.Properties...)
	}
}
