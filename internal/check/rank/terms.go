package rank

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"

	"skillbench/internal/base/words"
)

// isUnspaced reports whether a letter belongs to a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	const prolongedSound = 'ー'
	return r >= 0x0E00 && (r == prolongedSound || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer))
}

func isSpacedLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9'
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd) && !isUnspaced(r)
}

// wordsOf yields the words of a text as they are written. Text without spaces yields each pair of neighbouring letters.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			first, size := utf8.DecodeRuneInString(text)
			goesOn := true
			switch {
			case isSpacedLetter(first):
				size = withSymbols(text, runOf(text, isSpacedLetter))
				goesOn = yield(text[:size])
			case isUnspaced(first):
				size = runOf(text, isUnspaced)
				goesOn = yieldPairs(text[:size], yield)
			}
			if !goesOn {
				return
			}
			text = text[size:]
		}
	}
}

// runOf returns the length in bytes of the letters of one kind with which a text starts.
func runOf(text string, isOfKind func(rune) bool) int {
	for i, r := range text {
		if !isOfKind(r) {
			return i
		}
	}
	return len(text)
}

// withSymbols lengthens a word of one letter by the symbols of a name such as C++ or F#.
func withSymbols(text string, size int) int {
	for _, symbols := range []string{"++", "#"} {
		if size == 1 && strings.HasPrefix(text[1:], symbols) {
			return size + len(symbols)
		}
	}
	return size
}

func yieldPairs(run string, yield func(string) bool) bool {
	for start := 0; ; {
		_, first := utf8.DecodeRuneInString(run[start:])
		_, second := utf8.DecodeRuneInString(run[start+first:])
		end := start + first + second
		if !yield(run[start:end]) {
			return false
		}
		if end == len(run) {
			return true
		}
		start += first
	}
}

// stemsOf returns the forms under which a word is matched: its stem, and for readFile also those of read and file.
// A word that says nothing of a subject has none.
func stemsOf(word string) []string {
	var stems []string
	add := func(part string) {
		if plain := fold(part); plain != "" && !stopWords[plain] {
			stems = append(stems, english.Stem(plain, true))
		}
	}
	add(word)
	if parts := camelParts(word); len(parts) > 1 {
		for _, part := range parts {
			if len(part) > 2 {
				add(part)
			}
		}
	}
	return stems
}

// fold removes the differences of case, width and accents.
func fold(word string) string {
	const firstAccent, lastAccent = '\u0300', '\u036f'
	return strings.Map(func(r rune) rune {
		if r >= firstAccent && r <= lastAccent {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(word))
}

// camelParts splits parseHTTPHeader into parse, HTTP and Header.
func camelParts(word string) []string {
	isUpper := func(i int) bool { return word[i] >= 'A' && word[i] <= 'Z' }
	var parts []string
	start := 0
	for i := 1; i < len(word); i++ {
		endsAcronym := i+2 < len(word) && !isUpper(i+1)
		if isUpper(i) && (!isUpper(i-1) || endsAcronym) {
			parts = append(parts, word[start:i])
			start = i
		}
	}
	return append(parts, word[start:])
}

// stopWords are English grammar, and the words with which descriptions and requests are framed.
var stopWords = words.Set(`
	a about all also am an and any are as ask asked asks at be been being both but by can could d did do does doesn
	doing don down e each etc for from g get going got had has have having he help here how i if in into is isn it
	its just let like ll m make may me mention mentions might more most must my need needs no not of off on one
	only or other our out over own please re s same says shall she should skill skills so some such t than that the
	their them then there these they this those to too trigger triggers up us use used user users using ve very via
	want wants was we were what when where which who whom why will with would you your`)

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
