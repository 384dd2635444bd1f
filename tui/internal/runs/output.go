package runs

import (
	"strings"
	"unicode/utf8"

	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/widget"
)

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
