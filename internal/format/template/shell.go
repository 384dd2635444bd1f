package template

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"skillbench/internal/base/work"
)

// Places in a script, besides the three quotes.
const (
	bare       = '('
	arithmetic = '+'
	document   = '<'
	// sealed is a here-document whose quoted end word stops all expansion.
	sealed = '='
)

var (
	wholeNumber  = work.LazyRegexp(`^-?\d+$`)
	documentWord = work.LazyRegexp(`^<<-?[ \t]*(['"\\]?)(\w+)['"]?`)
)

// Shell fills in a shell script. Each value goes in a variable, which the script then names in quotes.
func (s Scope) Shell(script string) (filled string, env []string, err error) {
	var unsafe error
	filled, err = s.fill(script, func(before, value string) string {
		name := fmt.Sprint("SKILL_VALUE_", len(env)+1)
		env = append(env, name+"="+value)
		use := "${" + name + "}"
		switch placeAtEnd(before) {
		case '\'':
			return `'"` + use + `"'`
		case bare, '`':
			return `"` + use + `"`
		case arithmetic:
			if !wholeNumber().MatchString(value) { // the shell would evaluate anything else
				unsafe = fmt.Errorf("%.40q is in $(( )), where only a whole number may be", value)
			}
		case sealed:
			unsafe = errors.New("a value cannot go in a here-document whose end word is quoted; take the quotes off")
		}
		return use
	})
	return filled, env, cmp.Or(unsafe, err)
}

// placeAtEnd returns the quote or other place that is open at the end of a script.
func placeAtEnd(script string) byte {
	open := []byte{bare}
	var coming, reading []string // a here-document's match of documentWord
	for i := 0; i < len(script); i++ {
		c, rest, in := script[i], script[i:], open[len(open)-1]
		inText := in == '"' || in == document
		endsDocument := c == '\n' && (in == document || in == sealed) &&
			strings.HasPrefix(strings.TrimLeft(rest[1:], "\t"), reading[2]+"\n")
		endsQuote := in == c && strings.IndexByte("'\"`", c) >= 0
		endsBracket := c == ')' && (in == bare || in == arithmetic) && len(open) > 1
		switch {
		case c == '\n' && in == bare && coming != nil:
			if isQuoted := coming[1] != ""; isQuoted {
				open = append(open, sealed)
			} else {
				open = append(open, document)
			}
			reading, coming = coming, nil
			i-- // its first line may end it
		case endsDocument || endsQuote || endsBracket:
			open = open[:len(open)-1]
		case in == '\'' || in == sealed:
		case c == '\\':
			i++
		case c == '#' && in == bare && (i == 0 || strings.ContainsRune(" \t\n;", rune(script[i-1]))):
			i += strings.IndexByte(rest+"\n", '\n') - 1
		case in == bare && strings.HasPrefix(rest, "<<<"):
			i += 2
		case in == bare && c == '<' && documentWord().MatchString(rest):
			coming = documentWord().FindStringSubmatch(rest)
			i += len(coming[0]) - 1
		case c == '(' && (!inText || script[i-1] == '$'):
			if in == arithmetic || strings.HasPrefix(rest, "((") {
				open = append(open, arithmetic)
			} else {
				open = append(open, bare)
			}
		case c == '`', !inText && in != arithmetic && (c == '"' || c == '\''):
			open = append(open, c)
		}
	}
	return open[len(open)-1]
}
