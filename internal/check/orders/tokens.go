package orders

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/words"
)

// token is a word or a mark at a place in a passage.
type token struct {
	*word
	start, end int
	// isCited is set in quotation marks or code, where a word is a thing, and gives the sentence no shape.
	// IsCode tells code from a quotation.
	isCited, isCode bool
	// isJoined is set in a compound, such as "never-ending" or "test-first", whose words give no shape either.
	isJoined bool
}

func (t token) shapes(roles role) bool { return !t.isCited && !t.isJoined && t.is(roles) }

func (t token) spells(lower string) bool { return !t.isCited && !t.isJoined && t.lower == lower }

func (t token) spellsOneOf(lowers []string) bool {
	return !t.isCited && !t.isJoined && slices.Contains(lowers, t.lower)
}

func (t token) isPlural() bool {
	return strings.HasSuffix(t.lower, "s") && !strings.HasSuffix(t.lower, "ss")
}

func (t token) isInflected() bool {
	return t.isPlural() || words.HasAnySuffix(t.lower, "ed", "ing", "ly")
}

func (t token) isParticiple() bool {
	return !t.isCited && (strings.HasSuffix(t.lower, "ed") || t.lower == "run" || t.spellsOneOf(lightParticiples))
}

// marks leads from each sign that matters to the mark that it is read as.
var marks = map[rune]string{
	',': ",", ';': ";", ':': ":", '.': ".", '!': ".", '?': "?", '(': "(", ')': ")", '—': ";", '→': ";", '|': ";",
	'≤': "max", '≥': "min", '<': "max", '>': "min", '+': "+", '%': "%", '&': "and", '=': "is",
}

// tokenize returns the words and marks of a passage, with idioms replaced. They are valid until the next call.
func (r *Reader) tokenize(text string) []token {
	r.tokens = r.tokens[:0]
	var closer rune
	for at := 0; at < len(text); {
		if text[at] == ' ' {
			at++
			continue
		}
		char, size := utf8.DecodeRuneInString(text[at:])
		end, spelling := at+size, ""
		switch {
		case unicode.IsLetter(char) || unicode.IsDigit(char):
			end = endOfWord(text, at)
			spelling = text[at:end]
		case char == closer:
			closer = 0
		case closer == 0 && (char == '`' || char == '"' || char == '“'):
			if closer = char; char == '“' {
				closer = '”'
			}
			if !strings.ContainsRune(text[end:], closer) {
				closer = 0
			}
		case strings.HasPrefix(text[at:], "](") && strings.Contains(text[at:], ")"):
			end = at + strings.IndexByte(text[at:], ')') + 1
		case closer == 0:
			spelling = markAt(text, char, at, end)
		}
		if spelling != "" {
			r.add(text, token{word: r.word(spelling), start: at, end: end, isCited: closer != 0, isCode: closer == '`'})
		}
		at = end
	}
	return r.withoutIdioms(r.tokens)
}

// add appends a token. A prefix, as in "re-run", gives way to the verb that follows it.
func (r *Reader) add(text string, next token) {
	if count := len(r.tokens); count > 0 && text[next.start-1] == '-' && !next.is(mark|number) {
		last := &r.tokens[count-1]
		switch {
		case last.end != next.start-1 || last.is(mark|number):
		case last.is(prefix):
			r.tokens = r.tokens[:count-1]
		default:
			last.isJoined, next.isJoined = true, true
		}
	}
	r.tokens = append(r.tokens, next)
}

func endOfWord(text string, start int) int {
	isNumber := text[start] <= '9'
	for at := start; at < len(text); {
		if lower := text[at] | 0x20; lower >= 'a' && lower <= 'z' && !isNumber {
			at++
			continue
		}
		if text[at] == ' ' {
			return at
		}
		char, size := utf8.DecodeRuneInString(text[at:])
		next, _ := utf8.DecodeRuneInString(text[at+size:])
		switch {
		case unicode.IsDigit(char), unicode.IsLetter(char) && !isNumber:
		case isNumber && (char == '.' || char == ',') && unicode.IsDigit(next):
		case !isNumber && strings.ContainsRune("'’_.", char) && unicode.IsLetter(next):
		default:
			return at
		}
		at += size
	}
	return len(text)
}

// markAt returns the mark that a sign is read as, or "".
func markAt(text string, char rune, at, end int) string {
	before, after := text[:at], text[end:]
	isSpaced := strings.HasSuffix(before, " ") && (strings.HasPrefix(after, " ") || strings.HasPrefix(after, "- "))
	startsNumber := func(rest string) bool {
		rest = strings.TrimLeft(rest, " =")
		return rest != "" && rest[0] >= '0' && rest[0] <= '9'
	}
	switch char {
	case '-', '–':
		if before != "" && startsNumber(before[len(before)-1:]) && startsNumber(after) {
			return "-"
		}
		if isSpaced {
			return ";"
		}
	case '.':
		isShortened := words.HasAnySuffix(before, "e.g", "i.e", " vs", " etc")
		if rest := strings.TrimLeft(after, "*_)"); isShortened || rest != "" && rest[0] != ' ' {
			return ""
		}
	case '=':
		if !isSpaced {
			return ""
		}
	case '<', '>':
		if !startsNumber(after) {
			return ""
		}
	}
	return marks[char]
}

func (r *Reader) withoutIdioms(tokens []token) []token {
	for i := 0; i < len(tokens); i++ {
		for _, candidate := range tokens[i].idioms {
			following := tokens[i+1 : min(len(tokens), i+1+len(candidate.rest))]
			isWord := func(t token, lower string) bool { return t.lower == lower }
			if !slices.EqualFunc(following, candidate.rest, isWord) {
				continue
			}
			whole := tokens[i]
			whole.end, whole.isJoined = tokens[i+len(following)].end, false
			meaning := make([]token, len(candidate.meaning))
			for n, spelling := range candidate.meaning {
				meaning[n] = whole
				meaning[n].word = r.word(spelling)
			}
			tokens = slices.Replace(tokens, i, i+1+len(following), meaning...)
			i += len(meaning) - 1
			break
		}
	}
	r.tokens = tokens
	return tokens
}
