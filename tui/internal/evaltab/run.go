package evaltab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/run/evals"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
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

func (t *Tab) start(prepared *app.EvalRun) {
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
