package runs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"skillbench/internal/base/tokens"
	"skillbench/internal/format/query"
	"skillbench/internal/run/engine"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

const headHeight = 3

func (t *Tab) areas() (left, right draw.Rect) {
	body := draw.Rect{Y: headHeight, W: t.room.W, H: t.room.H - headHeight}
	if len(t.stages) == 0 {
		return draw.Rect{}, body
	}
	return t.split.Layout(body, max(22, t.room.W/5))
}

func (t *Tab) listHeight() int {
	left, _ := t.areas()
	return left.Inner().H
}

func (t *Tab) current() stage {
	if t.list.Cursor >= len(t.stages) {
		return stage{}
	}
	return t.stages[t.list.Cursor]
}

func (s stage) output() string { return cmp.Or(s.Output, s.streamed()) }

func (s stage) streamed() string {
	if s.text == nil {
		return ""
	}
	return s.text.String()
}

// page is one view of one stage. It is kept for as long as nothing arrives but text.
type page struct {
	made        bool
	stage, view int
	rows        growingRows
}

// request returns the body of the last request that the stage sent.
func (s stage) request() string {
	for _, e := range slices.Backward(s.events) {
		if e.Kind == engine.Sent {
			return e.Body
		}
	}
	return ""
}

func (t *Tab) show() {
	_, right := t.areas()
	t.list.Resize(len(t.stages), t.listHeight())
	t.pager.Resize(right.Inner().Size())
	rows := t.rows()
	t.pager.Set(rows)
	if t.cancel != nil && !t.split.Right && t.views.Current == outputView {
		t.pager.ScrollTo(len(rows))
	}
}

func (t *Tab) rows() (rows []widget.Row) {
	s := t.current()
	switch {
	case t.views.Current == outboxView:
		for _, entry := range slices.Backward(t.outbox) {
			when := draw.Muted(entry.Time.Local().Format(" · Jan 2 15:04"))
			rows = append(rows, content.Heading(draw.Title(entry.Skill), when))
			rows = append(rows, content.Lines(themes.Text, entry.String())...)
		}
		if rows == nil {
			return content.Lines(themes.Muted, "Skills' messages, notices and summons appear here.")
		}
		return rows
	case t.refusal != nil:
		return content.Lines(themes.Bad, t.refusal.Error())
	case len(t.stages) == 0:
		return t.offerRows()
	}
	if !t.page.made || t.page.stage != t.list.Cursor || t.page.view != t.views.Current {
		t.page = page{made: true, stage: t.list.Cursor, view: t.views.Current}
		t.page.rows.settled = t.eventRows(s)
	}
	rows = t.page.rows.settled
	if t.views.Current == outputView {
		rows = t.page.rows.show(s.output())
	}
	if s.Error != "" {
		rows = append(rows, content.Lines(themes.Bad, "✗ "+s.Error)...)
	}
	return rows
}

// offerRows say what would run, and how to start it.
func (t *Tab) offerRows() []widget.Row {
	const keyWidth = 7
	order, offered := t.order()
	if order.Text == "" {
		return content.Lines(themes.Muted, "There is no skill to run.")
	}
	rows := []widget.Row{
		content.Key(action.DryRun, keyWidth, "Show what it would send and do, without doing it"),
		content.Key(action.StartRun, keyWidth, "Run it on a model"),
		content.Key(action.ChooseRuntime, keyWidth, "Choose the model"),
		content.Key(action.GoCompose, keyWidth, "Give it a text to work on, or compose it with other skills"),
	}
	if offered == nil {
		return rows
	}
	own := t.host.Session().Snapshot()
	entry := own.Entry(offered.Name)
	if entry == nil {
		return rows
	}
	rows = append(rows, widget.Row{}, content.Heading(draw.Title(query.Place(own).Short(entry.Skill.Path))))
	if entry.Skill.Path != offered.Path {
		warning := "A run uses this copy, which is not the one that " + t.host.Viewed().Name() + " loads."
		rows = append(rows, content.Say(draw.In(themes.Warn, warning)))
	}
	return append(rows, content.Lines(themes.Muted, entry.Skill.Description)...)
}

func (t *Tab) eventRows(s stage) (rows []widget.Row) {
	for _, e := range slices.Concat(t.notes, s.events) {
		switch {
		case e.Kind == engine.Warned:
			rows = append(rows, content.Lines(themes.Warn, "! "+e.Text)...)
		case e.Kind != engine.Sent:
			rows = append(rows, content.Lines(themes.Muted, e.Text)...)
		case t.views.Current == requestView:
			rows = append(rows, content.Lines(themes.Accent, e.Text)...)
			if e.Note != "" {
				rows = append(rows, content.Lines(themes.Muted, e.Note)...)
			}
			rows = append(rows, content.Outline(e.Body)...)
		}
	}
	return rows
}

var signs = map[engine.Status]draw.Span{
	engine.Running:   draw.In(themes.Accent, "▶ "),
	engine.Succeeded: draw.In(themes.Good, "✓ "),
	engine.Failed:    draw.In(themes.Bad, "✗ "),
	engine.Cancelled: draw.In(themes.Warn, "■ "),
}

func (t *Tab) row(i, width int) draw.Line {
	s := t.stages[i]
	if t.dryRun && s.Status != engine.Failed {
		return draw.Line{draw.Space(s.Depth), draw.Muted("○ "), draw.Text(s.Title())}
	}
	elapsed := time.Duration(s.Milliseconds) * time.Millisecond
	if s.Status == engine.Running {
		elapsed = time.Since(s.began)
	}
	title := draw.Line{draw.Space(s.Depth), signs[s.Status], draw.Text(s.Title())}
	return draw.Spread(title, draw.Line{draw.Muted(fmt.Sprintf("%.1fs", elapsed.Seconds()))}, width)
}

// View implements pane.Pane.
func (t *Tab) View() pane.Frame {
	left, right := t.areas()
	runtime := strings.TrimSpace(t.runtime + " " + t.model)
	head := draw.Titled("Run", false)
	if agent := t.host.Viewed().Agent; agent != nil {
		head.Title = append(head.Title, draw.Muted(" by skillbench, not by "+agent.Name))
	}
	head.Corner = draw.Line{draw.Muted(runtime)}
	if t.result != nil && t.result.DryRun {
		head.Foot = draw.Line{draw.In(themes.Warn, "dry run: nothing was done")}
	} else if t.result != nil {
		head.Foot = draw.Line{signs[t.result.Status], draw.Text(t.result.Summary())}
	}
	order, offered := t.order()
	text := draw.Line{draw.Text(order.Text)}
	if offered != nil {
		text = append(text, draw.Muted("  from the Skills tab"))
	}
	frame := t.pager.View(t.stageBox(right.W), right)
	stages := draw.Titled("Stages", !t.split.Right).Around(t.list.View(left.Inner().W, t.row), left.Size())
	top := head.Around(draw.Block{text}, draw.Size{W: t.room.W, H: headHeight})
	frame.Block = append(top, draw.Beside(stages, frame.Block)...)
	return frame
}

// stageBox frames the view of the selected stage, and tells what the stage has cost.
func (t *Tab) stageBox(width int) draw.Box {
	box := draw.Box{Title: t.views.View(width - 4), Focused: t.split.Right || len(t.stages) == 0}
	s := t.current()
	if s.Status == engine.Running {
		estimate := tokens.Estimate(len(s.streamed()))
		cost := fmt.Sprintf("%s · about %d tokens so far", cmp.Or(s.Model, s.Runtime), estimate)
		box.Foot = draw.Line{draw.Muted(cost)}
	} else if s.Model != "" && s.In+s.Out > 0 {
		box.Foot = draw.Line{draw.Muted(fmt.Sprintf("%s · %d tokens in, %d out", s.Model, s.In, s.Out))}
	}
	if t.views.Current == requestView && s.request() != "" {
		box.Corner = draw.Line{draw.Muted("decoded JSON")}
	}
	return box
}

// longestRow bounds the bytes of a row, because the pager wraps a row whole each time that it grows.
const longestRow = 4096

// growingRows shows a text that only gets longer. Each call lays out what is new, and no more.
type growingRows struct {
	// settled will not change. They are the rows above the text, and those of its first done bytes.
	settled []widget.Row
	done    int
}

func (g *growingRows) show(text string) []widget.Row {
	for {
		rest := text[g.done:]
		end, next := rowEnd(rest)
		if next == 0 {
			rows := append(g.settled, content.Lines(themes.Text, rest)...)
			g.settled = rows[:len(g.settled)] // The room that append made is kept.
			return rows
		}
		g.settled = append(g.settled, content.Lines(themes.Text, rest[:end])...)
		g.done += next
	}
}

// rowEnd returns where a text's first row ends, and where its second begins. Both are 0 if the row may still grow.
func rowEnd(text string) (end, next int) {
	head := text[:min(len(text), longestRow)]
	if i := strings.IndexByte(head, '\n'); i >= 0 {
		return i, i + 1
	}
	if len(text) <= longestRow {
		return 0, 0
	}
	if i := strings.LastIndexByte(head, ' '); i > 0 {
		return i, i + 1
	}
	end = longestRow
	for end > longestRow-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	return end, end
}
