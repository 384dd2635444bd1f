package content

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// Say returns a row of spans.
func Say(spans ...draw.Span) widget.Row { return widget.Row{Line: spans} }

// Lines returns a row for each line of text.
func Lines(role themes.Role, text string) []widget.Row {
	var rows []widget.Row
	for line := range strings.SplitSeq(text, "\n") {
		rows = append(rows, Say(draw.In(role, strings.ReplaceAll(line, "\t", "    "))))
	}
	return rows
}

// Heading returns a divider with a label.
func Heading(label ...draw.Span) widget.Row { return widget.Row{Line: label, Rule: true} }

// Section returns rows below a heading.
func Section(label draw.Span, rows []widget.Row) []widget.Row {
	return append([]widget.Row{Heading(label)}, rows...)
}

// Labelled returns a row whose text wraps beside a label of a fixed width.
func Labelled(label draw.Span, width int, text ...draw.Span) widget.Row {
	return widget.Row{Gutter: append(draw.Line{label}.Fit(width-1), draw.Space(1)), Line: text}
}

var signs = map[model.Severity]string{model.Error: "✗", model.Warning: "!", model.Info: "i"}

// Sign returns the mark of a severity, which tells it without colour too.
func Sign(severity model.Severity) draw.Span {
	return draw.In(themes.RoleOf(severity), signs[severity])
}

// Findings shows diagnostics with their remedies.
func Findings(found []model.Diagnostic) []widget.Row {
	var rows []widget.Row
	for _, d := range found {
		row := Labelled(Sign(d.Severity), 2, draw.In(themes.RoleOf(d.Severity), d.Message))
		if inFile := !strings.HasPrefix(d.Path, "<"); inFile && d.Line > 0 {
			row.Line = append(row.Line, draw.Muted(fmt.Sprintf(" (line %d)", d.Line)))
			row.From = pane.Place{Path: d.Path, Line: d.Line}
		}
		rows = append(rows, row)
		if d.Remedy != "" {
			rows = append(rows, Labelled(draw.Space(1), 2, draw.Muted("fix: "+d.Remedy)))
		}
	}
	return rows
}

// Failure shows an error.
func Failure(err error) []widget.Row {
	return []widget.Row{Labelled(Sign(model.Error), 2, draw.In(themes.Bad, err.Error()))}
}

// Diff shows a unified diff in colour, with the changed words in reverse video.
func Diff(lines []diff.Line) []widget.Row {
	roles := map[diff.Kind]themes.Role{diff.Removed: themes.Bad, diff.Added: themes.Good, diff.Header: themes.Muted}
	rows := make([]widget.Row, len(lines))
	for i, parts := range diff.Parts(lines) {
		rows[i].Hang = 1
		for n, part := range parts {
			endsLine := n == len(parts)-1 && len(lines[i].Text) > 1
			spans := draw.Marked(roles[lines[i].Kind], part.Text, endsLine)
			if part.IsChanged {
				spans = spans.With(draw.Reverse)
			}
			rows[i].Line = append(rows[i].Line, spans...)
		}
	}
	return rows
}

// Cost says what a text costs, and which tokenizer counted, in at most width columns.
func Cost(count, width int) string {
	text := words.Count(count, "token")
	notes := []string{" (" + tokens.Tokenizer + "; an estimate for other models)", " (" + tokens.Tokenizer + ")"}
	for _, longer := range notes {
		if len(text+longer) <= width {
			return text + longer
		}
	}
	return text
}

// SourceLine shows the part of a line around a column, with that character marked.
func SourceLine(text string, number, column int) widget.Row {
	const context = 160
	runes := []rune(text)
	at := min(max(0, column-1), len(runes))
	next := min(at+1, len(runes))
	line := slices.Concat(
		draw.Marked(themes.Text, string(runes[max(0, at-context):at]), false),
		draw.Marked(themes.Bad, string(runes[at:next]), false).With(draw.Reverse),
		draw.Marked(themes.Text, string(runes[next:min(len(runes), next+context)]), false),
	)
	return widget.Row{Gutter: draw.Line{draw.Muted(fmt.Sprintf("%4d ", number))}, Line: line}
}

// DomainWidth fits any domain, the mark of a guess, and a space.
const DomainWidth = 10

// Domain shows a skill's declared domain, or else its guessed one with the mark of a guess, or else nothing.
func Domain(skill *model.Skill) draw.Span {
	if skill.SIP.Domain != "" {
		return draw.Label(skill.SIP.Domain)
	}
	return GuessedDomain(app.GuessOf(skill).Domain)
}

// GuessedDomain shows a domain with the mark of a guess.
func GuessedDomain(domain model.Domain) draw.Span {
	if domain == "" {
		return draw.Span{}
	}
	return draw.In(themes.RoleOf(domain), app.Guess{Domain: domain}.Marked())
}

// Guess shows a guess with the words that led to it.
func Guess(g app.Guess) widget.Row {
	return Labelled(GuessedDomain(g.Domain), DomainWidth, draw.Text(g.Skill), draw.Muted(", from "+g.Evidence()))
}

// Origin shows in the user's words where a copy lies, in the colour of its layer.
func Origin(s *layers.Snapshot, c layers.Copy) draw.Span {
	return draw.In(themes.RoleOf(c.Layer), query.OriginOf(s, c))
}

// Key returns a row that offers a key.
func Key(a *action.Action, width int, text string) widget.Row {
	return Labelled(draw.In(themes.Accent, a.Key(false)), width, draw.Text(text))
}

const columnDivider = " │ "

// ColumnWidth returns the width of each of the two columns of SideBySide.
func ColumnWidth(width int) int { return max(1, (width-draw.Width(columnDivider))/2) }

// SideBySide wraps two runs of paragraphs into two columns.
func SideBySide(left, right []draw.Line, width int) []widget.Row {
	size := draw.Size{W: ColumnWidth(width)}
	var columns [2]draw.Block
	for i, paragraphs := range [2][]draw.Line{left, right} {
		for _, paragraph := range paragraphs {
			columns[i] = append(columns[i], paragraph.Wrap(size.W, 0)...)
		}
		size.H = max(size.H, len(columns[i]))
	}
	between := slices.Repeat(draw.Block{{draw.Muted(columnDivider)}}, size.H)
	return Rows(draw.Beside(columns[0].Fit(size), between, columns[1].Fit(size)))
}

// Rows returns a row for each line of a block.
func Rows(block draw.Block) []widget.Row {
	rows := make([]widget.Row, len(block))
	for i, line := range block {
		rows[i].Line = line
	}
	return rows
}
