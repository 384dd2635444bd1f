package export

import (
	"fmt"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// syntax is how a target's instructions write an input. The zero value keeps {{name}}, as plain text.
type syntax struct {
	// variables holds the target's own variable for each input that has one.
	variables map[string]string
	// angled writes an input as <name>, for a target that evaluates braces.
	angled bool
	// defuse, if set, rewrites what the target would evaluate.
	defuse func(string) string
}

var placeholder = work.LazyRegexp(`\{\{[^{}]+\}\}`)

// placeInputs turns each {{name}} of a declared input into the target's variable, or reports that it has none.
func (e *exporter) placeInputs(body string) string {
	declared := map[string]bool{}
	for _, input := range e.IR.Inputs() {
		declared[input.Name] = true
	}
	return placeholder().ReplaceAllStringFunc(body, func(written string) string {
		name, isInput := inputNamed(written, declared)
		if !isInput {
			return written
		}
		if variable, has := e.syntax.variables[name]; has {
			return variable
		}
		standIn := "{{" + name + "}}"
		if e.syntax.angled {
			standIn = "<" + name + ">"
		}
		standIn = e.asText(standIn, "the input "+name)
		e.lose("the filling in of {{%s}}: the target has no variable for this input, so the model reads %s",
			name, standIn)
		return standIn
	})
}

// inputNamed reads {{name}}, and the {{inputs.name}} of skills that run.
func inputNamed(written string, declared map[string]bool) (string, bool) {
	inner := strings.TrimSpace(strings.Trim(written, "{}"))
	for _, prefix := range []string{"", "inputs.", "input."} {
		if name, found := strings.CutPrefix(inner, prefix); found && declared[name] {
			return name, true
		}
	}
	return "", false
}

func (e *exporter) inputsSection() string {
	inputs := e.IR.Inputs()
	if len(inputs) == 0 {
		return ""
	}
	e.lose("the checking of input values; the inputs are only described in the instructions")
	marks := "double braces"
	if e.syntax.angled {
		marks = "angle brackets"
	}
	var section strings.Builder
	section.WriteString("\n\n## Inputs\n\nAsk for any that is required and missing. ")
	section.WriteString("Where one's name stands in " + marks + ", use its value.\n")
	for _, input := range inputs {
		section.WriteString("\n- " + e.asText(DescribeInput(input), "the input "+input.Name))
	}
	return section.String()
}

// DescribeInput tells a model of a declared input, in one line.
func DescribeInput(input model.Input) string {
	traits := []string{string(input.Type), "optional"}
	if input.Required {
		traits[1] = "required"
	}
	if len(input.Validation.Enum) > 0 {
		traits = append(traits, words.Or(input.Validation.Enum))
	}
	if input.Default != nil {
		traits = append(traits, "by default "+input.DefaultText())
	}
	return labelled(fmt.Sprintf("%s (%s)", input.Name, strings.Join(traits, "; ")), input.Description)
}

// labelled writes a label, and after it a description if there is one.
func labelled(label, description string) string {
	if description == "" {
		return label
	}
	return label + ": " + description
}
