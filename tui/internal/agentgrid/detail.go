package agentgrid

import (
	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// detail explains one cell, with the exact text for arguments that the user types.
type detail struct {
	host                  Host
	open, typing, byModel bool
	subject               subject
	args                  widget.Input
	pager                 widget.Pager
	job                   pane.Job
	page                  page
}

// subject is what the page is about. Only that of a cell has a field for arguments.
type subject int

const (
	cellPage subject = iota
	catalogPage
	verificationPage
)

type page struct {
	title, exact string
	rows         []widget.Row
}

func (d *detail) textArea(room draw.Size) draw.Rect {
	if d.subject != cellPage {
		return draw.Rect{W: room.W, H: room.H}
	}
	return draw.Rect{W: room.W, H: room.H - 3}
}

func (d *detail) resize(room draw.Size) { d.pager.Resize(d.textArea(room).Inner().Size()) }

func (d *detail) show(taken *survey.Survey, row survey.Row, column int, verified page) {
	call := survey.Call{Args: d.args.Value(), ByModel: d.byModel}
	about := d.subject
	pane.Latest(d.host, &d.job, func() page {
		switch view := taken.Views[column]; about {
		case catalogPage:
			return page{title: "catalog", exact: view.Catalog.Text.String(), rows: catalogRows(view)}
		case verificationPage:
			return verified
		default:
			return explain(taken, row, column, call)
		}
	}, func(p page) {
		d.page = p
		d.pager.Set(p.rows)
	})
}

func explain(taken *survey.Survey, row survey.Row, column int, call survey.Call) page {
	view, c := taken.Views[column], row.Cells[column]
	p := page{title: taken.Env.Short(row.Path), rows: content.Verdict(taken.Verdict(row, column))}
	switch row.State(column) {
	case survey.Masked:
		c = c.MaskedBy()
	case survey.Dropped, survey.Unread:
		c = view.Find(row.Name)
		if c == nil {
			return p
		}
	}
	if c.State() == survey.Ambiguous {
		for rival := range c.Rivals() {
			p.rows = append(p.rows, content.Labelled(draw.Muted("also"), 10, draw.Text(taken.Env.Short(rival.Path))))
		}
	} else {
		path := draw.Text(" " + taken.Env.Short(c.Path))
		p.rows = append(p.rows, content.Labelled(draw.Muted("wins"), 10, draw.Label(c.Scope), path))
	}
	if len(c.Entry) > 0 {
		p.rows = append(p.rows, content.Section(draw.Muted("catalog entry"), content.Exact(c.Entry))...)
	}
	invocation, err := view.Invoke(c, c.Name, call)
	p.rows = append(p.rows, content.Invocation(invocation, err)...)
	p.exact = invocation.Longest()
	return p
}

func (d *detail) handler(a *action.Action, changed func()) pane.Handler {
	if d.typing {
		return pane.When(a == action.Accept || a == action.Cancel, func() { d.typing = false })
	}
	if handler := d.pager.Handler(a); handler.Applies() || d.pager.Typing() {
		return handler
	}
	switch a {
	case action.Close:
		return pane.Do(func() { d.open = false })
	case action.TypeArguments:
		return pane.When(d.subject == cellPage, func() { d.typing = true })
	case action.ByModel:
		return pane.When(d.subject == cellPage, func() {
			d.byModel = !d.byModel
			changed()
		})
	case action.Copy:
		copyText := func() { d.host.Copy("the text", d.page.exact) }
		return pane.Unless(d.page.exact == "", "there is no text to copy", copyText)
	}
	return pane.Handler{}
}

func (d *detail) view(room draw.Size, column int) pane.Frame {
	agent := agents.Profiles()[column]
	area := d.textArea(room)
	box := draw.Box{
		Title:   draw.Line{draw.Title(agent.Name), draw.Muted(" · " + d.page.title)},
		Foot:    draw.Line{draw.Muted("← → another agent")},
		Focused: !d.typing,
	}
	frame := d.pager.View(box, area)
	if d.subject != cellPage {
		return frame
	}
	field, cursor := d.args.View(room.W - 4)
	how := "typed by the user"
	if d.byModel {
		how = "loaded by the model"
	}
	below := draw.Titled("Arguments", d.typing)
	below.Corner = draw.Line{draw.Muted(how)}
	frame.Block = append(frame.Block, below.Around(draw.Block{field}, draw.Size{W: room.W, H: 3})...)
	if d.typing {
		frame.Cursor = &draw.Point{X: 2 + cursor, Y: area.H + 1}
	}
	return frame
}
