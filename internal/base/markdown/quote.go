package markdown

import (
	"strings"

	"skillbench/internal/base/safetext"
)

// Span sets any text as a code span, with marks for its line ends and hidden characters.
func Span(text string) string {
	text = safetext.Line(text)
	if strings.TrimSpace(text) == "" {
		return ""
	}
	ticks := ticksAround(text, 1)
	if strings.ContainsAny(text[:1]+text[len(text)-1:], "` ") {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Cell is Span for a cell of a table, which a bare pipe would end even inside a code span.
func Cell(text string) string {
	// Readers disagree on whether a pipe after two backslashes is escaped, so a space keeps them apart.
	return strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(Span(text))
}

// Fenced sets any text as a block of code in a language.
func Fenced(language, text string) string {
	text = safetext.Block(strings.TrimSuffix(text, "\n"))
	ticks := ticksAround(text, 3)
	return ticks + language + "\n" + text + "\n" + ticks
}

// ticksAround returns a run of backticks that is longer than any in the text.
func ticksAround(text string, fewest int) string {
	length := fewest
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}
