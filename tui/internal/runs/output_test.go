package runs

import (
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"skillbench/internal/run/engine"
	"skillbench/tui/internal/draw"
)

// streamed returns a tab that has been drawn after each piece of a stage's text.
func streamed(piece string, count int) *Tab {
	tab := New(nil, nil, nil)
	tab.room, tab.cancel = draw.Size{W: 80, H: 24}, func() {}
	tab.hear(news{event: engine.Event{Kind: engine.Started, Stage: 1, Result: &engine.StageResult{}}}, engine.Order{})
	for range count {
		tab.hear(news{event: engine.Event{Kind: engine.Streamed, Stage: 1, Text: piece}}, engine.Order{})
		tab.show()
	}
	return tab
}

func TestStreamedTextIsShownWhole(t *testing.T) {
	for between, piece := range map[string]string{"\n": "one\n\ntwo ", " ": strings.Repeat("word ", 50), "": strings.Repeat("語", 100)} {
		var lines []string
		for _, row := range streamed(piece, 40).rows() {
			line := row.Line.String()
			if len(line) > longestRow || !utf8.ValidString(line) {
				t.Errorf("a row of %d bytes is too long, or is cut within a character", len(line))
			}
			lines = append(lines, line)
		}
		if strings.Join(lines, between) != strings.Repeat(piece, 40) {
			t.Errorf("pieces of %q are shown as %q", piece, lines)
		}
	}
}

func TestMemoryGrowsInStepWithAStream(t *testing.T) {
	for _, piece := range []string{strings.Repeat("word\n", 40), strings.Repeat("word ", 40)} {
		allocated := func(count int) uint64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			streamed(piece, count)
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		if few, many := allocated(100), allocated(800); many > 16*few {
			t.Errorf("8 times the pieces of %q took %d times the memory", piece[:5], many/few)
		}
	}
}
