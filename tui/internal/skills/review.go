package skills

import (
	"cmp"
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/app/linting"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// review is the mode of the tab that lists only what a range changes. It holds rows of text and no skill,
// so no action can take an old text for a file.
type review struct {
	// asked is the range, as the command changes takes it. Subject is that of its commit, if it is one.
	asked, subject string
	*reviewed
	list       widget.List
	pager      widget.Pager
	left, page draw.Rect
}

// reviewed is the result of comparing a range.
type reviewed struct {
	title, summary string
	endsOnDisk     bool
	topics         []topic
	failure        error
}

func (t *Tab) startReview(asked, subject string) {
	t.review = &review{asked: asked, subject: subject}
	t.split.Right = false
	t.fitPanes()
	t.compareRange()
}

// compareRange reads the range in a job, and keeps the reader's place if it was read before.
func (t *Tab) compareRange() {
	r, snapshot := t.review, t.host.Session().Snapshot()
	agent := app.AgentRequest{ID: app.AllAgents, Env: t.host.Agents().Env}
	request := linting.ChangesRequest{Revision: r.asked, Agent: agent}
	pane.Latest(t.host, &t.reviewing, func() *reviewed {
		report, err := linting.Changes(snapshot, request)
		if err != nil {
			return &reviewed{failure: err}
		}
		return &reviewed{
			title:      report.Range(),
			summary:    report.Summary(),
			endsOnDisk: report.Head == nil,
			topics:     topicsOf(report),
		}
	}, func(result *reviewed) {
		switch {
		case t.review != r:
		case result.failure != nil:
			t.leaveReview()
			t.host.Fail(result.failure)
		default:
			was := r.current()
			r.reviewed = result
			r.resize(t.areas())
			r.list.Move(max(0, slices.IndexFunc(r.topics, func(each topic) bool { return each.name == was.name })))
			r.pager.Set(r.current().rows)
		}
	})
}

func (t *Tab) leaveReview() {
	t.review, t.split.Right = nil, false
	t.layout()
}

func (r *review) isOfDisk() bool { return r != nil && r.reviewed != nil && r.endsOnDisk }

func (r *review) count() int {
	if r.reviewed == nil {
		return 0
	}
	return len(r.topics)
}

func (r *review) current() topic {
	if r.list.Cursor >= r.count() {
		return topic{}
	}
	return r.topics[r.list.Cursor]
}

func (r *review) show() {
	r.pager.Set(r.current().rows)
	r.pager.Rewind()
}

func (t *Tab) reviewHandler(a *action.Action) pane.Handler {
	r := t.review
	focused := r.list.Handler(a, false, r.show)
	if t.split.Right {
		focused = r.pager.Handler(a)
	}
	if focused.Applies() || t.Typing() {
		return focused
	}
	switch {
	case a == action.ChooseRange:
		return pane.Do(t.chooseRange)
	case a == action.NextChange:
		return pane.Do(func() { t.stepToChange(r.nextChange, "This is the last change.") })
	case a == action.PrevChange:
		return pane.Do(func() { t.stepToChange(r.previousChange, "This is the first change.") })
	case a == action.Back && !t.split.Right:
		return pane.Do(t.leaveReview)
	case a == action.Edit:
		return r.editHandler(t.host.Edit)
	case a == action.EditOutside:
		return r.editHandler(t.host.EditOutside)
	case slices.Contains(onlyForSkills, a):
		return pane.Handler{Blocked: "leave the review first, with " + action.Back.Key(false)}
	}
	return t.split.Handler(a, t.fitPanes)
}

func (r *review) editHandler(edit func(pane.Place)) pane.Handler {
	if !r.isOfDisk() {
		return pane.Handler{Blocked: "this review shows a commit, and only the working tree can be edited"}
	}
	at := r.current().place
	return pane.Unless(at.Path == "", "this row has no file to edit", func() { edit(at) })
}

func (t *Tab) stepToChange(step func() bool, atEnd string) {
	if t.review.count() > 0 && !step() {
		t.host.Say(atEnd)
	}
}

// nextChange scrolls to the next run of changed lines, or goes to the next row once the rest of the page is in view.
func (r *review) nextChange() bool {
	stops := r.current().stops
	next, _ := slices.BinarySearch(stops, r.pager.Top().Tag+1)
	if _, hasMore := r.pager.Lines(); hasMore && next < len(stops) {
		r.pager.ScrollTo(stops[next])
		return true
	}
	return r.moveBy(1)
}

func (r *review) previousChange() bool {
	top := r.pager.Top().Tag
	if top == 0 {
		if !r.moveBy(-1) {
			return false
		}
		top = len(r.current().rows)
	}
	stops := append([]int{0}, r.current().stops...)
	after, _ := slices.BinarySearch(stops, top)
	r.pager.ScrollTo(stops[max(0, after-1)])
	return true
}

func (r *review) moveBy(step int) bool {
	to := r.list.Cursor + step
	if to < 0 || to >= r.count() {
		return false
	}
	r.list.Move(to)
	r.show()
	return true
}

// bannerRows is the height of the lines above both panes, which name the range and sum it up.
const bannerRows = 2

func (r *review) resize(left, right draw.Rect) {
	for _, area := range []*draw.Rect{&left, &right} {
		area.Y, area.H = area.Y+bannerRows, max(0, area.H-bannerRows)
	}
	r.left, r.page = left, right
	if left.W > 0 {
		r.list.Resize(r.count(), left.Inner().H)
	}
	r.pager.Resize(right.Inner().Size())
}

func (r *review) mouse(m pane.Mouse) {
	if r.page.Contains(m.Point) {
		r.pager.Scroll(m.Scroll())
	} else if r.list.Mouse(m, r.left.Inner()) {
		r.show()
	}
}

func (r *review) view(width int, isPageFocused bool) pane.Frame {
	title, summary := r.asked, "Comparing…"
	if r.reviewed != nil {
		title, summary = r.title, r.summary
	}
	banner := draw.Block{
		draw.Line{draw.Title(" Review " + title), draw.Text("  " + r.subject)}.Clip(width).Fit(width),
		draw.Line{draw.Muted(" " + summary)}.Clip(width).Fit(width),
	}
	rows := r.list.View(r.left.Inner().W, func(i, width int) draw.Line {
		each := r.topics[i]
		name := draw.Line{each.sign, draw.Text(" " + each.name)}
		return draw.Spread(name, draw.Line{draw.Muted(" " + each.note)}, width)
	})
	box := draw.Titled("Changes", !isPageFocused)
	box.Count = widget.Position(r.list.Cursor, r.count())
	box.Foot = draw.Line{draw.Muted(action.NextChange.Key(false) + " next · " + action.Back.Key(false) + " leave")}
	frame := r.pager.View(draw.Titled(cmp.Or(r.current().name, changesTitle), isPageFocused), r.page)
	frame.Block = append(banner, draw.Beside(box.Around(rows, r.left.Size()), frame.Block)...)
	return frame
}
