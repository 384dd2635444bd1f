package agentgrid

import (
	"context"
	"sync"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/diff"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// verifier compares one agent at a time with the real program.
type verifier struct {
	// running is the agent that is being verified, or nil.
	running *survey.Profile
	cancel  context.CancelFunc
	// busy is held while the agent runs.
	busy sync.Mutex
	// results are those since the screen was opened, and last also has earlier ones. Both go by the agent's ID.
	results map[string]inspect.Verification
	last    map[string]inspect.Verified
}

// verify starts the selected agent on the view that is shown, and opens the page of its result.
func (t *Tab) verify() {
	v, view, saved := &t.verifier, t.survey.Views[t.column], t.host.Agents().Saved
	ctx, cancel := context.WithCancel(context.Background())
	v.running, v.cancel = view.Profile, cancel
	t.open(verificationPage)
	pane.Go(t.host, func() inspect.Verification {
		v.busy.Lock()
		defer v.busy.Unlock()
		return inspect.VerifyView(ctx, saved, view, 0)
	}, func(result inspect.Verification) {
		cancel()
		v.running = nil
		v.results[result.Agent] = result
		if !t.detail.open {
			t.host.Say(result.Summary)
		}
		t.Sync(t.room)
	})
}

// Stop ends a verification, and waits until its processes and folders are gone.
func (t *Tab) Stop() {
	if t.verifier.cancel != nil {
		t.verifier.cancel()
	}
	t.verifier.busy.Lock()
	defer t.verifier.busy.Unlock()
}

// foot names an agent with the version that was measured, and the one that was last verified.
func (v *verifier) foot(agent *survey.Profile) draw.Line {
	line := draw.Line{draw.Muted(agent.Name + " " + agent.Version + " · ")}
	switch last, isKnown := v.last[agent.ID]; {
	case v.running == agent:
		return append(line, draw.Text("verifying…"))
	case !isKnown:
		return append(line, draw.Muted("not verified here"))
	case last.Matches:
		return append(line, draw.In(themes.Good, inspect.VerifiedInWords(last)))
	default:
		return append(line, draw.In(themes.Bad, inspect.VerifiedInWords(last)))
	}
}

func (v *verifier) page(agent *survey.Profile) page {
	p := page{title: "against the real program"}
	result, isKnown := v.results[agent.ID]
	switch {
	case v.running == agent:
		const doing = " runs on a copy of its skills, against a recorder on this machine. No model is called."
		p.rows = []widget.Row{content.Say(draw.Text(agent.Name + doing))}
	case !isKnown:
		p.rows = []widget.Row{content.Say(v.foot(agent)...)}
	default:
		p.rows, p.exact = resultRows(result), result.Diff
	}
	return p
}

func resultRows(result inspect.Verification) []widget.Row {
	role := themes.Bad
	if result.Outcome == inspect.VerifyMatches {
		role = themes.Good
	}
	rows := []widget.Row{content.Labelled(draw.In(role, string(result.Outcome)), 10, draw.Text(result.Summary))}
	for _, note := range result.Notes {
		rows = append(rows, content.Labelled(draw.Muted("note"), 10, draw.Text(note)))
	}
	if result.Diff == "" {
		return rows
	}
	return append(rows, content.Section(draw.Muted("diff for a bug report"), content.Diff(diff.Split(result.Diff)))...)
}
