// Package problems is the Problems tab: the linter's findings, each with its
// line, reason and repair.
package problems

import (
	tea "charm.land/bubbletea/v2"

	"skillbench/internal/app/session"
	"skillbench/internal/base/rule"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/model"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// Host is what the tab needs of the root model.
type Host interface {
	pane.Host
	Session() *session.Session
	Getenv(name string) string
	Edit(at pane.Place)
	EditOutside(at pane.Place)
	CreateLinked(at authoring.LinkAt)
	Report(skill, issue, fix string)
	OfferSections(skill *model.Skill)
	Reload(then func())
	// HoldKeys keeps the user's keys waiting until release is called.
	HoldKeys() (release func())
	// Linted is called when a check has brought new findings.
	Linted()
}

// Tab is the Problems tab.
type Tab struct {
	host Host
	room draw.Size

	findings
	listing
	checked bool

	choice          choice
	filter          widget.Input
	typing, onlyNew bool
	// whenListed is run once the rows show the newest check.
	whenListed []func()

	list                        widget.List
	detail                      widget.Pager
	linting, arranging, reading pane.Job
}

// New returns the tab.
func New(host Host) *Tab { return &Tab{host: host} }

// Count returns the number of errors and warnings.
func (t *Tab) Count() int { return t.tally.Errors + t.tally.Warnings }

// Tallies counts the errors and warnings of each skill that has any, by the path of its own file.
// The map is replaced, never changed.
func (t *Tab) Tallies() map[string]lint.Tally { return t.byPath }

// Findings returns every finding of the view, the gravest first. The slice is replaced, never changed.
func (t *Tab) Findings() []model.Diagnostic { return t.all }

// Check asks the session for its findings, in the background.
func (t *Tab) Check() {
	session, view := t.host.Session(), t.host.Viewed()
	onlyNew := t.onlyNew
	check := func() findings {
		return rank(session.Saved(), view.Findings(session.Lint()), session.Index().Owners(), onlyNew)
	}
	pane.Latest(t.host, &t.linting, check, func(found findings) {
		t.findings = found
		t.narrow()
		t.host.Linted()
	})
}

func (t *Tab) here() (row, bool) {
	if t.list.Cursor >= len(t.rows) {
		return row{item: &item{}}, false
	}
	return t.rows[t.list.Cursor], true
}

func (t *Tab) selected() (model.Diagnostic, bool) {
	here, ok := t.here()
	return here.Diagnostic, ok
}

// narrow chooses the rows to show, and keeps the cursor on its row if that is still among them.
func (t *Tab) narrow() {
	here, _ := t.here()
	t.narrowAt(here.key())
}

func (t *Tab) narrowAt(cursorKey string) {
	if t.byPath == nil {
		return // The first check is still to come.
	}
	found, c, from := t.findings, t.choice, t.list.Cursor
	pane.Latest(t.host, &t.arranging, func() listing { return found.arrange(c, cursorKey) }, func(next listing) {
		if next.cursor < 0 || t.list.Cursor != from {
			next.cursor = t.list.Cursor
		}
		t.listing, t.checked = next, true
		t.list.Follow(next.cursor, len(t.rows))
		t.describe()
		if waiting := t.whenListed; !t.linting.Busy() {
			t.whenListed = nil
			for _, run := range waiting {
				run()
			}
		}
	})
}

func (t *Tab) areas() (list, detail draw.Rect) {
	below := min(12, t.room.H/2)
	list = draw.Rect{W: t.room.W, H: t.room.H - below}
	detail = draw.Rect{Y: list.H, W: t.room.W, H: below}
	return list, detail
}

func (t *Tab) showsFilter() bool { return t.typing || t.choice.text != "" }

func (t *Tab) rowsArea() draw.Rect {
	list, _ := t.areas()
	area := list.Inner()
	if t.showsFilter() {
		area.Y, area.H = area.Y+1, area.H-1
	}
	return area
}

// Sync implements pane.Pane.
func (t *Tab) Sync(room draw.Size) {
	t.room = room
	_, detail := t.areas()
	t.list.Resize(len(t.rows), t.rowsArea().H)
	t.detail.Resize(detail.Inner().Size())
}

// describe fills the lower box for the selected finding.
func (t *Tab) describe() {
	d, ok := t.selected()
	read := func() []widget.Row {
		if !ok {
			return nil
		}
		return explanation(d)
	}
	pane.Latest(t.host, &t.reading, read, func(rows []widget.Row) {
		t.detail.Set(rows)
		t.detail.ScrollTo(0)
	})
}

// explanation shows a finding with the reason for its rule, and with its line, which it reads from the file.
func explanation(d model.Diagnostic) []widget.Row {
	rows := content.Findings([]model.Diagnostic{d})
	if rule, known := lint.RuleOf(d.Rule); known {
		rows = append(rows, content.Labelled(draw.Space(1), 2, draw.Muted("why: "+rule.Reason)))
	}
	if line := new(lint.Lines).At(d); line != "" {
		rows = append(rows, widget.Row{}, content.SourceLine(line, d.Line, d.Column))
	}
	return rows
}

// Handler implements pane.Pane.
func (t *Tab) Handler(a *action.Action) pane.Handler {
	if handler := t.narrowingHandler(a); handler.Applies() {
		return handler
	}
	if t.typing {
		return t.list.Handler(a, true, t.describe)
	}
	if handler := t.decidingHandler(a); handler.Applies() {
		return handler
	}
	here, ok := t.here()
	d := here.Diagnostic
	at := pane.Place{Path: d.Path, Line: d.Line}
	const none = "no finding is selected"
	switch a {
	case action.GoToProblem, action.Edit:
		return pane.Unless(!ok, none, func() { t.host.Edit(at) })
	case action.EditOutside:
		return pane.Unless(!ok, none, func() { t.host.EditOutside(at) })
	case action.Fix:
		if !ok {
			return pane.Handler{Blocked: none}
		}
		if here.isHeading {
			const needsEdits = "no finding of this group has an automatic fix"
			return pane.Unless(here.group.fixable == 0, needsEdits, func() { t.offerFix(here.covered()...) })
		}
		if rule.BodySize.Is(d.Rule) {
			return pane.Do(func() { t.offerSections(d.Path) })
		}
		if rule.NameClash.Is(d.Rule) {
			return pane.Do(func() { t.offerSync(t.skillFileOf(d.Path)) })
		}
		const needsEdit = "this finding has no automatic fix; press enter to edit the file at its line"
		return pane.Unless(!lint.CanFix(d), needsEdit, func() { t.offerFix(d) })
	case action.ReportIssue:
		return pane.Unless(!ok, none, func() {
			name := "(all)"
			if entry, _, isSkill := query.CopyAt(t.host.Snapshot(), t.skillFileOf(d.Path)); isSkill {
				name = entry.Skill.Name
			}
			t.host.Report(name, d.Message, d.Remedy)
		})
	case action.CreateFile:
		link := authoring.LinkAt{Path: d.Path, Line: d.Line, Column: d.Column}
		return pane.When(ok && namesMissingFile(d), func() { t.host.CreateLinked(link) })
	case action.FixAll:
		return pane.Unless(!t.fixable, "no finding has an automatic fix", func() { t.offerFix() })
	}
	return t.list.Handler(a, false, t.describe)
}

// Typing implements pane.Pane.
func (t *Tab) Typing() bool { return t.typing }

// Type implements pane.Pane.
func (t *Tab) Type(msg tea.Msg) {
	if t.filter.Type(msg) {
		t.choice.text = t.filter.Value()
		t.list.Move(0)
		t.narrowAt("")
	}
}

// Mouse implements pane.Pane.
func (t *Tab) Mouse(m pane.Mouse) {
	list, _ := t.areas()
	if !list.Contains(m.Point) {
		t.detail.Scroll(m.Scroll())
		return
	}
	moved := t.list.Mouse(m, t.rowsArea())
	if moved {
		t.describe()
	}
}

func namesMissingFile(d model.Diagnostic) bool {
	return rule.LinkDead.Is(d.Rule) || rule.PathMissing.Is(d.Rule)
}
