package markdown

import (
	"slices"
	"strings"
)

// Replacement is new text for the bytes of a text from Start up to End.
type Replacement struct {
	Start, End int
	Text       string
}

// Replace applies replacements. Of those that overlap, the first counts.
func Replace(text string, replacements []Replacement) string {
	slices.SortStableFunc(replacements, func(a, b Replacement) int { return a.Start - b.Start })
	var out strings.Builder
	done := 0
	for _, r := range replacements {
		if r.Start >= done {
			out.WriteString(text[done:r.Start] + r.Text)
			done = r.End
		}
	}
	return out.String() + text[done:]
}
