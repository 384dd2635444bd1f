// Package problems is the Problems tab: the linter's findings, each with its
// line, reason and repair.
package problems

import (
	"slices"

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
	Reload(then func())
	// Linted is called when a check has brought new findings.
	Linted()
}

// Tab is the Problems tab.
type Tab struct {
	host Host
	room draw.Size

	findings
	shown   []model.Diagnostic
	checked bool
	hints   bool

	list             widget.List
	detail           widget.Pager
	linting, reading pane.Job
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
	check := func() findings { return rank(view.Findings(session.Lint()), session.Index().Owners()) }
	pane.Latest(t.host, &t.linting, check, func(found findings) {
		t.findings = found
		t.checked = true
		t.narrow()
		t.host.Linted()
	})
}

// findings are those of one check, the gravest first.
type findings struct {
	all    []model.Diagnostic
	byPath map[string]lint.Tally
	tally  lint.Tally
	// fixable is set if any finding has an automatic fix.
	fixable bool
	owners  query.Owners
}

// skillFileOf returns the own file of the skill under which a file is listed, or else the file itself.
func (f findings) skillFileOf(path string) string {
	if owner := f.owners.Shown(path); owner != nil {
		return owner.Path
	}
	return path
}

func rank(found []model.Diagnostic, owners query.Owners) findings {
	f := findings{all: make([]model.Diagnostic, 0, len(found)), tally: lint.Count(found), owners: owners}
	f.byPath = make(map[string]lint.Tally, f.tally.Errors+f.tally.Warnings)
	f.fixable = slices.ContainsFunc(found, lint.CanFix)
	for _, severity := range []model.Severity{model.Error, model.Warning, model.Info} {
		for _, d := range found {
			if d.Severity != severity {
				continue
			}
			f.all = append(f.all, d)
		}
	}
	for _, d := range f.all[:f.tally.Errors+f.tally.Warnings] {
		path := f.skillFileOf(d.Path)
		tally := f.byPath[path]
		if d.Severity == model.Error {
			tally.Errors++
		} else {
			tally.Warnings++
		}
		f.byPath[path] = tally
	}
	return f
}

func (t *Tab) selected() (model.Diagnostic, bool) {
	if t.list.Cursor >= len(t.shown) {
		return model.Diagnostic{}, false
	}
	return t.shown[t.list.Cursor], true
}

// narrow chooses the findings to show, and keeps the cursor on its finding if that is still among them.
func (t *Tab) narrow() {
	was, _ := t.selected()
	t.shown = t.all
	if !t.hints {
		t.shown = t.all[:t.Count()]
	}
	at := slices.IndexFunc(t.shown, func(d model.Diagnostic) bool {
		return d.Path == was.Path && d.Fingerprint == was.Fingerprint
	})
	if at < 0 {
		at = t.list.Cursor
	}
	t.list.Follow(at, len(t.shown))
	t.describe()
}

func (t *Tab) areas() (list, detail draw.Rect) {
	below := min(12, t.room.H/2)
	list = draw.Rect{W: t.room.W, H: t.room.H - below}
	detail = draw.Rect{Y: list.H, W: t.room.W, H: below}
	return list, detail
}

// Sync implements pane.Pane.
func (t *Tab) Sync(room draw.Size) {
	t.room = room
	list, detail := t.areas()
	t.list.Resize(len(t.shown), list.Inner().H)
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
	d, ok := t.selected()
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
		if rule.NameClash.Is(d.Rule) {
			return pane.Do(func() { t.offerSync(t.skillFileOf(d.Path)) })
		}
		const needsEdit = "this finding has no automatic fix; press enter to edit the file at its line"
		return pane.Unless(!lint.CanFix(d), needsEdit, func() { t.offerFix(d.Path) })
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
		return pane.Unless(!t.fixable, "no finding has an automatic fix", func() { t.offerFix("") })
	case action.ShowHints:
		return pane.Unless(len(t.all) == t.Count() && !t.hints, "there are no hints to show", func() {
			t.hints = !t.hints
			t.narrow()
		})
	}
	return t.list.Handler(a, false, t.describe)
}

// Typing implements pane.Pane.
func (t *Tab) Typing() bool { return false }

// Type implements pane.Pane.
func (t *Tab) Type(tea.Msg) {}

// Mouse implements pane.Pane.
func (t *Tab) Mouse(m pane.Mouse) {
	list, _ := t.areas()
	if !list.Contains(m.Point) {
		t.detail.Scroll(m.Scroll())
		return
	}
	moved := t.list.Mouse(m, list.Inner())
	if moved {
		t.describe()
	}
}

func namesMissingFile(d model.Diagnostic) bool {
	return rule.LinkDead.Is(d.Rule) || rule.PathMissing.Is(d.Rule)
}
