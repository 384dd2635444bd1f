package editor

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/preview"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// markDifferences takes the rows of what is sent for a file, which already mark what is added, replaced and cut. It
// puts the lines that are not sent among them, and sums up all four kinds.
func markDifferences(rows []widget.Row, sent preview.Text, path, text string) (marked []widget.Row, summary string) {
	lines := strings.Split(text, "\n")
	isFile := sameFileAs(path)
	missing := linesNotSent(sent, lines, isFile)
	summary = sumUp(sent, len(missing))
	width, end := 4, len(rows)
	for i, row := range rows {
		if isFile(row.From.Path) {
			rows[i].From.Path = path // An agent may reach the file through a link.
			width, end = row.Gutter.Width(), i+1
		}
	}
	addUpTo := func(line int) {
		for ; len(missing) > 0 && missing[0] < line; missing = missing[1:] {
			marked = append(marked, widget.Row{
				Gutter: draw.Line{draw.In(themes.Bad, fmt.Sprintf("%*s ", width-1, "−"))},
				Line:   draw.Line{draw.Muted("⟦" + words.Shorten(lines[missing[0]-1], longestDropped) + "⟧")},
				From:   pane.Place{Path: path, Line: missing[0]},
			})
		}
	}
	for _, row := range rows[:end] {
		if row.From.Path == path {
			addUpTo(row.From.Line)
		}
		marked = append(marked, row)
	}
	addUpTo(len(lines) + 1)
	return append(marked, rows[end:]...), summary
}

// longestDropped bounds what is shown of a line that is not sent. All of it is in the text beside the preview.
const longestDropped = 32

// sameFileAs returns a test of whether a path leads to the same file as this one.
func sameFileAs(path string) func(other string) bool {
	known := map[string]bool{path: true, "": false}
	return func(other string) bool {
		if _, isKnown := known[other]; !isKnown {
			known[other] = paths.Real(other) == paths.Real(path)
		}
		return known[other]
	}
}

// linesNotSent returns the numbers of the lines with text of which nothing is sent or replaced.
func linesNotSent(sent preview.Text, lines []string, isFile func(string) bool) (missing []int) {
	isSent := map[int]bool{}
	// at is the line on which the last text of the file ended, and so the one on which a replacement starts.
	at := 0
	for _, segment := range sent {
		text := segment.Was
		switch {
		case segment.Origin == preview.FromFile && isFile(segment.Path):
			at, text = segment.Line, segment.Text
		case segment.Origin == preview.Cut || text == "":
			continue
		case at == 0:
			first, _, _ := strings.Cut(text, "\n")
			at = 1 + slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, first) })
		}
		for part := range strings.SplitSeq(text, "\n") {
			isSent[at] = isSent[at] || part != ""
			at++
		}
		at--
	}
	for i, line := range lines {
		if !isSent[i+1] && strings.TrimSpace(line) != "" {
			missing = append(missing, i+1)
		}
	}
	return missing
}

// sumUp counts the differences, each after the sign that marks it.
func sumUp(sent preview.Text, dropped int) string {
	added, replaced, cut := 0, 0, 0
	for _, segment := range sent {
		switch {
		case segment.Origin == preview.Cut:
			cut++
		case segment.Was != "":
			replaced++
		case segment.Origin != preview.FromFile && strings.TrimSpace(segment.Text) != "":
			added++
		}
	}
	var parts []string
	add := func(format string, count int) {
		if count > 0 {
			parts = append(parts, fmt.Sprintf(format, count))
		}
	}
	add("✂ %d cut", cut)
	add("→ %d replaced", replaced)
	add("− %d dropped", dropped)
	add("+ %d added", added)
	if parts == nil {
		return "sent as it is"
	}
	return strings.Join(parts, "  ")
}

// pointAt returns the rows with a sign in the gutter of the one that comes from a place.
func pointAt(rows []widget.Row, place pane.Place) []widget.Row {
	at := slices.IndexFunc(rows, func(row widget.Row) bool { return row.From == place && len(row.Gutter) > 0 })
	if at < 0 {
		return rows
	}
	rows = slices.Clone(rows)
	rows[at].Gutter = draw.Line{draw.In(themes.Accent, strings.TrimSuffix(rows[at].Gutter.String(), " ")+"›")}
	return rows
}
