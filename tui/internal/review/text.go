package review

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/format/protocol"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// text is the rendered protocol beside its outline.
type text struct {
	host     Host
	room     draw.Size
	split    widget.Split
	list     widget.List
	pager    widget.Pager
	markdown content.Renderer
	job      pane.Job
	page     page
}

type page struct {
	outline []protocol.Heading
	rows    []widget.Row
}

func (v *text) areas() (left, right draw.Rect) {
	return v.split.Layout(draw.Rect{W: v.room.W, H: v.room.H}, min(40, v.room.W/3))
}

func (v *text) Sync(room draw.Size) {
	v.room = room
	left, right := v.areas()
	v.pager.Resize(right.Inner().Size())
	skill := v.host.Snapshot().Protocol()
	theme := v.host.Theme()
	markdown := &v.markdown
	pane.LatestOn(v.host, &v.job, skill.Path, func(ctx context.Context) page {
		contents, err := skill.Contents()
		if err != nil {
			return page{rows: content.Failure(err)}
		}
		start := pane.Place{Path: skill.Path, Line: contents.BodyLine}
		rows := markdown.Render(ctx, contents.Body, start, theme, right.Inner().W)
		return page{outline: protocol.Outline(contents.Text), rows: rows}
	}, func(p page) {
		v.page = p
		v.pager.Set(p.rows)
		v.list.Resize(len(p.outline), left.Inner().H)
	})
}

func (v *text) place() pane.Place {
	if at, ok := v.pager.Place(); ok {
		return at
	}
	return pane.Place{Path: v.host.Snapshot().Protocol().Path}
}

func (v *text) jump() {
	if v.list.Cursor < len(v.page.outline) {
		line := v.page.outline[v.list.Cursor].Line
		v.pager.ScrollTo(slices.IndexFunc(v.page.rows, func(r widget.Row) bool { return r.From.Line >= line }))
	}
}

func (v *text) Handler(a *action.Action) pane.Handler {
	handler := v.list.Handler(a, false, v.jump)
	if v.split.Right {
		handler = v.pager.Handler(a)
	}
	switch {
	case handler.Applies() || v.Typing():
		return handler
	case a == action.Edit:
		return pane.Do(func() { v.host.Edit(v.place()) })
	case a == action.EditOutside:
		return pane.Do(func() { v.host.EditOutside(v.place()) })
	}
	return v.split.Handler(a, func() { v.Sync(v.room) })
}

func (v *text) Typing() bool { return v.split.Right && v.pager.Typing() }

func (v *text) Type(msg tea.Msg) { v.pager.Type(msg) }

func (v *text) Mouse(m pane.Mouse) {
	left, right := v.areas()
	dragging := v.split.Mouse(m, left, right)
	switch {
	case dragging:
		v.Sync(v.room)
	case right.Contains(m.Point):
		v.pager.Scroll(m.Scroll())
	default:
		hit := v.list.Mouse(m, left.Inner())
		if hit {
			v.jump()
		}
	}
}

func (v *text) View() pane.Frame {
	left, right := v.areas()
	rows := v.list.View(left.Inner().W, func(i, _ int) draw.Line {
		heading := v.page.outline[i]
		return draw.Line{draw.Text(strings.Repeat(" ", max(0, heading.Level-2)*2) + heading.Title)}
	})
	frame := v.pager.View(draw.Titled("Rendered", v.split.Right), right)
	frame.Block = draw.Beside(draw.Titled("Outline", !v.split.Right).Around(rows, left.Size()), frame.Block)
	return frame
}
