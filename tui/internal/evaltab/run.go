package evaltab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/app/evaluate"
	"skillbench/internal/base/words"
	"skillbench/internal/run/evals"
	"skillbench/internal/run/llm"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// modelRun is the run that is under way, or else the last one.
type modelRun struct {
	// cancel is set while the run is under way.
	cancel   context.CancelFunc
	progress evals.Progress
	results  results
	// isAhead is set while the run has results that the tab has not read from the store yet.
	isAhead bool
}

func (r *modelRun) isUnderWay() bool { return r.cancel != nil }

// news is the state of a run after some of its steps, or at its end.
type news struct {
	progress evals.Progress
	results  results
	hasEnded bool
	err      error
}

// Stop cancels the run, if one is under way. What it has found so far is kept.
func (t *Tab) Stop() {
	if t.run.isUnderWay() {
		t.run.cancel()
	}
}

func (t *Tab) start(prepared *evaluate.EvalRun) {
	if t.run.isUnderWay() {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	t.run = modelRun{cancel: cancel, progress: prepared.Progress(), isAhead: true}
	stepped, ended := make(chan struct{}, 1), make(chan error, 1)
	tell := func(evals.Progress) {
		select {
		case stepped <- struct{}{}:
		default: // The screen has yet to show the step before.
		}
	}
	await := func() (n news) {
		select {
		case <-stepped:
		case n.err = <-ended:
			n.hasEnded = true
		}
		n.progress, n.results = prepared.Progress(), resultsOf(prepared.Report())
		return n
	}
	t.host.Start(func() tea.Msg {
		go func() {
			_, err := prepared.Execute(ctx, tell)
			ended <- err
		}()
		return pane.Done(func() { t.listen(await) })
	})
}

func (t *Tab) listen(await func() news) {
	pane.Go(t.host, await, func(n news) {
		t.run.progress, t.run.results = n.progress, n.results
		if n.hasEnded {
			t.finish(n)
		} else {
			t.listen(await)
		}
		t.show()
	})
}

func (t *Tab) finish(n news) {
	t.run.cancel()
	t.run.cancel = nil
	t.recall()
	report := n.results.report
	summary := words.Count(report.Calls, "call") + " made: " + report.Summary.String()
	switch {
	case n.err != nil:
		t.host.Fail(n.err)
	case report.Stopped != "":
		t.host.Fail(fmt.Errorf("%s; %s; the next run goes on from there", report.Stopped, summary))
	case n.progress.Errors > 0:
		t.host.Fail(errors.New(summary))
	default:
		unkept := slices.DeleteFunc(report.Notes, func(note string) bool { return slices.Contains(t.boardNotes(), note) })
		t.host.Say(strings.Join(append([]string{summary}, unkept...), "; "))
	}
}

// boardNotes are the notes on the catalog, which are no news after a run.
func (t *Tab) boardNotes() []string {
	if t.board == nil {
		return nil
	}
	return t.board.Report.Notes
}

func (r *modelRun) progressLine(width int) draw.Line {
	now := r.progress
	line := append(draw.Line{draw.Space(1)}, bar(themes.Accent, float64(now.Done)/float64(max(1, now.Steps)), width/4)...)
	line = append(line, draw.Text(fmt.Sprintf(" %d of %d steps", now.Done, now.Steps)),
		draw.Muted(" · "+words.Count(now.Calls, "call")))
	if now.Errors > 0 {
		line = append(line, draw.Muted(" · "), draw.In(themes.Bad, words.Count(now.Errors, "error")))
	}
	return append(line, draw.Muted(" · "), draw.In(themes.Accent, action.CancelEvals.Key(false)), draw.Muted(" cancels"))
}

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
