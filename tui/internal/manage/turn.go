package manage

import (
	"errors"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/session"
	"skillbench/internal/write/switches"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// Turner is the part of a Manager that sets the switches of the agent in view.
type Turner struct {
	Manager
	Session *session.Session
	// HoldKeys makes keys wait, so that an undo cannot overtake its turn.
	HoldKeys func() (release func())
	// Turned is called once a turn has been written.
	Turned func()
}

var (
	turnScopes = []survey.Scope{"", survey.Project, survey.Home}
	scopeWords = map[survey.Scope]string{
		"":             "the project's settings for a skill of the project, and yours for any other",
		survey.Project: "the project's settings",
		survey.Home:    "your settings, for all projects",
	}
	errNoAgent = errors.New("a switch belongs to an agent; press " + action.NextAgent.Key(false) + " to choose one")
)

// Ask offers the three positions for the skills that have these files.
func (t Turner) Ask(what string, files []string, scope survey.Scope) {
	agent := t.Host.Viewed().Agent
	if agent == nil {
		t.Host.Fail(errNoAgent)
		return
	}
	turnTo := func(to survey.Position) func() {
		return func() { t.Turn(switches.Request{Turn: survey.Turn{To: to, Scope: scope}, Names: files}) }
	}
	next := turnScopes[(slices.Index(turnScopes, scope)+1)%len(turnScopes)]
	rows := content.Lines(themes.Text, "This writes "+scopeWords[scope]+".")
	if t.Host.Viewed().AsIfInstalled() {
		const caveat = "This view only assumes that the project's skills are installed. A skill has a switch once it is."
		rows = append(rows, content.Lines(themes.Warn, caveat)...)
	}
	widget.OpenDialog(t.Host, "Turn "+what+" in "+agent.Name, rows,
		widget.Choice{Key: "o", Label: "On: the model may choose it", Run: turnTo(survey.On)},
		widget.Choice{Key: "m", Label: "Manual-only: only you can invoke it", Run: turnTo(survey.ManualOnly)},
		widget.Choice{Key: "x", Label: "Off", Run: turnTo(survey.Off)},
		widget.Choice{Key: "s", Label: "Choose other settings", Run: func() { t.Ask(what, files, next) }})
}

// Turn writes the switches that the agent has, and offers the nearest thing for the others.
func (t Turner) Turn(request switches.Request) {
	view, snapshot := t.Host.Viewed(), t.Host.Snapshot()
	if view.Agent == nil {
		t.Host.Fail(errNoAgent)
		return
	}
	write := func() (*switches.Plan, error) {
		plan, err := app.PlanTurn(snapshot, view.Agent, view.Seen.Env, request)
		if err != nil {
			return nil, err
		}
		defer t.Session.SettingsChanged(plan.Files)
		return plan, plan.Apply()
	}
	type outcome struct {
		plan *switches.Plan
		err  error
	}
	release := t.HoldKeys()
	pane.Go(t.Host, func() outcome {
		plan, err := write()
		return outcome{plan: plan, err: err}
	}, func(done outcome) {
		defer release()
		if done.err != nil {
			t.Host.Fail(done.err)
			return
		}
		t.Turned()
		t.Host.Reload(func() { t.report(done.plan) })
	})
}

// report opens a dialog for all that the status line might cut off.
func (t Turner) report(plan *switches.Plan) {
	news := plan.Message
	if len(plan.Files) > 0 {
		news = Written(news)
	}
	t.Host.Say(news)
	lines := slices.Clone(plan.Notes)
	choices := []widget.Choice{{Key: "n", Label: "Close"}}
	for _, refusal := range plan.Refusals {
		lines = append(lines, refusal.String())
		if keys := "y23456789"; refusal.Nearest.To != "" && len(choices) <= len(keys) {
			choices = append(choices, t.nearest(refusal, keys[len(choices)-1:len(choices)]))
		}
	}
	if len(lines) > 0 {
		text := strings.Join(append(lines, plan.Message), "\n\n")
		widget.OpenDialog(t.Host, "About this turn", content.Lines(themes.Text, text), choices...)
	}
}

func (t Turner) nearest(refusal switches.Refusal, key string) widget.Choice {
	request := switches.Request{Turn: refusal.Nearest, Names: refusal.Names}
	label := "Turn " + request.To.Words() + " in " + scopeWords[request.Scope]
	if refusal.Plugin != "" {
		request.Names, request.ArePlugins = []string{refusal.Plugin}, true
		label = "Turn the whole plugin " + refusal.Plugin + " " + request.To.Words()
	}
	return widget.Choice{Key: key, Label: label, Run: func() { t.Turn(request) }}
}
