// Package review is the Protocol tab: the protocol's Section 10 issues, its
// text, and how every pair of skills fares under it.
package review

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/app/composing"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// Host is what the Protocol tab needs of the root model.
type Host interface {
	manage.GuessHost
	Edit(at pane.Place)
	EditOutside(at pane.Place)
	Compose(text string)
	Reveal(name string)
}

// Tab is the Protocol tab. Each of its views is a pane, below a row of their names.
type Tab struct {
	host   Host
	room   draw.Size
	names  widget.Tabs
	views  []pane.Pane
	issues *issues

	text   *text
	grid   *matrix
	fights *fightList
	// arranged is the snapshot for which the views were chosen.
	arranged *layers.Snapshot
}

// New returns the tab.
func New(host Host, manager manage.Manager) *Tab {
	list := &issues{host: host, manager: manager, skill: widget.Input{Placeholder: "a skill's name"}}
	pairs := &matrix{host: host, column: 1, filter: widget.Input{Placeholder: "a skill's name"}}
	t := &Tab{
		host:   host,
		issues: list,
		text:   &text{host: host},
		grid:   pairs,
		fights: &fightList{host: host},
	}
	return t
}

// arrange chooses the views. The protocol's issues come first only where they are the user's own, and the grid of
// domains appears only where enough skills declare one.
func (t *Tab) arrange(s *layers.Snapshot) {
	var shown pane.Pane
	if t.arranged != nil {
		shown = t.view()
	}
	t.arranged, t.views, t.names.Names = s, nil, nil
	add := func(name string, view pane.Pane, isWanted bool) {
		if isWanted {
			t.names.Names, t.views = append(t.names.Names, name), append(t.views, view)
		}
	}
	add("What fights", t.fights, isBundled(s))
	add("Section 10 issues", t.issues, true)
	add("Text", t.text, true)
	add("Matrix", t.grid, !composing.FewDeclare(s))
	add("What fights", t.fights, !isBundled(s))
	t.names.Current = max(0, slices.Index(t.views, shown))
}

// isBundled reports whether the protocol is the one that comes with skillbench.
func isBundled(s *layers.Snapshot) bool { return s.Protocol().Bundled() }

// Report opens the form for a new issue, already filled in.
func (t *Tab) Report(skill, issue, fix string) { t.issues.add(skill, issue, fix) }

func (t *Tab) view() pane.Pane { return t.views[t.names.Current] }

// Sync implements pane.Pane.
func (t *Tab) Sync(room draw.Size) {
	t.room = room
	if s := t.host.Snapshot(); s != t.arranged {
		t.arrange(s)
	}
	t.view().Sync(draw.Size{W: room.W, H: room.H - 1})
}

func (t *Tab) switchTo(view int) {
	t.names.Current = widget.Round(view, len(t.views))
	t.Sync(t.room)
}

// Handler implements pane.Pane.
func (t *Tab) Handler(a *action.Action) pane.Handler {
	switch {
	case a == action.NextView && !t.Typing():
		return pane.Do(func() { t.switchTo(t.names.Current + 1) })
	case a == action.PrevView && !t.Typing():
		return pane.Do(func() { t.switchTo(t.names.Current - 1) })
	case a == action.AddIssue && !t.Typing():
		return pane.Do(func() {
			t.switchTo(slices.Index(t.views, pane.Pane(t.issues)))
			t.issues.add(t.issues.skill.Value(), "", "")
		})
	}
	return t.view().Handler(a)
}

// Typing implements pane.Pane.
func (t *Tab) Typing() bool { return t.view().Typing() }

// Type implements pane.Pane.
func (t *Tab) Type(msg tea.Msg) { t.view().Type(msg) }

// Mouse implements pane.Pane.
func (t *Tab) Mouse(m pane.Mouse) {
	if view, ok := t.names.At(m.X-1, t.room.W); ok && m.Y == 0 && m.Gesture == pane.Click {
		t.switchTo(view)
		return
	}
	m.Y--
	t.view().Mouse(m)
}

// View implements pane.Pane.
func (t *Tab) View() pane.Frame {
	s := t.host.Snapshot()
	names := append(draw.Line{draw.Space(1)}, t.names.View(t.room.W-1)...)
	path := query.Place(s).Short(s.Protocol().Path)
	if isBundled(s) {
		path = ""
	}
	source := draw.Line{draw.Muted(path + " ")}.ClipLeft(t.room.W - names.Width() - 1)
	frame := t.view().View()
	frame.Block = append(draw.Block{draw.Spread(names, source, t.room.W)}, frame.Block...)
	if frame.Cursor != nil {
		frame.Cursor.Y++
	}
	return frame
}
