package draw

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func wrapped(text string, width int) (rows []string) {
	for _, row := range (Line{Text(text)}).Wrap(width, Indent(text)) {
		rows = append(rows, strings.TrimRight(row.String(), " "))
	}
	return rows
}

func TestWhereLinesBreak(t *testing.T) {
	for text, want := range map[string]string{
		"[Skill: screen-reader-test]":     "[Skill:|screen-reader-test]",
		"a/accessibility-compliance/b.md": "a/accessibility-|compliance/b.md",
		"- one two three four five six":   "- one two three four|  five six",
		"  12. one two three four five":   "  12. one two three|      four five",
		"- https://example.com/long/path": "- https://|  example.com/long/|  path",
		"abcdefghijklmnopqrstuvwxyz":      "abcdefghijklmnopqrst|uvwxyz",
	} {
		if got := strings.Join(wrapped(text, 20), "|"); got != want {
			t.Errorf("%q wraps as %q, want %q", text, got, want)
		}
	}
}

func TestWrappingKeepsTheTextAndEveryWordThatFits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		width := 8 + random.IntN(30)
		words := make([]string, 1+random.IntN(12))
		for i := range words {
			words[i] = "x" + strings.Repeat([]string{"a", "界", "b/", "c-"}[random.IntN(4)], random.IntN(width/2))
		}
		text := strings.Join(words, " ")
		rows := wrapped(text, width)
		for _, row := range rows {
			if Width(row) > width {
				t.Fatalf("the row %q is wider than %d", row, width)
			}
		}
		if strings.Join(rows, " ") != text {
			t.Fatalf("at %d columns, %q wraps as %q", width, text, rows)
		}
	}
}
