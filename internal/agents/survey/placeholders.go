package survey

import (
	"regexp"
	"strings"

	"skillbench/internal/base/work"
)

// Placeholders finds what an agent replaces in a skill's text. It tries its pattern only where one can start, because
// a search with the pattern over whole bodies would take most of a survey's time.
type Placeholders struct{ anchored func() *regexp.Regexp }

// NewPlaceholders takes a pattern whose matches start with a dollar sign or the backslashes before one,
// with !` or with ```!.
func NewPlaceholders(pattern string) Placeholders {
	return Placeholders{anchored: work.LazyRegexp("^(?:" + pattern + ")")}
}

// In returns where each placeholder of a text starts and ends.
func (p Placeholders) In(text string) [][2]int {
	var found [][2]int
	next := map[byte]int{'$': -1, '!': -1}
	for from, done := 0, 0; ; {
		for sign, at := range next {
			if at < from {
				next[sign] = indexFrom(text, from, sign)
			}
		}
		sign := min(next['$'], next['!'])
		if sign == len(text) {
			return found
		}
		from = sign + 1
		if match, isMatch := p.around(text, done, sign); isMatch {
			found = append(found, match)
			from, done = match[1], match[1]
		}
	}
}

// indexFrom returns the place of a byte from an offset on, or else the length of the text.
func indexFrom(text string, from int, sign byte) int {
	if at := strings.IndexByte(text[from:], sign); at >= 0 {
		return from + at
	}
	return len(text)
}

// around returns the placeholder that the $ or ! at an offset belongs to. None starts before done.
func (p Placeholders) around(text string, done, sign int) (match [2]int, isMatch bool) {
	first, end := sign, len(text)
	switch before := text[done:sign]; {
	case text[sign] == '$':
		first = done + len(strings.TrimRight(before, `\`))
		end = sign + 1
		for end < len(text) && !strings.ContainsRune(" \n$", rune(text[end])) {
			end++
		}
	case strings.HasSuffix(before, "```"):
		first -= len("```")
	case !strings.HasPrefix(text[sign:], "!`"):
		return match, false
	}
	// An agent may take every backslash before the sign, or only the last, or none.
	for _, start := range []int{first, max(first, sign-1), sign} {
		if at := p.anchored().FindStringIndex(text[start:end]); at != nil {
			return [2]int{start, start + at[1]}, true
		}
		if start == sign {
			break
		}
	}
	return match, false
}
