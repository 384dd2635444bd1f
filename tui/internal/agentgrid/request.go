package agentgrid

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app/composing"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/words"
	"skillbench/preview"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// requestPage shows an agent's first request: as a list of its parts, or as their exact text.
type requestPage struct {
	host                    Host
	open, typing, showsText bool
	prompt                  widget.Input
	// subagent is empty for the agent's own request.
	subagent    string
	parts, text widget.Pager
	job         pane.Job
	report      inspect.ContextReport
}

// requestRows is a request, ready to be shown. The Tag of a part's rows is its number, from 1.
type requestRows struct {
	report      inspect.ContextReport
	parts, text []widget.Row
}

const promptHeight = 3

func textAbovePrompt(room draw.Size) draw.Rect { return draw.Rect{W: room.W, H: room.H - promptHeight} }

func (p *requestPage) resize(room draw.Size) {
	p.parts.Resize(textAbovePrompt(room).Inner().Size())
	p.text.Resize(textAbovePrompt(room).Inner().Size())
}

func (p *requestPage) pager() *widget.Pager {
	if p.showsText {
		return &p.text
	}
	return &p.parts
}

func (p *requestPage) show(view *survey.View, room draw.Size) {
	ask := survey.Ask{Prompt: p.prompt.Value(), Subagent: p.subagent}
	width := textAbovePrompt(room).Inner().W
	follow := p.host.Agents().ViewOf
	pane.Latest(p.host, &p.job, func() requestRows {
		follow(view.Profile) // The watch follows only the files of the views that were asked for.
		report, err := inspect.Context(view, ask)
		if err != nil && ask.Subagent != "" { // The subagent is gone, or is another agent's.
			report, err = inspect.Context(view, survey.Ask{Prompt: ask.Prompt})
		}
		if err != nil {
			return requestRows{parts: content.Failure(err)}
		}
		return requestRows{report: report, parts: overviewRows(view, report, width), text: exactRows(view, report)}
	}, func(rows requestRows) {
		p.report, p.subagent = rows.report, rows.report.Subagent
		p.parts.Set(rows.parts)
		p.text.Set(rows.text)
	})
}

func overviewRows(view *survey.View, report inspect.ContextReport, width int) []widget.Row {
	var shares []composing.Block
	for _, share := range report.Shares {
		shares = append(shares, composing.Block{Part: preview.Part{Skill: string(share.Kind)}, Tokens: share.Tokens})
	}
	var rows []widget.Row
	for _, line := range content.CostBar(shares, width-1, 2) {
		rows = append(rows, content.Say(line...))
	}
	rows = append(rows, content.Heading(draw.Muted("in the order sent")))
	for i, part := range report.Parts {
		figures := fmt.Sprintf("%7s %3d%%  ", words.Number(part.Tokens), report.Percent(part.Tokens))
		row := content.Say(draw.Text(figures), draw.Muted(fmt.Sprintf("%-14s", part.Kind)), fileSpan(view, part.Path))
		row.From, row.Tag = placeOf(part), i+1
		rows = append(rows, row.AsLink())
	}
	section := func(title string, body []widget.Row) {
		if len(body) > 0 {
			rows = append(rows, content.Section(draw.Muted(title), body)...)
		}
	}
	section("findings", findingRows(view, report))
	section("left out or cut", leftOutRows(view, report))
	var uncounted []widget.Row
	for _, thing := range report.Uncounted {
		uncounted = append(uncounted, fileLink(view, thing.Path, 1, draw.Muted("  "+thing.Kind+" "+thing.Name)))
	}
	section("not counted, because only a run would show what they add", uncounted)
	return append(rows, widget.Row{}, content.Say(draw.Muted(inspect.ContextCaveat)))
}

func fileSpan(view *survey.View, path string) draw.Span {
	if path == "" {
		return draw.Space(0)
	}
	return draw.Text(view.Env.Short(path))
}

// fileLink returns a row that names a file, and on which the file can be edited.
func fileLink(view *survey.View, path string, line int, after ...draw.Span) widget.Row {
	row := content.Say(append([]draw.Span{fileSpan(view, path)}, after...)...)
	row.From = pane.Place{Path: path, Line: line}
	return row.AsLink()
}

func findingRows(view *survey.View, report inspect.ContextReport) (rows []widget.Row) {
	for _, d := range report.Findings {
		rows = append(rows, fileLink(view, d.Path, d.Line, draw.In(themes.RoleOf(d.Severity), "  "+d.Message)))
		rows = append(rows, content.Labelled(draw.Space(1), 4, draw.Muted("fix: "+d.Remedy)))
	}
	return rows
}

func leftOutRows(view *survey.View, report inspect.ContextReport) (rows []widget.Row) {
	const mostFiles = 50
	for _, group := range inspect.ByReason(report.LeftOut) {
		for _, left := range group[:min(len(group), mostFiles)] {
			rows = append(rows, fileLink(view, left.Path, 1))
		}
		if more := len(group) - mostFiles; more > 0 {
			rows = append(rows, content.Labelled(draw.Space(1), 2, draw.Text("and "+words.Number(more)+" more")))
		}
		rows = append(rows, content.Labelled(draw.Space(1), 4, draw.Muted(view.Env.ShortIn(group[0].Reason))))
	}
	return rows
}

// placeOf returns where a part's own text starts.
func placeOf(part inspect.ContextPart) pane.Place {
	for _, segment := range part.Segments {
		if part.Path != "" && segment.Path == part.Path {
			return pane.Place{Path: part.Path, Line: max(1, segment.Line)}
		}
	}
	return pane.Place{Path: part.Path, Line: 1}
}

func exactRows(view *survey.View, report inspect.ContextReport) (rows []widget.Row) {
	for i, part := range report.Parts {
		cost := draw.Muted(" · " + words.Count(part.Tokens, "token"))
		label := draw.Line{draw.In(themes.Blue, string(part.Kind)+" "), fileSpan(view, part.Path), cost}
		heading := content.Heading(label...)
		heading.From = placeOf(part)
		section := []widget.Row{heading}
		if part.Kind == survey.SkillCatalog {
			section = append(section, entryRows(view, part.Segments)...)
		} else {
			section = append(section, content.Exact(part.Segments)...)
		}
		for n := range section {
			section[n].Tag = i + 1
		}
		rows = append(rows, section...)
	}
	return rows
}

func (p *requestPage) handler(a *action.Action, changed func()) pane.Handler {
	if p.typing {
		return pane.When(a == action.Accept || a == action.Cancel, func() { p.typing = false })
	}
	if handler := p.pager().Handler(a); handler.Applies() || p.pager().Typing() {
		return handler
	}
	switch a {
	case action.Close:
		return pane.Do(func() { p.open, p.showsText = p.showsText, false })
	case action.Explain:
		row, _ := p.parts.Link()
		return pane.When(!p.showsText, func() { p.read(row) })
	case action.TypeArguments:
		return pane.Do(func() { p.typing = true })
	case action.NextSubagent:
		return pane.Unless(len(p.report.Subagents) == 0, "this agent has no subagent of yours", func() {
			names := append([]string{""}, p.report.Subagents...)
			p.subagent = names[(slices.Index(names, p.subagent)+1)%len(names)]
			p.parts.Rewind()
			p.text.Rewind()
			changed()
		})
	case action.Edit:
		at := p.place()
		return pane.Unless(at.Path == "", "this part has no single file of yours", func() { p.host.Edit(at) })
	case action.Copy:
		return pane.Do(func() { p.host.Copy("the request", p.report.Text()) })
	}
	return pane.Handler{}
}

// read opens the exact text at the part of a row.
func (p *requestPage) read(row widget.Row) {
	p.showsText = true
	p.text.ShowTag(max(1, row.Tag))
}

func (p *requestPage) place() pane.Place {
	if p.showsText {
		at, _ := p.text.Place()
		return at
	}
	row, _ := p.parts.Link()
	return row.From
}

func (p *requestPage) isTyping() bool { return p.open && (p.typing || p.pager().Typing()) }

// typeIn reports whether the prompt has changed.
func (p *requestPage) typeIn(msg tea.Msg) bool {
	if !p.typing {
		p.pager().Type(msg)
		return false
	}
	return p.prompt.Type(msg)
}

func (p *requestPage) mouse(m pane.Mouse, room draw.Size) {
	p.pager().Scroll(m.Scroll())
	if row, isHit := p.pager().ClickedLink(m, textAbovePrompt(room).Inner()); isHit && row.Tag > 0 {
		p.read(row)
	}
}

func (p *requestPage) view(room draw.Size, column int) pane.Frame {
	title := " · first request"
	if p.report.Subagent != "" {
		title += " of the subagent " + p.report.Subagent
	}
	if p.report.Assumed != "" {
		title += ", as if installed"
	}
	box := draw.Box{
		Title:   draw.Line{draw.Title(agents.Profiles()[column].Name), draw.Muted(title)},
		Corner:  draw.Line{draw.Text(words.Count(p.report.Tokens, "token"))},
		Foot:    draw.Line{draw.Muted("← → another agent")},
		Focused: !p.typing,
	}
	area := textAbovePrompt(room)
	frame := p.pager().View(box, area)
	field, cursor := p.prompt.View(room.W - 4)
	below := draw.Titled("Prompt", p.typing).Around(draw.Block{field}, draw.Size{W: room.W, H: promptHeight})
	frame.Block = append(frame.Block, below...)
	if p.typing {
		frame.Cursor = &draw.Point{X: 2 + cursor, Y: area.H + 1}
	}
	return frame
}
