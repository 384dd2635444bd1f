// Package words makes the parts of messages: near misses, lists and counts.
package words

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Near returns the known words that word may be a slip for, nearest first.
func Near(word string, known []string) []string {
	word = strings.ToLower(word)
	allowed := min(2, len(word)/3)
	byDistance := make([][]string, allowed+1)
	for _, candidate := range known {
		if gap := len(candidate) - len(word); gap > allowed || -gap > allowed {
			continue
		}
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(word, lower)
		if distance == 2 && allowed > 0 && sameLetters(word, lower) {
			byDistance[1] = slices.Insert(byDistance[1], 0, candidate) // Two swapped letters are the likeliest slip.
		} else if distance <= allowed {
			byDistance[distance] = append(byDistance[distance], candidate)
		}
	}
	return slices.Concat(byDistance...)
}

// WithinOneSlip reports whether two words differ by at most one letter or one swap of letters, ignoring case.
func WithinOneSlip(a, b string) bool {
	const longestLetter = 4 // in bytes
	if gap := len(a) - len(b); gap > longestLetter || -gap > longestLetter {
		return false
	}
	a, b = strings.ToLower(a), strings.ToLower(b)
	distance := levenshtein.ComputeDistance(a, b)
	return distance <= 1 || distance == 2 && sameLetters(a, b)
}

func sameLetters(a, b string) bool {
	x, y := []byte(a), []byte(b)
	slices.Sort(x)
	slices.Sort(y)
	return slices.Equal(x, y)
}

// Hint returns "; did you mean X?" if word is near a known one, else "".
func Hint(word string, known []string) string {
	if near := Near(word, known); len(near) > 0 {
		return "; did you mean " + near[0] + "?"
	}
	return ""
}

// And joins words as "a, b and c".
func And(words []string) string { return join(words, " and ") }

// Or joins words as "a, b or c".
func Or(words []string) string { return join(words, " or ") }

func join(words []string, last string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + last + words[len(words)-1]
}

// Number writes n with commas between thousands.
func Number(n int) string { return english.Sprint(n) }

var english = message.NewPrinter(language.English)

// Count writes "1 skill" or "2 skills".
func Count(n int, noun string) string {
	if n != 1 {
		if stem, ok := strings.CutSuffix(noun, "py"); ok {
			noun = stem + "pie"
		}
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Some is And for the first few of a list, and counts the rest with a noun, as in "a, b and 3 others".
func Some(items []string, most int, noun string) string {
	if len(items) > most+1 {
		items = append(slices.Clone(items[:most]), Count(len(items)-most, noun))
	}
	return And(items)
}

// ShellWord writes a text as one word of a command that the user may paste into a shell.
func ShellWord(text string) string {
	isSpecial := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:@", r)
	}
	if text != "" && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Set returns the set of the words in a text.
func Set(text string) map[string]bool { return SetOf(strings.Fields(text)) }

// SetOf returns the set of some texts.
func SetOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}

// LineAround returns what stands before and after a range on its line, up to reach bytes on each side.
func LineAround(text string, start, end, reach int) (before, after string) {
	before = text[max(0, start-reach):start]
	after, _, _ = strings.Cut(text[end:min(len(text), end+reach)], "\n")
	return before[strings.LastIndexByte(before, '\n')+1:], after
}

// OneLine turns each run of white space into one space, and takes it off both ends.
func OneLine(text string) string {
	var line strings.Builder
	line.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if line.Len() > 0 {
			line.WriteByte(' ')
		}
		line.WriteString(word)
	}
	return line.String()
}

// Excerpt puts a text on one line of at most so many characters, and marks a cut with "…".
func Excerpt(text string, most int) string {
	text = OneLine(text)
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// Shorten is Excerpt, but cuts at the end of a word where it can.
func Shorten(text string, most int) string {
	runes := []rune(OneLine(text))
	if len(runes) <= most {
		return string(runes)
	}
	kept := string(runes[:most])
	if space := strings.LastIndexByte(kept, ' '); space > 0 {
		return strings.TrimRight(kept[:space], ",;:") + "…"
	}
	return Excerpt(text, most)
}

// HasAnySuffix reports whether a text ends with one of the endings.
func HasAnySuffix(text string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// ContainsAny reports whether a text holds one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
