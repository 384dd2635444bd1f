package rank

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Span is a range of bytes of a text.
type Span struct{ From, To int }

// Shared returns where a text has any form of the words, such as those of a Match.
func Shared(text string, words []string) []Span {
	var wanted []string
	for _, word := range words {
		wanted = append(wanted, stemsOf(word)...)
	}
	isWanted := func(stem string) bool { return slices.Contains(wanted, stem) }
	var spans []Span
	searchFrom := 0
	for word := range wordsOf(text) {
		from := searchFrom + strings.Index(text[searchFrom:], word)
		if slices.ContainsFunc(stemsOf(word), isWanted) {
			spans = append(spans, Span{From: from, To: from + len(word)})
		}
		searchFrom = from + len(word)
		if first, size := utf8.DecodeRuneInString(word); isUnspaced(first) {
			searchFrom = from + size // The next pair of letters starts with the second of this one.
		}
	}
	return spans
}
