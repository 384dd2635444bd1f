package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Setting returns the value of a key that describes the skill, wherever its dialect keeps it, or nil.
func (s *Skill) Setting(key string) *Value {
	if field := s.setting(key); field != nil {
		return field.Value
	}
	return nil
}

// Option returns the first of keys that an action, trigger or runtime has: directly,
// under config, or under the name of its type.
func Option(item *Value, keys ...string) *Value {
	for _, key := range keys {
		if value := cmp.Or(item.Get(key), item.Get("config", key), item.Get(item.Get("type").String(), key)); !value.IsNull() {
			return value
		}
	}
	return nil
}

// Output is a key of the JSON reply that a skill declares.
type Output struct {
	Input
	// Properties are the keys that an object must have.
	Properties []string
}

// Outputs returns what the skill declares under capabilities.outputs or outputs. Each is required unless it says not.
func (s *Skill) Outputs() []Output {
	var outputs []Output
	for _, item := range cmp.Or(s.Setting("capabilities").Get("outputs"), s.Setting("outputs")).List() {
		in, _ := ReadInput(item) // a type that is not known is not checked
		if required, said := item.Get("required").Bool(); !said || required {
			in.Required = true
		}
		out := Output{in, item.Get("properties").Strings()}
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
	for _, item := range s.Setting("actions").List() {
		a := Action{Type: item.Get("type").String(), Condition: Option(item, "condition", "if", "when").String(), Fields: item}
		if a.Type == "compose" {
			a.Pattern, a.Skills = cmp.Or(Option(item, "pattern", "mode").String(), "sequential"), Option(item, "skills").Strings()
		}
		if a.Pattern == "conditional" {
			a.Skills = []string{Option(item, "ifTrue", "if_true", "then").String(), Option(item, "ifFalse", "if_false", "else").String()}
		}
		if item.IsMap() {
			actions = append(actions, a)
		}
	}
	return actions
}

// Step is one call of a tool in a claw workflow. Later steps know its result by Name.
type Step struct {
	Name, Tool, Condition string
	Input, Fields         *Value
}

// Workflow returns the steps of a claw skill.
func (s *Skill) Workflow() []Step {
	var steps []Step
	for _, item := range s.Setting("workflow").List() {
		if tool := item.Get("tool").String(); tool != "" || s.Dialect == Claw {
			steps = append(steps, Step{cmp.Or(Option(item, "step", "name", "id").String(), tool), tool, Option(item, "condition", "if", "when").String(), item.Get("input"), item})
		}
	}
	return steps
}

var freeName = regexp.MustCompile(`\{\{ *(?:inputs?\.)?([\pL_][\pL\d_-]*) *\}\}`)

// workflowInputs are the names that a workflow uses and no step gives, since claw declares none.
func (s *Skill) workflowInputs() []Input {
	var inputs []Input
	steps, known := s.Workflow(), []string{"input", "output"}
	for _, step := range steps {
		known = append(known, step.Name)
	}
	for _, step := range steps {
		written, _ := step.Input.MarshalJSON() // every value has a JSON form
		for _, match := range freeName.FindAllStringSubmatch(string(written)+step.Condition, -1) {
			if !slices.Contains(known, match[1]) {
				known, inputs = append(known, match[1]), append(inputs, Input{Name: match[1], Type: StringInput, Required: true})
			}
		}
	}
	return inputs
}

// ToolName returns the name that model APIs accept for a tool.
func ToolName(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
}
