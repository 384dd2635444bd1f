package compose

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"skillbench/internal/check/tension"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
)

const (
	// narrowestColumn is the least width at which two quotations stand side by side.
	narrowestColumn = 28
	// indent is the room before a quotation, in which a link has its arrow.
	indent = 2
	// A shared word stands between these marks, so that it shows without colour.
	openMark, closeMark = "«", "»"
)

// quoteRows quotes both lines of a pair, side by side if there is room. Unless isWhole, long lines are cut short.
func quoteRows(pair tension.Pair, width int, isWhole bool) []widget.Row {
	quote := func(line tension.Line, width, mostRows int) draw.Block {
		if isWhole {
			return quotation(line, marked(line.Text, pair.Shared), width)
		}
		return excerpt(line, marked(line.Text, pair.Shared), width, mostRows)
	}
	if column := content.ColumnWidth(width); column >= narrowestColumn {
		return content.SideBySide(quote(pair.Lines[0], column, 4), quote(pair.Lines[1], column, 4), width)
	}
	return content.Rows(append(quote(pair.Lines[0], width, 3), quote(pair.Lines[1], width, 3)...))
}

// indented moves rows to where the text of a link starts.
func indented(rows []widget.Row) []widget.Row {
	for i := range rows {
		rows[i].Gutter = draw.Line{draw.Space(indent)}
	}
	return rows
}

func placeOf(line tension.Line) string { return fmt.Sprintf("%s:%d", line.Skill, line.Line) }

func quotation(line tension.Line, text draw.Line, width int) draw.Block {
	return slices.Concat(draw.Line{draw.Text(placeOf(line)).With(draw.Bold), draw.Space(1)}, text).Wrap(width, 1)
}

// excerpt is a quotation of at most so many rows. It drops the start of the text if no shared word would show.
func excerpt(line tension.Line, text draw.Line, width, mostRows int) draw.Block {
	rows := quotation(line, text, width)
	if len(rows) <= mostRows {
		return rows
	}
	hasMark := func(row draw.Line) bool { return strings.Contains(row.String(), openMark) }
	if first := slices.IndexFunc(rows, hasMark); first >= mostRows {
		rows = slices.Concat(draw.Block{withEllipsis(rows[0], width)}, rows[min(first, len(rows)-mostRows+1):])
	}
	if len(rows) > mostRows {
		rows = append(rows[:mostRows-1], withEllipsis(rows[mostRows-1], width))
	}
	return rows
}

func withEllipsis(row draw.Line, width int) draw.Line {
	return slices.Concat(row, draw.Line{draw.Muted("…")}).Clip(width)
}

// marked sets off the shared words of a sentence, and leaves out the asterisks of bold type.
func marked(text string, shared []string) draw.Line {
	isBetweenWords := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if strings.Count(text, "**")%2 == 0 && !strings.ContainsAny(text, "`/") {
		text = strings.ReplaceAll(text, "**", "")
	}
	var wanted []string
	for _, phrase := range shared {
		wanted = append(wanted, strings.FieldsFunc(strings.ToLower(phrase), isBetweenWords)...)
	}
	var line draw.Line
	done, end := 0, 0
	for word := range strings.FieldsFuncSeq(text, isBetweenWords) {
		start := end + strings.Index(text[end:], word)
		end = start + len(word)
		if slices.Contains(wanted, strings.ToLower(word)) {
			line = append(line, draw.Text(text[done:start]), draw.In(themes.Accent, openMark+word+closeMark))
			done = end
		}
	}
	return append(line, draw.Text(text[done:]))
}
