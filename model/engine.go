package model

import (
	"cmp"
	"slices"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/work"
)

// Output is a key of the JSON reply that a skill declares.
type Output struct {
	Input
	// Properties are the keys that an object must have.
	Properties []string
}

// Outputs returns what the skill declares under capabilities.outputs or outputs. Each is required unless it says not.
func (s *Skill) Outputs() []Output {
	var outputs []Output
	for _, item := range cmp.Or(s.Lookup("capabilities").Get("outputs"), s.Lookup("outputs")).List() {
		in, _ := ReadInput(item) // a type that is not known is not checked
		if required, said := item.Get("required").Bool(); !said || required {
			in.Required = true
		}
		out := Output{Input: in, Properties: item.Get("properties").Strings()}
		for _, field := range item.Get("properties").Pairs() {
			out.Properties = append(out.Properties, field.Key)
		}
		if in.Name != "" {
			outputs = append(outputs, out)
		}
	}
	return outputs
}

// Action is something that a skill does once it has its output.
type Action struct {
	Type string
	// Condition, if set, must hold. For a conditional composition it picks the branch.
	Condition string
	// Pattern is that of a compose action, and Skills are its parts: for a
	// conditional one the two branches, of which either may be "".
	Pattern string
	Skills  []string
	Fields  *Value
}

// Actions returns the skill's actions, in order.
func (s *Skill) Actions() []Action {
	var actions []Action
	for _, item := range s.Lookup("actions").List() {
		if !item.IsMap() {
			continue
		}
		action := Action{Type: item.Get("type").String(), Condition: conditionOf(item), Fields: item}
		if action.Type == "compose" {
			action.Pattern = cmp.Or(frontmatter.Option(item, "pattern", "mode").String(), "sequential")
			action.Skills = frontmatter.Option(item, "skills").Strings()
		}
		if action.Pattern == "conditional" {
			action.Skills = []string{
				frontmatter.Option(item, "ifTrue", "if_true", "then").String(),
				frontmatter.Option(item, "ifFalse", "if_false", "else").String(),
			}
		}
		actions = append(actions, action)
	}
	return actions
}

func conditionOf(item *Value) string {
	return frontmatter.Option(item, "condition", "if", "when").String()
}

// Step is one call of a tool in a claw workflow. Later steps know its result by Name.
type Step struct {
	Name, Tool, Condition string
	Input, Fields         *Value
}

// Workflow returns the steps of a claw skill.
func (s *Skill) Workflow() []Step {
	var steps []Step
	for _, item := range s.Lookup("workflow").List() {
		if tool := item.Get("tool").String(); tool != "" || s.Dialect == Claw {
			steps = append(steps, Step{
				Name:      cmp.Or(frontmatter.Option(item, "step", "name", "id").String(), tool),
				Tool:      tool,
				Condition: conditionOf(item),
				Input:     item.Get("input"),
				Fields:    item,
			})
		}
	}
	return steps
}

var freeName = work.LazyRegexp(`\{\{ *(?:inputs?\.)?([\pL_][\pL\d_-]*) *\}\}`)

// workflowInputs are the names that a workflow uses and no step gives, since claw declares none.
func (s *Skill) workflowInputs() []Input {
	var inputs []Input
	steps, known := s.Workflow(), []string{"input", "output"}
	for _, step := range steps {
		known = append(known, step.Name)
	}
	for _, step := range steps {
		written, _ := step.Input.MarshalJSON() // every value has a JSON form
		for _, match := range freeName().FindAllStringSubmatch(string(written)+step.Condition, -1) {
			if !slices.Contains(known, match[1]) {
				known = append(known, match[1])
				inputs = append(inputs, Input{Name: match[1], Type: StringInput, Required: true})
			}
		}
	}
	return inputs
}
