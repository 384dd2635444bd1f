package evaltab

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/internal/app/evaluate"
	"skillbench/internal/base/words"
	"skillbench/internal/run/evals"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// offer is a run that the user can start, with what it would cost.
type offer struct {
	key, label string
	request    evaluate.EvalRequest
	prepared   *evaluate.EvalRun
	report     evaluate.EvalReport
}

func (t *Tab) runHandler() pane.Handler {
	switch {
	case t.run.isUnderWay():
		return pane.Handler{Blocked: "a run is under way"}
	case t.group().requests == 0:
		return pane.Handler{Blocked: "there is no case to run; add one first"}
	}
	return pane.Do(t.priceRuns)
}

// offersNow returns the ways to run the selected skills, the whole run first.
func (t *Tab) offersNow() []offer {
	whole := t.request
	whole.Model, whole.JudgeModel = t.options.Model, t.options.JudgeModel // The board may be older than the choice.
	whole.Model.Wording = wordForScreen
	whole.Runs, whole.MaxCalls = t.options.Runs, t.options.MaxCalls
	if skill := t.group().skill; skill != nil {
		whole.Names = []string{skill.Name}
	}
	triggers, outputs, fresh := whole, whole, whole
	triggers.Only, outputs.Only, fresh.Fresh = evaluate.OnlyTriggers, evaluate.OnlyOutputs, true
	offers := []offer{
		{key: "y", label: "Everything that has no result yet", request: whole},
		{key: "t", label: "Only the triggers", request: triggers},
		{key: "o", label: "Only the outputs", request: outputs},
	}
	if c, isSelected := t.selected(); isSelected && t.split.Right && c.Fault == nil {
		single := whole
		single.Names, single.Case = []string{c.Skill.Name}, new(c.Place())
		offers = append(offers, offer{key: "c", label: "Only this case", request: single})
	}
	return append(offers, offer{key: "f", label: "Everything afresh", request: fresh})
}

// priceRuns counts the calls and the tokens of each way to run, and then asks. It calls nobody.
func (t *Tab) priceRuns() {
	offers, title := t.offersNow(), "Run the cases of "+t.group().name()+"?"
	snapshot, getenv := t.snapshot, t.host.Getenv
	// A dialog stands in for the question, so that a key which is meant for something else cannot answer it.
	waiting := widget.OpenDialog(t.host, title, content.Lines(themes.Muted, "Counting the calls…"))
	pane.Latest(t.host, &t.pricing, func() (err error) {
		for i := range offers {
			o := &offers[i]
			if o.prepared, err = evaluate.PrepareEval(snapshot, o.request, getenv); err != nil {
				return err
			}
			o.report = o.prepared.Report()
		}
		return nil
	}, func(err error) {
		if !t.host.IsOpen(waiting) {
			return
		}
		t.host.Close(waiting)
		switch {
		case err != nil:
			t.host.Fail(err)
		case offers[0].report.Model == "":
			t.host.Say("a run needs a model; choose one, and start the run again")
			t.chooseModel()
		default:
			t.ask(title, offers)
		}
	})
}

func (t *Tab) ask(title string, offers []offer) {
	whole := offers[0]
	choices := []widget.Choice{{Key: "n", Label: "Not now"}}
	for i, o := range offers {
		isWhole := i > 0 && o.request.Case == nil && o.report.Estimate == whole.report.Estimate
		if o.report.Estimate.Calls > 0 && !isWhole {
			label := fmt.Sprintf("%-21s%s", o.label, costOf(o.report.Estimate))
			choices = append(choices, widget.Choice{Key: o.key, Label: label, Run: func() { t.start(o.prepared) }})
		}
	}
	widget.OpenDialog(t.host, title, t.offerRows(whole), choices...)
}

func costOf(estimate evals.Estimate) string {
	calls := words.Count(estimate.Calls, "call")
	if estimate.MostCalls > estimate.Calls {
		calls = words.Number(estimate.Calls) + "–" + words.Count(estimate.MostCalls, "call")
	}
	return calls + ", ~" + words.Count(estimate.Tokens, "token")
}

func (t *Tab) offerRows(whole offer) []widget.Row {
	report := whole.report
	rows := []widget.Row{labelled("model", draw.In(themes.Cyan, report.Model))}
	hasOutputs := slices.ContainsFunc(report.Skills, func(skill evals.SkillResult) bool { return len(skill.Evals) > 0 })
	if hasOutputs {
		rows = append(rows, labelled("judge", draw.In(themes.Cyan, report.Judge)))
	}
	if report.Against != "" {
		rows = append(rows, labelled("also on", draw.Text(report.Against)))
	}
	if report.Kept > 0 {
		rows = append(rows, labelled("kept", draw.Text(words.Count(report.Kept, "step")+", not paid for again")))
	}
	if limit := cmp.Or(whole.request.MaxCalls, evals.DefaultMaxCalls); report.Estimate.MostCalls > limit {
		rows = append(rows, labelled("limit", draw.In(themes.Warn, "a run stops after "+words.Count(limit, "call"))))
	}
	const note = "A model may take several turns, so calls are a range. " +
		"Tokens are those sent in each first turn, estimated from bytes."
	return append(rows, widget.Row{}, content.Say(draw.Muted(note)))
}
