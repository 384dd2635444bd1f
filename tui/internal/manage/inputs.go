package manage

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/model"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// InputsHost is what the form for inputs needs of the root model.
type InputsHost interface {
	pane.Host
	Inputs() map[string]string
	SetInputs(values map[string]string)
}

// AskInputs opens a form whose values reach the preview as they are typed.
func AskInputs(host InputsHost, inputs []model.Input) {
	var fields []widget.Field
	for _, input := range inputs {
		fields = append(fields, widget.Field{Label: input.Name, Value: host.Inputs()[input.Name], Help: helpFor(input)})
	}
	apply := func(values []string) error {
		given := map[string]string{}
		maps.Copy(given, host.Inputs())
		for i, input := range inputs {
			given[input.Name] = values[i]
			if values[i] == "" {
				delete(given, input.Name)
			}
		}
		host.SetInputs(given)
		return checkInputs(inputs, given)
	}
	form := widget.OpenForm(host, "Inputs", fields, apply)
	form.Changed = func(values []string) { _ = apply(values) } // Submitting shows the errors.
}

func helpFor(input model.Input) string {
	need := "optional"
	if input.Required {
		need = "required"
	}
	kind := cmp.Or(words.Or(input.Validation.Enum), string(input.Type))
	help := fmt.Sprintf("%s, %s. %s", kind, need, input.Description)
	if input.Default != nil {
		help += " By default: " + input.DefaultText()
	}
	return help
}

func checkInputs(inputs []model.Input, given map[string]string) error {
	_, problems := model.Bind(inputs, given)
	if len(problems) == 0 {
		return nil
	}
	var texts []string
	for _, problem := range problems {
		texts = append(texts, problem.Name+" "+problem.Message)
	}
	return errors.New(strings.Join(texts, "; "))
}
