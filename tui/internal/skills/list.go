package skills

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/agents"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// list is the left pane.
type list struct {
	host     Host
	moved    func()
	area     draw.Rect
	snapshot *layers.Snapshot
	rows     widget.List
	// onlyBundled is set while the user has no skill of their own.
	onlyBundled bool

	// states says, by path, how each skill fares in the chosen agent.
	states    map[string]agents.State
	surveying pane.Job

	filter widget.Input
	typing bool
	job    pane.Job
	texts  haystack
	// matches replace the snapshot's entries while filtered is set.
	matches  []match
	filtered bool
}

func (l *list) count() int {
	switch {
	case l.filtered:
		return len(l.matches)
	case l.snapshot == nil:
		return 0
	}
	return len(l.snapshot.Entries())
}

func (l *list) at(i int) match {
	if l.filtered {
		return l.matches[i]
	}
	return match{entry: l.snapshot.Entries()[i]}
}

func (l *list) selected() *layers.Entry {
	if l.rows.Cursor >= l.count() {
		return nil
	}
	return l.at(l.rows.Cursor).entry
}

func (l *list) sync() {
	snapshot := l.host.Snapshot()
	l.survey(snapshot)
	if snapshot == l.snapshot {
		return
	}
	was := l.selected()
	l.snapshot = snapshot
	l.texts = newHaystack(snapshot.Entries())
	isOwn := func(e *layers.Entry) bool { return e.Layer != layers.Bundled }
	l.onlyBundled = !slices.ContainsFunc(snapshot.Entries(), isOwn)
	if l.filter.Value() != "" {
		l.refilter(true)
	} else {
		l.follow(was)
	}
}

func (l *list) survey(snapshot *layers.Snapshot) {
	if l.host.Chosen() == nil {
		l.states = nil
		return
	}
	side := l.host.Agents()
	pane.Latest(l.host, &l.surveying, func() map[string]agents.State {
		states := map[string]agents.State{}
		survey := side.Survey()
		for _, entry := range snapshot.Entries() {
			states[entry.Skill.Path] = agents.Unread
			if row, found := survey.RowOf(entry.Skill.Path); found {
				states[entry.Skill.Path] = row.State(slices.Index(agents.Profiles(), side.Chosen))
			}
		}
		return states
	}, func(states map[string]agents.State) {
		if l.host.Chosen() != nil {
			l.states = states
		}
	})
}

// follow keeps the cursor on a skill, by its name or else, if it was renamed, its file.
func (l *list) follow(was *layers.Entry) {
	to := l.rows.Cursor
	if was != nil {
		name := was.Skill.Name
		if l.snapshot.Entry(name) == nil {
			if renamed, _, ok := query.CopyAt(l.snapshot, was.Skill.Path); ok {
				name = renamed.Skill.Name
			}
		}
		to = l.indexOf(name)
	}
	l.rows.Follow(to, l.count())
}

func (l *list) indexOf(name string) int {
	if !l.filtered {
		i, _ := slices.BinarySearchFunc(l.snapshot.Entries(), name, func(e *layers.Entry, name string) int {
			return strings.Compare(e.Skill.Name, name)
		})
		return i
	}
	if i := slices.IndexFunc(l.matches, func(m match) bool { return m.entry.Skill.Name == name }); i >= 0 {
		return i
	}
	return l.rows.Cursor
}

func (l *list) refilter(keepCursor bool) {
	texts := l.texts
	query := l.filter.Value()
	if query == "" {
		l.clearFilter()
		return
	}
	pane.Latest(l.host, &l.job, func() []match { return texts.filter(query) }, func(matches []match) {
		if l.filter.Value() == "" {
			return
		}
		was := l.selected()
		l.matches, l.filtered = matches, true
		if keepCursor {
			l.follow(was)
		} else {
			l.rows.Follow(0, l.count())
		}
		l.moved()
	})
}

func (l *list) clearFilter() {
	was := l.selected()
	l.filter.Set("")
	l.matches, l.filtered = nil, false
	l.follow(was)
	l.moved()
}

func (l *list) typeFilter(msg tea.Msg) {
	changed := l.filter.Type(msg)
	if changed {
		l.refilter(false)
	}
}

func (l *list) handler(a *action.Action) pane.Handler {
	setTyping := func(typing bool) {
		l.typing = typing
		l.resize(l.area)
	}
	switch a {
	case action.Filter:
		return pane.When(!l.typing, func() { setTyping(true) })
	case action.Accept:
		return pane.When(l.typing, func() { setTyping(false) })
	case action.Cancel:
		return pane.When(l.typing || l.filtered, func() {
			l.clearFilter()
			setTyping(false)
		})
	}
	return l.rows.Handler(a, l.typing, l.moved)
}

func (l *list) showsFilter() bool { return l.typing || l.filter.Value() != "" }

func (l *list) rowsArea() draw.Rect {
	area := l.area.Inner()
	if l.showsFilter() {
		area.Y, area.H = area.Y+1, area.H-1
	}
	return area
}

func (l *list) resize(area draw.Rect) {
	l.area = area
	if area.W > 0 {
		l.rows.Resize(l.count(), l.rowsArea().H)
	}
}

func (l *list) mouse(m pane.Mouse) {
	hit := l.rows.Mouse(m, l.rowsArea())
	if hit {
		l.moved()
	}
}

func (l *list) view(focused bool, marked []string) pane.Frame {
	var frame pane.Frame
	var block draw.Block
	inner := l.area.Inner()
	if l.showsFilter() {
		field, cursor := l.filter.View(inner.W - 2)
		block = append(block, append(draw.Line{draw.Title("/ ")}, field...))
		if l.typing {
			frame.Cursor = &draw.Point{X: inner.X + 2 + cursor, Y: inner.Y}
		}
	}
	row := func(i, width int) draw.Line { return l.row(l.at(i), marked, width) }
	block = append(block, l.rows.View(inner.W, row)...)
	box := draw.Titled("Skills", focused)
	box.Count = widget.Position(l.rows.Cursor, l.count())
	box.Foot = l.legend()
	if len(marked) > 0 {
		box.Corner = draw.Line{draw.In(themes.Accent, fmt.Sprintf("%d marked", len(marked)))}
	}
	if l.filtered && l.count() == 0 {
		block = append(block, draw.Line{draw.Muted("Nothing matches.")})
	} else if l.onlyBundled && !l.filtered {
		for _, text := range l.firstSteps() {
			block = append(block, text.Wrap(inner.W, 0)...)
		}
	}
	frame.Block = box.Around(block, l.area.Size())
	return frame
}

func (l *list) firstSteps() []draw.Line {
	dir := "a project folder"
	if roots := l.snapshot.Roots(); len(roots) > 0 && roots[0].Layer == layers.Project {
		dir = query.Place(l.snapshot).Short(roots[0].Path)
	}
	return []draw.Line{
		nil,
		{draw.Title("No skills of your own yet.")},
		{
			draw.Muted("Press "), draw.Title(action.New.Key(false)),
			draw.Muted(" to write one, or save it as NAME/SKILL.md in "), draw.Text(dir),
			draw.Muted(". To open a folder, run "), draw.Text("skillbench PATH"), draw.Muted("."),
		},
		nil,
		{
			draw.Muted("Press "), draw.Title(action.GoCompose.Key(false)),
			draw.Muted(" to try "), draw.Text("/blog | /caveman"), draw.Muted("."),
		},
	}
}

var severityWords = map[model.Severity]string{model.Error: " broken", model.Warning: " warning"}

// legend explains the signs of the selected row.
func (l *list) legend() draw.Line {
	entry := l.selected()
	if entry == nil {
		return nil
	}
	var line draw.Line
	if severity := l.worst(entry); severity != "" {
		line = draw.Line{content.Sign(severity), draw.Muted(severityWords[severity])}
	}
	if len(entry.Masked) > 0 {
		if line != nil {
			line = append(line, draw.Space(1))
		}
		line = append(line, draw.In(themes.Cyan, "▾"), draw.Muted(fmt.Sprintf(" masks %d", len(entry.Masked))))
	}
	return line
}

func (l *list) worst(entry *layers.Entry) model.Severity {
	isWarning := func(d model.Diagnostic) bool { return d.Severity == model.Warning }
	switch {
	case entry.Skill.Broken():
		return model.Error
	case slices.ContainsFunc(entry.Skill.Diagnostics, isWarning):
		return model.Warning
	}
	return l.host.Worst(entry.Skill.Path)
}

func (l *list) row(m match, marked []string, width int) draw.Line {
	skill := m.entry.Skill
	name := widget.Highlight(themes.Text, skill.Name, m.offsets)
	if i := slices.Index(marked, skill.Name); i >= 0 {
		name = append(draw.Line{draw.In(themes.Accent, fmt.Sprintf("%d✓", i+1))}, name...)
	}
	var signs draw.Line
	if severity := l.worst(m.entry); severity != "" {
		signs = append(signs, content.Sign(severity))
	}
	if n := len(m.entry.Masked); n > 0 {
		signs = append(signs, draw.In(themes.Cyan, fmt.Sprintf("▾%d", n)))
	}
	// The layer comes last, so that it lines up even where a long name takes the room of an empty domain.
	columns := draw.Line{draw.Space(1), draw.Label(m.entry.Layer)}.Fit(8)
	if state, ok := l.states[skill.Path]; ok {
		columns = append(draw.Line{draw.Space(1), draw.Label(state)}.Fit(10), columns...)
	} else if width >= 28 && skill.SIP.Domain != "" {
		columns = append(draw.Line{draw.Space(1), draw.Label(skill.SIP.Domain)}.Fit(9), columns...)
	}
	if len(signs) > 0 {
		signs = append(draw.Line{draw.Space(1)}, signs...)
	}
	return draw.Spread(append(name.Clip(width-columns.Width()-signs.Width()), signs...), columns, width)
}
