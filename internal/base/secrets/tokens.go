package secrets

import (
	"regexp"
	"strings"

	"skillbench/internal/base/work"
)

// token is a piece of a text that matters to the search for private keys.
type token struct {
	run
	kind tokenKind
	// startsLine and endsLine are set if no other token stands before it, or after it, on its line.
	startsLine, endsLine bool
}

type tokenKind int

const (
	// filler is whatever frames the lines of a key: indentation, quotes, signs of comments, and the armour's fields.
	filler tokenKind = iota
	lineBreak
	word
	heading
	footer
	hunkHead
	// publicHeading opens a block that is no secret, such as a certificate.
	publicHeading
)

// marks are the tokens that are neither a word nor one character. Each is tried only at its first characters.
var marks = []struct {
	kind    tokenKind
	starts  string
	pattern func() *regexp.Regexp
}{
	{kind: heading, starts: "-", pattern: work.LazyRegexp(`^(?:-----|---- )BEGIN ` + keyLabel)},
	{kind: footer, starts: "-", pattern: work.LazyRegexp(`^(?:-----|---- )END ` + keyLabel)},
	{kind: publicHeading, starts: "-", pattern: work.LazyRegexp(`^-----BEGIN `)},
	{kind: heading, starts: "P", pattern: work.LazyRegexp(`^Private-Lines: \d+`)},
	{kind: hunkHead, starts: "@", pattern: work.LazyRegexp(`^@@ -[\d,]+ \+[\d,]+ @@`)},
	{kind: lineBreak, starts: `\%&<`, pattern: work.LazyRegexp(`^(?:\\+[nr]|%0[AD]|&#(?:x[AD]|1[03]);|<br>)`)},
	{kind: filler, starts: `\`, pattern: work.LazyRegexp(`^\\+(?:[tbf]|u[[:xdigit:]]{4}| No newline at end of file)`)},
	{kind: filler, starts: "&<", pattern: work.LazyRegexp(`^(?:&#?\w+;|</?[a-z-]+[ >])`)},
	{kind: filler, starts: "+PD", pattern: work.LazyRegexp(`^\+?(?:Proc-Type|DEK-Info): [A-Z0-9,-]+`)},
	{kind: filler, starts: "+VC", pattern: work.LazyRegexp(`^\+?(?:Version|Comment): (?:[^\s\\%&]{1,39} )*`)},
}

const keyLabel = `[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)? ?-{4,5}`

// tokensOf returns the words in base 64 of a text, and the marks that open and close a key.
func tokensOf(text string) []token {
	var tokens []token
	startsLine := true
	for at := 0; at < len(text); {
		kind, length := readToken(text[at:])
		found := token{run: run{start: at, end: at + length}, kind: kind, startsLine: startsLine, endsLine: true}
		at += length
		if kind == lineBreak {
			startsLine = true
		}
		if kind == lineBreak || kind == filler {
			continue
		}
		if startsLine && text[found.start] == '+' {
			found.start++ // It may be the sign of a diff.
		}
		if !startsLine {
			tokens[len(tokens)-1].endsLine = false
		}
		tokens, startsLine = append(tokens, found), false
	}
	return tokens
}

func readToken(text string) (tokenKind, int) {
	const longestMark = 200
	if text[0] == '\n' || text[0] == '\r' {
		return lineBreak, 1
	}
	length := wordLength(text)
	isEscapedWord := text[0] == '\\' && length > 0
	for _, mark := range marks {
		if isEscapedWord || strings.IndexByte(mark.starts, text[0]) < 0 {
			continue
		}
		if match := mark.pattern().FindString(text[:min(len(text), longestMark)]); match != "" {
			return mark.kind, len(match)
		}
	}
	if strings.Trim(text[:length], "+/=") == "" {
		return filler, max(1, length)
	}
	return word, length
}

// escapedSign is a sign of base 64 as some writers of JSON escape it.
var escapedSign = work.LazyRegexp(`^\\+(?:/|u00(?i:2b|2f|3d))`)

func wordLength(text string) int {
	const longestEscape = 12
	length := 0
	for length < len(text) {
		step := 0
		switch c := text[length]; {
		case c == '\\':
			step = len(escapedSign().FindString(text[length:min(len(text), length+longestEscape)]))
		case c == '+' || c == '/' || c == '=' || inKey[c] && c != '-' && c != '_':
			step = 1
		}
		if step == 0 {
			break
		}
		length += step
	}
	return length
}
