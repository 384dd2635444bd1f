// Package wordmatch draws the parts of a word match that the Evals tab and the editor share.
package wordmatch

import (
	"strconv"

	"skillbench/internal/base/words"
	"skillbench/internal/check/rank"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
)

// Request returns a test request on one line, marked if it should not load the skill.
func Request(query string, shouldTrigger bool) draw.Line {
	if shouldTrigger {
		return draw.Line{draw.Text(words.OneLine(query))}
	}
	return draw.Line{draw.In(themes.Violet, "not: "), draw.Text(words.OneLine(query))}
}

// Place shows a skill's place in a word match, after a sign that says whether the case wants it there.
func Place(place int, passes bool) draw.Span {
	text := "#" + strconv.Itoa(place)
	if place == 0 {
		text = "none"
	} else if place > rank.KeptRivals {
		text = "#" + strconv.Itoa(rank.KeptRivals+1) + "+"
	}
	if passes {
		return draw.In(themes.Good, "✓ "+text)
	}
	return draw.In(themes.Bad, "✗ "+text)
}

// WithWords returns a text in which each form of the words is set off.
func WithWords(text string, words []string) draw.Line {
	var line draw.Line
	end := 0
	for _, span := range rank.Shared(text, words) {
		from := max(end, span.From) // Pairs of letters overlap.
		line = append(line, draw.Text(text[end:from]), draw.In(themes.Accent, text[from:span.To]).With(draw.Underline))
		end = span.To
	}
	return append(line, draw.Text(text[end:]))
}
