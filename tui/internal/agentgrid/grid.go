// Package agentgrid is the Agents tab: every skill found, against the agents that host skills.
package agentgrid

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app/inspect"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// Host is what the Agents tab needs of the root model.
type Host interface {
	pane.Host
	Agents() pane.Agents
	Copy(what, text string)
	Edit(at pane.Place)
	Reload(then func())
	OfferUndo()
}

// Tab is the Agents tab.
type Tab struct {
	host   Host
	room   draw.Size
	survey *survey.Survey
	// needed is what each view's catalog would cost with every description.
	needed []int
	// wanted is the view that the user has asked for, and notice says why the one that is shown differs from that.
	wanted placement
	notice string
	// startedIn is the user's current folder.
	startedIn string
	job       pane.Job
	rows      widget.List
	column    int
	// viewed is the agent in view at the last sync. The cursor goes to its column whenever it changes.
	viewed *survey.Profile
	// detail or request takes the place of the grid while it is open.
	detail   detail
	request  requestPage
	verifier verifier
}

// New returns the tab.
func New(host Host) *Tab {
	args := widget.Input{Placeholder: "what follows the skill's name"}
	prompt := widget.Input{Placeholder: action.TypeArguments.Key(false) + " types a prompt, which may name skills"}
	return &Tab{
		host:     host,
		detail:   detail{host: host, args: args},
		request:  requestPage{host: host, prompt: prompt},
		verifier: verifier{results: map[string]inspect.Verification{}},
	}
}

// The grid has the agents' names and budgets above it, and the selected cell's reason below.
const rowsAbove, rowsBelow = 2, 3

// grid stays near the names on a wide screen, so that the eye can follow a row.
func (t *Tab) grid() draw.Rect {
	const narrowestCell, widestCell, widestLabel = 9, 18, 56
	columns := len(agents.Profiles())
	cell := max(narrowestCell, min((t.room.W-widestLabel)/columns, widestCell))
	cells := min(cell*columns, t.room.W-16)
	left := min(t.room.W-2-cells, widestLabel)
	above := rowsAbove + len(t.banner())
	return draw.Rect{X: left, Y: 1 + above, W: cells, H: t.room.H - 2 - above - rowsBelow}
}

// Sync implements pane.Pane.
func (t *Tab) Sync(room draw.Size) {
	t.room = room
	t.detail.resize(room)
	t.request.resize(room)
	if t.survey != nil {
		t.rows.Resize(len(t.survey.Rows), t.grid().H)
	}
	side, wanted := t.host.Agents(), t.wanted
	t.startedIn = side.Env.Dir
	if side.Chosen != t.viewed && side.Chosen != nil {
		t.column = slices.Index(agents.Profiles(), side.Chosen)
	}
	t.viewed = side.Chosen
	pane.Latest(t.host, &t.job, func() outcome {
		found := look(side, wanted)
		found.verified = inspect.LastVerified(side.Env.Getenv)
		for _, view := range found.survey.Views {
			found.needed = append(found.needed, view.Catalog.Needed())
		}
		return found
	}, func(found outcome) {
		taken := found.survey
		at := t.rows.Cursor
		if was, ok := t.selected(); ok {
			if i := slices.IndexFunc(taken.Rows, func(r survey.Row) bool { return r.Real == was.Real }); i >= 0 {
				at = i
			}
		}
		t.survey = taken
		t.needed = found.needed
		t.notice = found.notice
		t.verifier.last = found.verified
		t.rows.Resize(len(taken.Rows), t.grid().H)
		t.rows.Follow(at, len(taken.Rows))
		t.explain()
	})
}

func (t *Tab) selected() (survey.Row, bool) {
	if t.survey == nil || t.rows.Cursor >= len(t.survey.Rows) {
		return survey.Row{}, false
	}
	return t.survey.Rows[t.rows.Cursor], true
}

func (t *Tab) explain() {
	if t.request.open {
		t.request.show(t.survey.Views[t.column], t.room)
	}
	if row, ok := t.selected(); t.detail.open && (ok || t.detail.subject != cellPage) {
		t.detail.show(t.survey, row, t.column, t.verifier.page(t.survey.Views[t.column].Profile))
	} else {
		t.detail.open = false
	}
}

func (t *Tab) open(about subject) {
	t.detail.open, t.detail.subject = true, about
	t.detail.pager.Set(nil)
	t.detail.resize(t.room)
	t.explain()
}

func (t *Tab) openRequest() {
	t.request.open = true
	t.explain()
}

func (t *Tab) moveTo(column int) {
	t.column = max(0, min(column, len(agents.Profiles())-1))
	t.explain()
}

// Handler implements pane.Pane.
func (t *Tab) Handler(a *action.Action) pane.Handler {
	if t.request.open {
		isOfTab := a == action.Left || a == action.Right || a == action.AsIfInstalled
		if handler := t.request.handler(a, t.explain); handler.Applies() || t.Typing() || !isOfTab {
			return handler
		}
	}
	if t.detail.open {
		if handler := t.detail.handler(a, t.explain); handler.Applies() || t.Typing() {
			return handler
		}
	}
	row, ok := t.selected()
	const none, unread = "no skill is selected", "the agents' folders are still being read"
	switch a {
	case action.Left:
		return pane.Do(func() { t.moveTo(t.column - 1) })
	case action.Right:
		return pane.Do(func() { t.moveTo(t.column + 1) })
	case action.Explain:
		if !t.detail.open {
			return pane.Unless(!ok, none, func() { t.open(cellPage) })
		}
	case action.ShowCatalog:
		if !t.detail.open {
			return pane.Unless(t.survey == nil, unread, func() { t.open(catalogPage) })
		}
	case action.ShowContext:
		if !t.detail.open {
			return pane.Unless(t.survey == nil, unread, t.openRequest)
		}
	case action.FitBudget:
		return pane.Unless(t.survey == nil, unread, t.openBudget)
	case action.VerifyAgent:
		if agent := t.verifier.running; agent != nil {
			return pane.Handler{Blocked: agent.Name + " is still being verified"}
		}
		return pane.Unless(t.survey == nil, unread, t.verify)
	case action.AsIfInstalled:
		return pane.Unless(t.survey == nil, unread, t.switchPlacement)
	case action.Edit:
		if t.detail.open && t.detail.subject == catalogPage {
			at, inView := t.detail.pager.Place()
			return pane.Unless(!inView, "no entry of your skills is in view", func() { t.host.Edit(at) })
		}
		return pane.Unless(!ok, none, func() { t.host.Edit(pane.Place{Path: row.Path, Line: 1}) })
	}
	return t.rows.Handler(a, false, t.explain)
}

// Typing implements pane.Pane.
func (t *Tab) Typing() bool {
	return t.request.isTyping() || t.detail.open && (t.detail.typing || t.detail.pager.Typing())
}

// Type implements pane.Pane.
func (t *Tab) Type(msg tea.Msg) {
	if t.request.open {
		if t.request.typeIn(msg) {
			t.explain()
		}
		return
	}
	if !t.detail.typing {
		t.detail.pager.Type(msg)
		return
	}
	changed := t.detail.args.Type(msg)
	if changed {
		t.explain()
	}
}

// Mouse implements pane.Pane.
func (t *Tab) Mouse(m pane.Mouse) {
	if t.request.open {
		t.request.mouse(m, t.room)
		return
	}
	if t.detail.open {
		t.detail.pager.Scroll(m.Scroll())
		return
	}
	grid := t.grid()
	hit := t.rows.Mouse(m, grid)
	if hit && m.Gesture == pane.Click && m.X >= grid.X {
		t.moveTo((m.X - grid.X) * len(agents.Profiles()) / grid.W)
	}
}
