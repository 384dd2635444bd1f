// Package runs is the Run tab: it runs the composition of the Compose tab, or else the selected skill, and
// shows each stage as it streams.
package runs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/app/composing"
	"skillbench/internal/app/session"
	"skillbench/internal/run/engine"
	"skillbench/model"
	"skillbench/sip"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// stage is what has been heard of one stage of a run.
type stage struct {
	engine.StageResult
	began  time.Time
	text   *strings.Builder
	events []engine.Event
}

// Host is what the Run tab needs of the root model.
type Host interface {
	pane.Host
	Copy(what, text string)
	Session() *session.Session
	// Likeliest returns the skill to run if there is no composition, or nil.
	Likeliest() *model.Skill
}

// Tab is the Run tab.
type Tab struct {
	host   Host
	getenv func(string) string
	// composed gives what is in the Compose tab now.
	composed       func() engine.Order
	runtime, model string

	room  draw.Size
	split widget.Split
	list  widget.List
	pager widget.Pager
	views widget.Tabs
	page  page

	// cancel is set while a run is under way, and ended is closed once it is over.
	cancel  context.CancelFunc
	ended   chan struct{}
	dryRun  bool
	stages  []stage
	result  *engine.Result
	refusal error
	// notes came before the first stage.
	notes  []engine.Event
	outbox []engine.Entry

	reading pane.Job
}

const (
	outputView = iota
	requestView
	outboxView
)

// New returns the tab.
func New(host Host, getenv func(string) string, composed func() engine.Order) *Tab {
	views := widget.Tabs{Names: []string{"Output", "Request", "Outbox"}}
	return &Tab{host: host, getenv: getenv, composed: composed, views: views}
}

// order returns what a key would run now. It also returns the selected skill, if that stands in for a composition.
func (t *Tab) order() (order engine.Order, offered *model.Skill) {
	order = t.composed()
	if strings.Trim(order.Text, " /") != "" {
		return order, nil
	}
	offered = t.host.Likeliest()
	order.Text = ""
	if offered != nil {
		order.Text = sip.Call{Name: offered.Name}.String()
	}
	return order, offered
}

// Sync implements pane.Pane.
func (t *Tab) Sync(room draw.Size) {
	t.room = room
	t.show()
	t.readOutbox()
}

func (t *Tab) readOutbox() {
	getenv := t.getenv
	read := func() []engine.Entry { return engine.Outbox(getenv) }
	pane.Latest(t.host, &t.reading, read, func(entries []engine.Entry) {
		t.outbox = entries
		t.show()
	})
}

// Stop cancels a run, and waits until its processes have ended.
func (t *Tab) Stop() {
	if t.cancel != nil {
		t.cancel()
	}
	if t.ended != nil {
		<-t.ended
	}
}

// news is an event, or the end of a run.
type news struct {
	event  engine.Event
	at     time.Time
	result *engine.Result
	err    error
}

// wordForScreen is the engine.Order.Wording of the tab, which asks for consent where a command would refuse.
func wordForScreen(err error) string {
	if refusal, ok := errors.AsType[*engine.TrustError](err); ok && refusal.DryRun {
		return "a real run would ask for your consent: " + refusal.Cause()
	}
	return ""
}

func (t *Tab) start(order engine.Order) {
	ctx, cancel := context.WithCancel(context.Background())
	order.Runtime = t.runtime
	order.Model = t.model
	order.Wording = wordForScreen
	t.cancel = cancel
	t.stages, t.notes = nil, nil
	t.result, t.refusal = nil, nil
	t.dryRun, t.views.Current = order.DryRun, outputView
	if t.dryRun {
		t.views.Current = requestView
	}
	feed := make(chan news, 1024)
	ended := make(chan struct{})
	snapshot := t.host.Session().Snapshot() // A run uses skillbench's own layers in every view.
	getenv := t.getenv
	t.ended = ended
	t.host.Start(func() tea.Msg {
		go func() {
			var end news
			if run, _, err := composing.PrepareRun(snapshot, order, getenv); err != nil {
				end.err = err
			} else {
				end.result = new(run.Execute(ctx, func(e engine.Event) {
					select {
					case feed <- news{event: e, at: time.Now()}:
					case <-ctx.Done(): // Nobody may be listening, and the result holds every event.
					}
				}))
			}
			close(ended)
			feed <- end
		}()
		return pane.Done(func() { t.listen(feed, order) })
	})
	t.show()
}

// listen takes all the news that there is at once, and wakes each second for the clock.
func (t *Tab) listen(feed chan news, order engine.Order) {
	pane.Go(t.host, func() (all []news) {
		select {
		case first := <-feed:
			all = append(all, first)
		case <-time.After(time.Second):
		}
		for range len(feed) {
			all = append(all, <-feed)
		}
		return all
	}, func(all []news) {
		for _, n := range all {
			t.hear(n, order)
		}
		t.show()
		if t.cancel != nil {
			t.listen(feed, order)
		}
	})
}

func (t *Tab) hear(n news, order engine.Order) {
	if n.event.Kind != engine.Streamed {
		t.page = page{}
	}
	switch e := n.event; {
	case n.result != nil || n.err != nil:
		t.finish(n, order)
	case e.Kind == engine.Started:
		t.stages = append(t.stages, stage{StageResult: *e.Result, began: n.at, text: &strings.Builder{}})
		t.list.Resize(len(t.stages), t.listHeight())
		if !order.DryRun {
			t.list.Move(len(t.stages) - 1)
		}
	case e.Stage == 0:
		t.notes = append(t.notes, e)
	case e.Kind == engine.Finished:
		t.stages[e.Stage-1].StageResult = *e.Result
	case e.Kind == engine.Streamed:
		t.stages[e.Stage-1].text.WriteString(e.Text)
	default:
		t.stages[e.Stage-1].events = append(t.stages[e.Stage-1].events, e)
	}
}

func (t *Tab) finish(n news, order engine.Order) {
	t.cancel()
	t.cancel = nil
	t.result = n.result
	t.refusal = n.err
	if n.result != nil {
		t.stages = append(t.stages, make([]stage, len(n.result.Stages)-len(t.stages))...)
		for i, result := range n.result.Stages {
			t.stages[i].StageResult = result
		}
		t.readOutbox()
	}
	refusal, needsConsent := errors.AsType[*engine.TrustError](n.err)
	if !needsConsent {
		return
	}
	var rows []widget.Row
	for _, need := range refusal.Needs {
		rows = append(rows, content.Say(draw.In(themes.Warn, need.String())))
	}
	note := "Your trust level is " + refusal.Ceiling.String() + ". A dry run shows each request and command."
	rows = append(rows, widget.Row{}, content.Say(draw.Muted(note)))
	order.Consent = refusal.Needs
	widget.OpenDialog(t.host, "Allow this run?", rows,
		widget.Choice{Key: "n", Label: "Do not run it"},
		widget.Choice{Key: "y", Label: "Allow it once", Run: func() { t.start(order) }})
}

// Handler implements pane.Pane.
func (t *Tab) Handler(a *action.Action) pane.Handler {
	if a == action.CancelRun && !t.Typing() {
		return pane.When(t.cancel != nil, func() { t.cancel() })
	}
	if t.split.Right {
		if handler := t.pager.Handler(a); handler.Applies() || t.Typing() {
			return handler
		}
	} else if handler := t.list.Handler(a, false, t.show); handler.Applies() {
		return handler
	}
	switch a {
	case action.StartRun, action.DryRun:
		order, _ := t.order()
		order.DryRun = a == action.DryRun
		if t.cancel != nil {
			return pane.Handler{Blocked: "a run is under way; press esc to cancel it"}
		}
		return pane.Unless(order.Text == "", "there is no skill to run", func() { t.start(order) })
	case action.ChooseRuntime:
		return pane.Do(t.chooseRuntime)
	case action.NextView, action.PrevView:
		return pane.Do(func() {
			t.views.Current = widget.Round(t.views.Current+pane.Step(a == action.NextView), len(t.views.Names))
			t.show()
			t.pager.ScrollTo(0)
		})
	case action.Copy:
		if request := t.current().request(); t.views.Current == requestView && request != "" {
			return pane.Do(func() { t.host.Copy("the request", request) })
		}
		return pane.When(len(t.stages) > 0, func() { t.host.Copy("the output", t.current().output()) })
	}
	return t.split.Handler(a, t.show)
}

func (t *Tab) chooseRuntime() {
	const ifEmpty = "Leave this empty to use what the skill names, or else your settings."
	widget.OpenForm(t.host, "Runtime", []widget.Field{
		{Label: "Runtime", Value: t.runtime, Help: "Type ollama, claude or openai. " + ifEmpty},
		{Label: "Model", Value: t.model, Help: ifEmpty},
	}, func(values []string) error {
		runtime := strings.TrimSpace(values[0])
		if runtime != "" && !slices.Contains(engine.Runtimes(), runtime) {
			return errors.New("the runtime must be one of " + strings.Join(engine.Runtimes(), ", "))
		}
		t.runtime = runtime
		t.model = strings.TrimSpace(values[1])
		return nil
	})
}

// Typing implements pane.Pane.
func (t *Tab) Typing() bool { return t.pager.Typing() }

// Type implements pane.Pane.
func (t *Tab) Type(msg tea.Msg) { t.pager.Type(msg) }

// Mouse implements pane.Pane.
func (t *Tab) Mouse(m pane.Mouse) {
	left, right := t.areas()
	view, onTab := t.views.Clicked(m, right)
	dragging := t.split.Mouse(m, left, right)
	taken := dragging || t.list.Mouse(m, left.Inner())
	switch {
	case taken:
	case onTab:
		t.views.Current = view
	case right.Contains(m.Point):
		t.pager.Scroll(m.Scroll())
		return
	}
	t.show()
}
