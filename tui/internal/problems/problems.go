// Package problems is the Problems tab: the linter's findings, each with its
// line, reason and repair.
package problems

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/base/secrets"
	"skillbench/internal/base/textfile"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// Tab is the Problems tab.
type Tab struct {
	host   pane.Host
	room   draw.Size
	linter lint.Live
	// changed are the paths that the linter has not been told of yet, and unsure is set if others may have changed too.
	changed []string
	unsure  bool

	findings
	shown   []model.Diagnostic
	checked bool
	hints   bool

	list             widget.List
	detail           widget.Pager
	linting, reading pane.Job
}

// New returns the tab.
func New(host pane.Host) *Tab { return &Tab{host: host} }

// Count returns the number of errors and warnings.
func (t *Tab) Count() int { return t.tally.Errors + t.tally.Warnings }

// Worst returns the gravest severity among a file's findings, or "".
func (t *Tab) Worst(path string) model.Severity { return t.worst[path] }

// Check lints a snapshot in the background, after the given paths have changed.
func (t *Tab) Check(s *layers.Snapshot, changed []string) {
	t.changed, t.unsure = slices.Concat(t.changed, changed), t.unsure || len(changed) == 0
	if t.unsure {
		t.changed = nil
	}
	untold, linter := t.changed, &t.linter
	pane.Latest(t.host, &t.linting, func() findings { return rank(linter.Check(s, untold)) }, func(found findings) {
		t.changed, t.unsure, t.findings, t.checked = nil, false, found, true
		t.narrow()
	})
}

// findings are those of one check, the gravest first.
type findings struct {
	all   []model.Diagnostic
	worst map[string]model.Severity // by path
	tally lint.Tally
}

func rank(found []model.Diagnostic) findings {
	f := findings{all: make([]model.Diagnostic, 0, len(found)), tally: lint.Count(found)}
	f.worst = make(map[string]model.Severity, f.tally.Errors+f.tally.Warnings)
	for _, severity := range []model.Severity{model.Error, model.Warning, model.Info} {
		for _, d := range found {
			if d.Severity != severity {
				continue
			}
			f.all = append(f.all, d)
			if severity != model.Info && f.worst[d.Path] == "" {
				f.worst[d.Path] = severity
			}
		}
	}
	return f
}

func (t *Tab) selected() (model.Diagnostic, bool) {
	if t.list.Cursor >= len(t.shown) {
		return model.Diagnostic{}, false
	}
	return t.shown[t.list.Cursor], true
}

func (t *Tab) narrow() {
	was, _ := t.selected()
	t.shown = t.all
	if !t.hints {
		t.shown = t.all[:t.Count()]
	}
	at := slices.IndexFunc(t.shown, func(d model.Diagnostic) bool { return d.Path == was.Path && d.Message == was.Message })
	if at < 0 {
		at = t.list.Cursor
	}
	t.list.Follow(at, len(t.shown))
	t.describe()
}

func (t *Tab) areas() (list, detail draw.Rect) {
	below := min(12, t.room.H/2)
	return draw.Rect{W: t.room.W, H: t.room.H - below}, draw.Rect{Y: t.room.H - below, W: t.room.W, H: below}
}

// Sync implements pane.Pane.
func (t *Tab) Sync(room draw.Size) {
	t.room = room
	list, detail := t.areas()
	t.list.Resize(len(t.shown), list.Inner().H)
	t.detail.Resize(detail.Inner().Size())
}

func (t *Tab) describe() {
	d, ok := t.selected()
	pane.Latest(t.host, &t.reading, func() []widget.Row {
		if !ok {
			return nil
		}
		rows := content.Findings([]model.Diagnostic{d})
		if rule, known := lint.RuleOf(d.Rule); known {
			rows = append(rows, content.Labelled(draw.Space(1), 2, draw.Muted("why: "+rule.Reason)))
		}
		data, _ := textfile.Read(d.Path) // a file that cannot be read has no line to show
		text, _ := textfile.Decode(data)
		if lines := strings.Split(text, "\n"); d.Line > 0 && d.Line <= len(lines) {
			rows = append(rows, widget.Row{}, content.SourceLine(secrets.Redact(lines[d.Line-1]), d.Line, d.Column))
		}
		return rows
	}, func(rows []widget.Row) { t.detail.Set(rows); t.detail.ScrollTo(0) })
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
		rule, _ := lint.RuleOf(d.Rule)
		return pane.Unless(!rule.Fixable, "this has no one right answer, so it needs an edit", func() { t.offerFix(d.Path) })
	case action.ReportIssue:
		return pane.Unless(!ok, none, func() {
			name := "(all)"
			if entry, _, isSkill := query.CopyAt(t.host.Snapshot(), d.Path); isSkill {
				name = entry.Skill.Name
			}
			t.host.Report(name, d.Message, d.Remedy)
		})
	case action.FixAll:
		return pane.Do(func() { t.offerFix("") })
	case action.ShowHints:
		return pane.Do(func() { t.hints = !t.hints; t.narrow() })
	}
	return t.list.Handler(a, false, t.describe)
}

// Typing implements pane.Pane.
func (t *Tab) Typing() bool { return false }

// Type implements pane.Pane.
func (t *Tab) Type(tea.Msg) {}

// Mouse implements pane.Pane.
func (t *Tab) Mouse(m pane.Mouse) {
	if list, _ := t.areas(); !list.Contains(m.Point) {
		t.detail.Scroll(m.Scroll())
	} else if t.list.Mouse(m, list.Inner()) {
		t.describe()
	}
}
