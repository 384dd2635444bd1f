// Package diff compares two texts line by line.
package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Kind says what a Line of a diff is.
type Kind uint8

// The kinds of line.
const (
	Same Kind = iota
	Removed
	Added
	Header
)

// Line is a line of a unified diff, with its sign.
type Line struct {
	Kind Kind
	Text string
}

// Unified returns the difference in the format of diff -u, or "" if there is none.
func Unified(fromName, toName, from, to string) string {
	return udiff.Unified(fromName, toName, from, to)
}

// Lines returns the lines of Unified.
func Lines(fromName, toName, from, to string) []Line {
	return Split(Unified(fromName, toName, from, to))
}

// Split says what each line of a unified diff is.
func Split(unified string) []Line {
	var lines []Line
	for text := range strings.Lines(unified) {
		kind := Same
		switch {
		case strings.HasPrefix(text, "+++ ") && len(lines) > 0 && strings.HasPrefix(lines[len(lines)-1].Text, "--- "):
			kind, lines[len(lines)-1].Kind = Header, Header
		case text[0] == '@' || text[0] == '\\':
			kind = Header
		case text[0] == '-':
			kind = Removed
		case text[0] == '+':
			kind = Added
		}
		lines = append(lines, Line{Kind: kind, Text: strings.TrimSuffix(text, "\n")})
	}
	return lines
}
