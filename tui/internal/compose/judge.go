package compose

import (
	"context"
	"os"
	"strconv"
	"sync"

	"skillbench/internal/app/composing"
	"skillbench/internal/run/judge"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// judging is a request to a model that is under way. The zero value is none.
type judging struct {
	model  string
	cancel context.CancelFunc
	// busy is held while the request runs.
	busy *sync.Mutex
}

func (j judging) isRunning() bool { return j.cancel != nil }

// Stop cancels a request and waits for its end, so that no agent outlives the workbench.
func (t *Tab) Stop() {
	if t.judging.isRunning() {
		t.judging.cancel()
		t.judging.busy.Lock()
		defer t.judging.busy.Unlock()
	}
}

// verdictRows says how far the model has come, or what it has found.
func (t *Tab) verdictRows() []widget.Row {
	key := draw.Title(action.Judge.Key(t.Typing()))
	switch verdict := t.good.Judge; {
	case t.judging.isRunning():
		return []widget.Row{content.Say(draw.Text("Asking "+t.judging.model+"… "), key, draw.Muted(" cancels."))}
	case verdict == nil:
		return nil
	case verdict.Stale:
		return []widget.Row{content.Say(draw.In(themes.Warn, verdict.String()+" "), key, draw.Muted(" asks again."))}
	default:
		return []widget.Row{content.Say(draw.Muted(verdict.String()))}
	}
}

func (t *Tab) judgeHandler() pane.Handler {
	if t.judging.isRunning() {
		return pane.Do(t.judging.cancel)
	}
	return pane.When(t.good != nil && t.failure == nil && composing.HasRivals(t.good.Plan), t.offerJudging)
}

// offerJudging shows what a request would cost, and sends it only if the user agrees.
func (t *Tab) offerJudging() {
	plan, getenv := t.good.Plan, t.host.Getenv
	prepare := func() ([]*composing.Judging, error) {
		return composing.PrepareJudging(plan, composing.JudgeRequest{Environ: os.Environ()}, getenv)
	}
	pane.Try(t.host, prepare, func(candidates []*composing.Judging) {
		if kept := candidates[0].Kept; kept != nil {
			t.host.Say(kept.String())
			return
		}
		rows := []widget.Row{
			content.Say(draw.Text("The model reads the file of each skill, and looks for instructions that conflict.")),
		}
		choices := []widget.Choice{{Key: "n", Label: "Send nothing"}}
		for i, request := range candidates {
			rows = append(rows, widget.Row{}, content.Say(draw.Text(request.Estimate.String())))
			choice := widget.Choice{Key: "y", Label: "Send the skills", Run: func() { t.sendToJudge(request) }}
			if request.IsOffer() {
				choice.Label = "Ask " + request.Name()
			}
			if len(candidates) > 1 {
				choice.Key = strconv.Itoa(i + 1)
			}
			choices = append(choices, choice)
		}
		widget.OpenDialog(t.host, "Ask a model", rows, choices...)
	})
}

func (t *Tab) sendToJudge(request *composing.Judging) {
	type result struct {
		verdict *judge.Verdict
		err     error
	}
	ctx, cancel := context.WithCancel(context.Background())
	busy := &sync.Mutex{}
	t.judging = judging{model: request.Name(), cancel: cancel, busy: busy}
	t.layout()
	send := func() (r result) {
		busy.Lock()
		defer busy.Unlock()
		r.verdict, r.err = request.Ask(ctx)
		return r
	}
	pane.Go(t.host, send, func(r result) {
		switch {
		case r.err == nil:
			t.host.Say(r.verdict.String())
		case ctx.Err() != nil:
			t.host.Say("the request was cancelled")
		default:
			t.host.Fail(r.err)
		}
		cancel()
		t.judging = judging{}
		t.refresh() // The plan reads the answer from where it was kept.
	})
}
