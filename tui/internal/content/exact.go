// Package content turns the program's results into rows for a pager. Its
// functions can be slow, so panes call them in jobs.
package content

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app/composing"
	"skillbench/preview"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// longestRow splits a huge line, so that the pager never wraps much more than it shows.
const longestRow = 4096

// originLooks gives the colour and the gutter's sign of text that is not from a file.
var originLooks = map[preview.Origin]struct {
	role themes.Role
	sign string
}{
	preview.Generated:   {role: themes.Violet, sign: "+"},
	preview.FromUser:    {role: themes.Good, sign: ">"},
	preview.Placeholder: {role: themes.Warn, sign: "?"},
}

// Exact shows model-facing text. The gutter has a file's line number, + for
// generated text, > for the user's and ? for a placeholder.
func Exact(text preview.Text) []widget.Row {
	last := 0
	for _, segment := range text {
		last = max(last, segment.Line+strings.Count(segment.Text, "\n"))
	}
	b := rowBuilder{digits: max(3, len(fmt.Sprint(last))), state: Syntax{zone: bodyZone}}
	for i, segment := range text {
		if segment.Was != "" {
			b.row.Line = append(b.row.Line, replaced(segment))
		}
		lines := strings.Split(segment.Text, "\n")
		for n, line := range lines {
			if n > 0 {
				b.end()
			}
			b.add(segment, n, line, n < len(lines)-1 || i == len(text)-1)
		}
	}
	b.end()
	return b.rows
}

// replaced marks what a segment stands in for, which is not part of the text.
func replaced(segment preview.Segment) draw.Span {
	if segment.Origin == preview.Cut {
		return draw.In(themes.Bad, "⟦✂ "+segment.Was+"⟧").With(draw.Reverse)
	}
	if segment.Origin == preview.Placeholder {
		return draw.Space(0)
	}
	return draw.In(themes.Warn, "⟦"+segment.Was+"→⟧").With(draw.Reverse)
}

// File shows a text file as it is, from its first line.
func File(path, text string) []widget.Row {
	return Exact(preview.Text{{Text: text, Origin: preview.FromFile, Path: path, Line: 1}})
}

type rowBuilder struct {
	rows   []widget.Row
	row    widget.Row
	sign   string
	digits int
	state  Syntax
}

func (b *rowBuilder) end() {
	if b.row.From.Line > 0 {
		b.sign = fmt.Sprint(b.row.From.Line)
	}
	b.row.Gutter = draw.Line{draw.In(themes.Border, fmt.Sprintf("%*s ", b.digits, b.sign))}
	b.row.Hang = draw.Indent(b.row.Line.String())
	b.rows = append(b.rows, b.row)
	b.row, b.sign = widget.Row{}, ""
}

func (b *rowBuilder) add(segment preview.Segment, n int, line string, endsLine bool) {
	for len(line) > longestRow {
		cut := longestRow
		for cut > longestRow-utf8.UTFMax && !utf8.RuneStart(line[cut]) {
			cut--
		}
		b.add(segment, n, line[:cut], false)
		b.end()
		line = line[cut:]
	}
	if segment.Origin != preview.FromFile {
		b.addOther(segment, line, endsLine)
		return
	}
	b.row.From = pane.Place{Path: segment.Path, Line: segment.Line + n}
	start := 0
	for _, r := range b.state.Colour(line) {
		if r.End > start {
			b.row.Line = append(b.row.Line, draw.Marked(r.Role, line[start:r.End], endsLine && r.End == len(line))...)
		}
		start = r.End
	}
	b.state = b.state.Next(line)
}

func (b *rowBuilder) addOther(segment preview.Segment, line string, endsLine bool) {
	if line == "" {
		return
	}
	look := originLooks[segment.Origin]
	marked := draw.Marked(look.role, line, endsLine)
	if segment.Origin == preview.Placeholder || segment.Was != "" {
		marked = marked.With(draw.Reverse)
	}
	b.row.Line = append(b.row.Line, marked...)
	if b.sign == "" {
		b.sign = look.sign
	}
}

// Verdict shows how a file fares in an agent, and why.
func Verdict(verdict survey.Verdict) []widget.Row {
	var rows []widget.Row
	label := draw.Label(verdict.State).With(draw.Bold)
	for _, reason := range verdict.Reasons {
		rows = append(rows, Labelled(label, 10, draw.Text(reason)))
		label = draw.Space(1)
	}
	return rows
}

// Invocation shows what an agent sends, or why it sends nothing.
func Invocation(invocation survey.Invocation, err error) []widget.Row {
	if err != nil {
		return Failure(err)
	}
	var rows []widget.Row
	for _, note := range invocation.Notes {
		rows = append(rows, Say(draw.In(themes.Warn, note)))
	}
	for _, part := range invocation.Parts {
		rows = append(rows, Section(draw.In(themes.Blue, part.Role), Exact(part.Text))...)
	}
	return rows
}

// Request shows a stage's blocks under their labels. A row's Tag is its block.
func Request(blocks []composing.Block) []widget.Row {
	var rows []widget.Row
	for i, block := range blocks {
		start := len(rows)
		rows = append(rows, Section(draw.In(blockRole(i), block.Label), Exact(block.Text))...)
		if block.Role == "user" && i < len(blocks)-1 && blocks[i+1].Role == "user" {
			rows = append(rows, widget.Row{}) // A blank line joins the parts of the message.
		}
		for n := range rows[start:] {
			rows[start+n].Tag = i
		}
	}
	return rows
}

func blockRole(i int) themes.Role {
	roles := []themes.Role{themes.Blue, themes.Pink, themes.Orange, themes.Cyan, themes.Violet, themes.Good}
	return roles[i%len(roles)]
}
