package skills

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"skillbench/layers"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// list is the left pane. Whatever has to look at every skill is done by a job, so keys never wait for it.
type list struct {
	host    Host
	moved   func()
	area    draw.Rect
	catalog *catalog
	outline outline
	rows    widget.List

	order order
	// grouped is kept for each order, since a ranking reads best without groups.
	grouped [orderCount]bool
	filter  widget.Input
	inText  bool
	typing  bool

	arranging pane.Job
	// round counts the arrangements that were asked for. Only the last is shown.
	round int
	// toTop is set until a new order or filter has put the cursor on its first row.
	toTop bool
	// unfiltered is the last listing without a filter, while it is current. It comes back without a job.
	unfiltered *listing

	history *history
	usage   *usageState
}

func (l *list) current() spot { return l.outline.at(l.rows.Cursor) }

// selected returns the entry under the cursor as it is now, even while the rows are those of an older snapshot.
func (l *list) selected() *layers.Entry {
	listed := l.current().entry()
	if listed == nil || isDocument(listed) {
		return listed
	}
	if entry := l.catalog.snapshot.Entry(listed.Skill.Name); entry != nil {
		return entry
	}
	return listed
}

func (l *list) search() search { return search{query: l.filter.Value(), inText: l.inText} }

func (l *list) sync() {
	snapshot := l.host.Snapshot()
	switch {
	case l.catalog == nil:
		l.catalog, l.toTop = newCatalog(snapshot), true
		l.arrangeNow() // Keys that were typed ahead need the rows.
	case l.catalog.snapshot != snapshot:
		l.catalog = newCatalog(snapshot)
		l.rearrange()
	}
}

// nextArrangement returns what the list should show now, and outdates every earlier one.
func (l *list) nextArrangement() arrangement {
	l.round++
	return arrangement{
		catalog: l.catalog,
		search:  l.search(),
		order:   l.order,
		grouped: l.grouped[l.order],
		tallies: l.host.Tallies(),
		history: l.history,
	}
}

func (l *list) arrangeNow() { l.adopt(l.nextArrangement().run(context.Background())) }

// rearrange lays out the list anew, after a change of anything but the filter.
func (l *list) rearrange() {
	l.unfiltered = nil
	l.arrangeLater()
}

func (l *list) arrangeLater() {
	next := l.nextArrangement()
	round := l.round
	pane.LatestOn(l.host, &l.arranging, "", next.run, func(result listing) {
		if round == l.round {
			l.adopt(result)
			l.moved()
		}
	})
}

// adopt shows a listing, with the cursor on the row that it was on.
func (l *list) adopt(next listing) {
	was := l.current()
	if next.hasOwn && !l.outline.hasOwn {
		l.toTop = true // A cursor that stayed on a bundled skill would keep that group from folding away.
	}
	l.outline.set(next)
	if !next.filtered {
		l.unfiltered = &next
	}
	row, found := l.rowLike(was)
	switch {
	case l.toTop:
		l.rows.Resize(l.outline.rowCount(), l.rowsArea().H)
		l.rows.Move(0)
		l.rows.Move(l.outline.firstEntryRow())
		l.toTop = false
	case found:
		l.moveTo(row)
	default:
		l.moveTo(l.rows.Cursor)
	}
}

// rowLike finds a row of an earlier listing: a skill by its name or else, if it was renamed, by its file.
func (l *list) rowLike(was spot) (row int, found bool) {
	switch {
	case l.toTop || was.section == nil:
		return 0, false
	case was.isHeading():
		return l.outline.headingRow(was.section.group)
	}
	skill := was.entry().Skill
	if isDocument(was.entry()) || l.catalog.snapshot.Entry(skill.Name) == nil {
		return l.outline.reveal(func(e *layers.Entry) bool { return e.Skill.Path == skill.Path })
	}
	return l.outline.reveal(func(e *layers.Entry) bool { return e.Skill.Name == skill.Name && !isDocument(e) })
}

// moveTo puts the cursor on a row after the rows have changed, and keeps its place on the screen.
func (l *list) moveTo(row int) { l.rows.Follow(row, l.outline.rowCount()) }

// goTo drops the filter, and puts the cursor on the first entry of the newest snapshot that fits.
func (l *list) goTo(fits func(*layers.Entry) bool) {
	l.sync()
	l.clearFilter()
	if row, found := l.outline.reveal(fits); found {
		l.moveTo(row)
	}
}

func (l *list) clearFilter() {
	l.filter.Set("")
	l.inText, l.toTop = false, false
	if l.unfiltered == nil {
		l.arrangeNow()
		return
	}
	l.round++
	l.adopt(*l.unfiltered)
}

func (l *list) refilter() {
	l.toTop = l.search().active()
	l.arrangeLater()
}

func (l *list) typeFilter(msg tea.Msg) {
	changed := l.filter.Type(msg)
	if changed {
		l.refilter()
	}
}

func (l *list) setTyping(typing bool) {
	l.typing = typing
	l.resize(l.area)
}

func (l *list) searchText(inText bool) {
	l.inText = inText
	l.setTyping(true)
	l.refilter()
}

func (l *list) handler(a *action.Action) pane.Handler {
	switch a {
	case action.Filter:
		return pane.When(!l.typing, func() { l.setTyping(true) })
	case action.SearchFiles:
		return pane.When(!l.typing, func() { l.searchText(true) })
	case action.SwitchSearch:
		return pane.When(l.typing, func() { l.searchText(!l.inText) })
	case action.Accept:
		return pane.When(l.typing, func() { l.setTyping(false) })
	case action.Cancel:
		return pane.When(l.showsFilter(), func() {
			l.clearFilter()
			l.setTyping(false)
			l.moved()
		})
	}
	if handler := l.outlineHandler(a); handler.Applies() && !l.typing {
		return handler
	}
	return l.rows.Handler(a, l.typing, func() {
		if l.typing {
			l.leaveHeading(pane.Step(a == action.Down))
		}
		l.moved()
	})
}

// leaveHeading moves the cursor on from a heading, since whoever types a filter is looking for a skill.
func (l *list) leaveHeading(step int) {
	if l.current().isHeading() {
		l.rows.Move(max(l.rows.Cursor+step, l.outline.firstEntryRow()))
	}
}

// toNextEntry moves the cursor down to the next row that is no heading, if there is one.
func (l *list) toNextEntry() {
	for row := l.rows.Cursor + 1; row < l.outline.rowCount(); row++ {
		if !l.outline.at(row).isHeading() {
			l.rows.Move(row)
			l.moved()
			return
		}
	}
}

// outlineHandler handles sorting, grouping and folding.
func (l *list) outlineHandler(a *action.Action) pane.Handler {
	here := l.current()
	inGroup := here.section != nil && here.section.headed
	isOpen := inGroup && !l.outline.isFolded(here.section)
	switch a {
	case action.Sort:
		return pane.Do(func() {
			l.order = (l.order + 1) % orderCount
			l.toTop = true
			l.rearrange()
		})
	case action.Group:
		return pane.Do(func() {
			l.grouped[l.order] = !l.grouped[l.order]
			l.rearrange()
		})
	case action.Fold:
		return pane.When(isOpen, l.toggleFold)
	case action.Unfold:
		return pane.When(inGroup && !isOpen, l.toggleFold)
	case action.ToggleFold:
		return pane.When(here.isHeading(), l.toggleFold)
	case action.FoldAll:
		return pane.When(here.section != nil, func() { l.refold(l.outline.foldAll) })
	}
	return pane.Handler{}
}

func (l *list) toggleFold() {
	s := l.current().section
	l.refold(func() { l.outline.fold(s, !l.outline.isFolded(s)) })
}

// refold changes what is folded, and leaves the cursor on the first row of its section.
func (l *list) refold(change func()) {
	number := l.outline.sectionAt(l.rows.Cursor)
	l.rows.Move(l.outline.starts[number])
	change()
	l.moveTo(l.outline.starts[number])
	l.moved()
}

func (l *list) resize(area draw.Rect) {
	l.area = area
	if area.W > 0 {
		l.rows.Resize(l.outline.rowCount(), l.rowsArea().H)
	}
}

func (l *list) mouse(m pane.Mouse) {
	hit := l.rows.Mouse(m, l.rowsArea())
	switch {
	case hit && m.Gesture == pane.Click && l.current().isHeading():
		l.toggleFold()
	case hit:
		l.moved()
	}
}
