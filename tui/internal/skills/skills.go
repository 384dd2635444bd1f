// Package skills is the Skills tab: the winners, grouped by plugin or folder, beside
// the pages about the selected one.
package skills

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/app/session"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// Host is what the Skills tab needs of the root model.
type Host interface {
	manage.ExportHost
	manage.InputsHost
	manage.RenameHost
	Agents() pane.Agents
	Session() *session.Session
	// InView calls then once the view that was asked for is shown.
	InView(then func())
	// HoldKeys makes keys wait until release is called.
	HoldKeys() (release func())
	// Tallies counts the linter's findings by path. The map is replaced, never changed.
	Tallies() map[string]lint.Tally
	Findings() []model.Diagnostic
	Copy(what, text string)
	Edit(at pane.Place)
	EditOutside(at pane.Place)
	Compose(text string)
	Run(text string)
}

// Tab is the Skills tab.
type Tab struct {
	host    Host
	room    draw.Size
	split   widget.Split
	list    list
	viewer  viewer
	manager manage.Manager
	// marked are names, in the order of marking.
	marked    []string
	comparing pane.Job
	// review, if it is set, is shown in place of the list and the pages.
	review    *review
	reviewing pane.Job
}

// New returns the tab.
func New(host Host, manager manage.Manager) *Tab {
	t := &Tab{host: host, manager: manager}
	t.viewer = viewer{host: host, selectFile: t.selectFile}
	t.list = list{host: host, moved: t.layout, grouped: [orderCount]bool{byName: true}}
	t.list.usage = &t.viewer.usage
	t.viewer.focus = func() { t.split.Right = true }
	return t
}

// Selected returns the entry under the cursor, or nil.
func (t *Tab) Selected() *layers.Entry { return t.list.selected() }

// Likeliest returns the skill that another tab offers: the selected one, or else the first that can be invoked.
// It returns nil if there is none.
func (t *Tab) Likeliest() *model.Skill {
	isInvocable := func(e *layers.Entry) bool { return e != nil && !isDocument(e) && !e.Skill.IsProtocol() }
	if entry := t.Selected(); isInvocable(entry) {
		return entry.Skill
	}
	for _, s := range t.list.outline.sections {
		if at := slices.IndexFunc(s.matches, func(m match) bool { return isInvocable(m.entry) }); at >= 0 {
			return s.matches[at].entry.Skill
		}
	}
	return nil
}

// Select moves the cursor to a name, if that is listed.
func (t *Tab) Select(name string) {
	if !t.review.isOfDisk() || t.review.current().name != name {
		t.review = nil
		t.fitPanes()
	}
	snapshot := t.host.Snapshot()
	if skill, _ := snapshot.Lookup(name); skill != nil && t.list.catalog != nil {
		t.list.goTo(func(e *layers.Entry) bool { return e.Skill.Name == skill.Name && !isDocument(e) })
		t.layout()
	}
}

// IsAtTop reports whether the cursor is still where it starts.
func (t *Tab) IsAtTop() bool {
	return !t.list.showsFilter() && t.list.rows.Cursor == t.list.outline.firstEntryRow()
}

// ToTop has the rows that are being arranged, if any are, come with the cursor at their top.
func (t *Tab) ToTop() { t.list.toTop = t.list.arranging.Busy() }

// selectFile moves the cursor to the skill or the document that a file belongs to.
func (t *Tab) selectFile(path string) {
	if entry, _, found := query.CopyAt(t.host.Snapshot(), path); found {
		t.Select(entry.Skill.Name)
		return
	}
	t.list.goTo(func(e *layers.Entry) bool { return e.Skill.Path == path })
	t.layout()
}

// Linted tells the tab that the host has new Tallies, as it has after every change to the files.
func (t *Tab) Linted() {
	t.followHistory()
	if t.review.isOfDisk() {
		t.compareRange()
	}
	if t.list.catalog != nil {
		t.list.rearrange()
	}
}

// Place returns the line of the selected skill's file that is being read.
func (t *Tab) Place() pane.Place { return t.viewer.place() }

func (t *Tab) areas() (left, right draw.Rect) {
	// In a wide window the list takes half, which gives its rows room for descriptions.
	const narrowest, narrowestInReview, wideWindow = 37, 30, 120
	width := max(narrowest, t.room.W*40/100)
	if t.review != nil {
		width = max(narrowestInReview, t.room.W/4)
	} else if t.room.W >= wideWindow {
		width = t.room.W / 2
	}
	return t.split.Layout(draw.Rect{W: t.room.W, H: t.room.H}, width)
}

// Sync implements pane.Pane.
func (t *Tab) Sync(room draw.Size) {
	t.room = room
	t.followMarks()
	t.fitPanes()
	t.list.sync()
	t.layout()
}

// followMarks keeps a mark on a skill whose name gains or loses its plugin's, and drops those of skills that are gone.
func (t *Tab) followMarks() {
	now := t.host.Snapshot()
	var kept []string
	for _, name := range t.marked {
		if was := t.list.catalog.snapshot.Entry(name); was != nil {
			name = was.Skill.FullName()
		}
		if skill, _ := now.Lookup(name); skill != nil {
			kept = append(kept, skill.Name)
		}
	}
	t.marked = kept
}

func (t *Tab) layout() {
	t.fitPanes()
	t.show()
}

func (t *Tab) fitPanes() {
	left, right := t.areas()
	t.list.resize(left)
	t.viewer.resize(right)
	if t.review != nil {
		t.review.resize(left, right)
	}
}

func (t *Tab) show() {
	here := t.list.current()
	selected := selection{entry: t.Selected()}
	if here.isHeading() {
		selected.section = here.section
	} else if here.match != nil && here.match.found != nil {
		selected.line = here.match.found.line
	}
	t.viewer.show(selected)
}

// Handler implements pane.Pane.
func (t *Tab) Handler(a *action.Action) pane.Handler {
	if t.review != nil {
		return t.reviewHandler(a)
	}
	if focused := t.sideHandler(a); focused.Applies() || t.Typing() {
		return focused
	}
	if turn := t.viewer.turnHandler(a); turn.Applies() {
		return pane.Unless(turn.Run == nil, turn.Blocked, func() {
			t.revealViewer()
			turn.Run()
		})
	}
	handler := t.selectionHandler(a)
	if handler.Run != nil && slices.Contains(onTheWinner, a) {
		return pane.Do(func() { t.host.InView(func() { t.perform(a) }) })
	}
	return handler
}

// sideHandler handles the actions of the list or of the page, whichever has the focus.
func (t *Tab) sideHandler(a *action.Action) pane.Handler {
	if t.split.Right {
		return t.viewer.focusedHandler(a)
	}
	return t.list.handler(a)
}

// Side implements pane.Sided.
func (t *Tab) Side() (name string, owns func(*action.Action) bool) {
	switch {
	case t.review != nil:
		return "Review", func(a *action.Action) bool { return t.reviewHandler(a).Applies() }
	case t.split.Right:
		return "The page", func(a *action.Action) bool {
			return t.sideHandler(a).Applies() || a.Scope == action.Reading && t.viewer.turnHandler(a).Applies()
		}
	}
	return "The list", func(a *action.Action) bool { return t.sideHandler(a).Applies() }
}

// onTheWinner are the actions whose file the view decides. One that is typed ahead of the view waits for it.
var onTheWinner = []*action.Action{
	action.Edit, action.EditOutside, action.Override, action.Move, action.Delete, action.Rename, action.Declare,
	action.Extract, action.Turn, action.MergeUpdate,
}

// onlyForSkills are the actions that mean nothing for an instruction file or a subagent.
var onlyForSkills = []*action.Action{
	action.Override, action.Move, action.Delete, action.Rename, action.Declare, action.AcceptGuess, action.Export,
	action.SetInputs, action.RunSkill, action.Mark, action.SendLayered, action.SendPiped, action.Extract,
	action.MergeUpdate,
}

func (t *Tab) perform(a *action.Action) {
	if handler := t.selectionHandler(a); handler.Run != nil {
		handler.Run()
	} else {
		t.host.Fail(errors.New(cmp.Or(handler.Blocked, noSelection)))
	}
}

// selectionHandler handles the actions on what is selected, whichever side has the focus.
func (t *Tab) selectionHandler(a *action.Action) pane.Handler {
	if ofViewer := t.viewer.handler(a); ofViewer.Applies() {
		return ofViewer
	}
	entry := t.Selected()
	sendsMarked := len(t.marked) > 0 && (a == action.SendLayered || a == action.SendPiped)
	if isDocument(entry) && slices.Contains(onlyForSkills, a) && !sendsMarked {
		return pane.Handler{Blocked: "this key is for skills, and not for " + entry.Skill.FileKind().Noun + "s"}
	}
	if isDocument(entry) {
		entry = nil
	}
	// While the text is searched, n belongs to that.
	searching := t.split.Right && t.viewer.pager.Handler(action.NextMatch).Applies()
	if handler := t.manager.Handler(a, entry); handler.Applies() && (a != action.New || !searching) {
		return handler
	}
	switch a {
	case action.Rename:
		return manage.Renamer{Manager: t.manager, Editor: t.host}.RenameHandler(a, entry)
	case action.Export:
		return pane.Unless(entry == nil, noSelection, func() { manage.ExportSkill(t.host, entry.Skill) })
	case action.SetInputs:
		hasInputs := entry != nil && len(entry.Skill.Inputs()) > 0
		return pane.When(hasInputs, func() { manage.AskInputs(t.host, entry.Skill.Inputs()) })
	case action.Turn:
		return pane.Do(t.askTurn)
	case action.ChooseRange:
		return pane.Do(t.chooseRange)
	case action.NextChange, action.PrevChange:
		return pane.Do(func() { t.startReview(t.list.history.revisionName(), "") })
	case action.TryTriggers:
		return pane.Do(t.tryTriggers)
	case action.RunSkill:
		return t.forInvocable(entry, func() { t.host.Run(sip.Call{Name: entry.Skill.Name}.String()) })
	case action.Mark:
		return t.forInvocable(entry, func() { t.mark(entry.Skill.Name) })
	case action.SendLayered, action.SendPiped:
		operator := " + "
		if a == action.SendPiped {
			operator = " | "
		}
		if len(t.marked) > 0 {
			return pane.Do(func() { t.send(t.marked, operator) })
		}
		return t.forInvocable(entry, func() { t.send([]string{entry.Skill.Name}, operator) })
	case action.Back:
		if !t.split.Right && len(t.marked) > 0 {
			return pane.Do(func() { t.marked = nil })
		}
	}
	return t.split.Handler(a, t.layout)
}

func (t *Tab) revealViewer() {
	_, right := t.areas()
	t.split.ShowRight(right)
	t.fitPanes()
}

func (t *Tab) forInvocable(entry *layers.Entry, run func()) pane.Handler {
	if entry == nil {
		return pane.Handler{Blocked: noSelection}
	}
	const reason = "the protocol cannot be invoked; it is sent with every composition"
	return pane.Unless(entry.Skill.IsProtocol(), reason, run)
}

const noSelection = manage.NoSelection

func (t *Tab) mark(name string) {
	if i := slices.Index(t.marked, name); i >= 0 {
		t.marked = slices.Delete(t.marked, i, i+1)
	} else {
		t.marked = append(t.marked, name)
	}
	t.list.toNextEntry()
}

func (t *Tab) send(names []string, operator string) {
	calls := make([]string, len(names))
	for i, name := range names {
		calls[i] = sip.Call{Name: name}.String()
	}
	t.marked = nil
	t.host.Compose(strings.Join(calls, operator))
}

// Typing implements pane.Pane.
func (t *Tab) Typing() bool {
	if t.review != nil {
		return t.split.Right && t.review.pager.Typing()
	}
	return t.split.Right && t.viewer.pager.Typing() || !t.split.Right && t.list.typing
}

// Type implements pane.Pane.
func (t *Tab) Type(msg tea.Msg) {
	switch {
	case t.review != nil:
		t.review.pager.Type(msg)
	case t.split.Right:
		t.viewer.pager.Type(msg)
	default:
		t.list.typeFilter(msg)
	}
}

// Mouse implements pane.Pane.
func (t *Tab) Mouse(m pane.Mouse) {
	left, right := t.areas()
	dragging := t.split.Mouse(m, left, right)
	switch {
	case dragging:
		t.layout()
	case t.review != nil:
		t.review.mouse(m)
	case left.Contains(m.Point):
		t.list.mouse(m)
	case right.Contains(m.Point):
		t.viewer.mouse(m)
	}
}

// View implements pane.Pane.
func (t *Tab) View() pane.Frame {
	if t.review != nil {
		return t.review.view(t.room.W, t.split.Right)
	}
	left := t.list.view(!t.split.Right, t.marked)
	right := t.viewer.view(t.split.Right)
	frame := pane.Frame{Block: draw.Beside(left.Block, right.Block), Cursor: left.Cursor}
	if t.split.Right {
		frame.Cursor = right.Cursor
	}
	return frame
}
