package evaltab

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"skillbench/internal/run/evals"
	"skillbench/internal/run/llm"
	"skillbench/tui/internal/widget"
)

// fromSettings stands in the form for a runtime that is not chosen here.
const fromSettings = "from your settings"

// chooseModel asks how the cases are run.
func (t *Tab) chooseModel() {
	runtimes := []widget.Option{{Value: fromSettings, Help: "The runtime and the model of your settings, if they name " +
		"any. Press space to choose another runtime. No model is called until you start a run."}}
	for _, name := range llm.Names() {
		runtimes = append(runtimes, widget.Option{Value: name})
	}
	runs := fmt.Sprintf("How often each case is run. The default is %d times for a trigger, and %d for an output.",
		evals.DefaultTriggerRuns, evals.DefaultOutputRuns)
	fields := []widget.Field{
		{Label: "Runtime", Value: t.options.Model.Runtime, Options: runtimes, Help: "Space chooses another."},
		{Label: "Model", Value: t.options.Model.Model, Help: "Leave this empty to use the model in your settings."},
		{Label: "Judge", Value: t.options.JudgeModel, Help: "The model that grades outputs. By default it is the model that writes them."},
		numberField("Runs", t.options.Runs, evals.MostRuns, runs),
		numberField("Call limit", t.options.MaxCalls, 1_000_000,
			fmt.Sprintf("A run stops after so many calls, and the next one resumes. The default is %d.", evals.DefaultMaxCalls)),
	}
	widget.OpenForm(t.host, "Model", fields, func(values []string) error {
		options := &t.options
		options.Model.Runtime = strings.TrimPrefix(values[0], fromSettings)
		options.Model.Model, options.JudgeModel = strings.TrimSpace(values[1]), strings.TrimSpace(values[2])
		options.Runs, _ = numberOf(values[3])
		options.MaxCalls, _ = numberOf(values[4])
		t.run = modelRun{} // Its errors were those of another model.
		t.load()
		return nil
	})
}

func numberOf(text string) (int, error) { return strconv.Atoi(cmp.Or(strings.TrimSpace(text), "0")) }

func numberField(label string, value, most int, help string) widget.Field {
	field := widget.Field{Label: label, Help: help, Check: func(text string) error {
		if number, err := numberOf(text); strings.TrimSpace(text) != "" && (err != nil || number < 1 || number > most) {
			return errors.New("write a number from 1 to " + strconv.Itoa(most) + ", or nothing")
		}
		return nil
	}}
	if value > 0 {
		field.Value = strconv.Itoa(value)
	}
	return field
}
