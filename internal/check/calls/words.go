package calls

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// reach bounds each look around a candidate, so that one long line stays linear.
const reach = 160

// marks set a name off from the words around it.
const marks = "`*\"'"

// places yields each offset at which text has a byte.
func places(text string, c byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at++ {
			next := strings.IndexByte(text[at:], c)
			if at += next; next < 0 || !yield(at) {
				return
			}
		}
	}
}

// byteAt returns a line feed for an offset outside the text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return '\n'
	}
	return text[at]
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isAlphanumeric(c byte) bool { return isLetter(c) || c >= '0' && c <= '9' }

// isNameRune leaves out the scripts that are written without spaces, as their words touch a name.
func isNameRune(r rune) bool {
	const endOfAlphabets = 0x0800
	if r < utf8.RuneSelf {
		return isAlphanumeric(byte(r)) || r == '-' || r == '_'
	}
	return r < endOfAlphabets && unicode.IsLetter(r)
}

// nameEnd returns the end of the name that starts at an offset. A colon between two words is part of it.
func nameEnd(text string, start int) int {
	end := start
	for end < len(text) && end-start < reach {
		r, size := utf8.DecodeRuneInString(text[end:])
		if !isNameRune(r) && (r != ':' || end == start || !isAlphanumeric(byteAt(text, end+1))) {
			break
		}
		end += size
	}
	return end
}

// nameStart returns the start of the name that ends at an offset.
func nameStart(text string, end int) int {
	start := end
	for start > 0 && end-start < reach {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		if !isNameRune(r) && (r != ':' || start == end || !isAlphanumeric(byteAt(text, start-2))) {
			break
		}
		start -= size
	}
	return start
}

// IsWholeName reports whether no letter, digit, hyphen or underscore touches a range of a text.
func IsWholeName(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return !isNameRune(before) && !isNameRune(after)
}

// isName refuses a number, an option and the stump of a pattern such as plan-*.
func isName(word string) bool {
	const longest = 130 // a plugin's name and a skill's
	if word == "" || len(word) > longest || isOneOf(word[0], "-_") || isOneOf(word[len(word)-1], "-_") {
		return false
	}
	return strings.ContainsFunc(word, unicode.IsLetter)
}

// IsCompound reports whether a name has several words, so that it is hardly written by chance.
func IsCompound(name string) bool { return strings.ContainsAny(name, "-_:") }

// opensWord reports whether a word may start at an offset: after a space or an opening sign, with any marks between.
func opensWord(text string, at int) bool {
	for start := at; start-at < 4 && isOneOf(byteAt(text, at-1), marks); {
		at--
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	if at == 0 || before >= utf8.RuneSelf {
		return !isNameRune(before)
	}
	return isOneOf(byte(before), " \t\n([|")
}

// closesWord reports whether a name ends at an offset, and does not go on as a path, a file's name, a query or code.
func closesWord(text string, at int) bool {
	switch next := byteAt(text, at); next {
	case '.', '?', '#':
		return !isAlphanumeric(byteAt(text, at+1))
	default:
		return !isOneOf(next, "/=<{[(@$")
	}
}

// isMarked reports whether a name stands alone in backticks, in bold or in quotes.
func isMarked(text string, start, end int) bool {
	before := byteAt(text, start-1)
	return isOneOf(before, marks) && byteAt(text, end) == before
}

// isCodeOrBold is isMarked without quotes and italics, which set off all kinds of words.
func isCodeOrBold(text string, start, end int) bool {
	return isMarked(text, start, end) && text[end] == '`' ||
		strings.HasSuffix(text[:start], "**") && strings.HasPrefix(text[end:], "**")
}

// skipBack returns the offset before those bytes of a set that end at an offset.
func skipBack(text string, at int, set string) int {
	for limit := max(0, at-reach); at > limit && isOneOf(text[at-1], set); {
		at--
	}
	return at
}

// skip returns the offset after those bytes of a set that start at an offset.
func skip(text string, at int, set string) int {
	for limit := min(len(text), at+reach); at < limit && isOneOf(text[at], set); {
		at++
	}
	return at
}

// wordBefore returns the word of the same line that precedes an offset, and where that word starts.
func wordBefore(text string, at int) (word string, start int) {
	end := skipBack(text, at, marks+" :")
	start = nameStart(text, end)
	return text[start:end], start
}

// wordAfter returns the word of the same line that follows an offset, in lower case.
func wordAfter(text string, at int) string {
	start := skip(text, at, marks+" ")
	return strings.ToLower(text[start:nameEnd(text, start)])
}
