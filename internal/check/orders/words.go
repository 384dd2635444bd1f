package orders

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"

	"skillbench/internal/base/words"
)

// role is what a word does in a sentence. A word may have several.
type role uint32

const (
	verb role = 1 << iota
	lightVerb
	negator
	ban
	modal
	opener
	emphatic
	conditional
	linking
	preposition
	article
	filler
	prefix
	common
	wholeThing
	measure
	mutingTitle
	listingTitle
	forbiddingTitle
	number
	mark

	// shaping words give a sentence its form, and say nothing of its subject.
	shaping = negator | ban | modal | opener | conditional | linking | preposition | article | filler | number | mark
)

// word is what is known of one spelling.
type word struct {
	lower string
	// term is the same for all forms and synonyms of the word.
	term  string
	roles role
	value float64
	// isCapital is set if the spelling starts with a capital letter.
	isCapital bool
	choice    *choice
	// idioms are those that start with the word, the longest first.
	idioms []idiom
}

func (w *word) is(roles role) bool { return w.roles&roles != 0 }

// choice is one alternative of a set.
type choice struct {
	set  *choiceSet
	name string
}

type idiom struct{ rest, meaning []string }

// lexicon is the vocabularies, indexed.
type lexicon struct {
	roles, rolesOfStems map[string]role
	// terms, concepts and choices go by a word's stem.
	terms    map[string]string
	concepts map[string]concept
	choices  map[string]*choice
	idioms   map[string][]idiom
	// weights holds those of the terms that are more or less telling than an unknown word.
	weights map[string]float64
	// sparing is the term of the words that ask for little of a thing.
	sparing string
}

var numberWords = map[string]float64{
	"one": 1, "single": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
}

// stem keeps apart the words whose stems would mislead, such as "comprehension" and "comprehensive".
func stem(lower string) string {
	if singular := strings.TrimSuffix(lower, "s"); slices.Contains(unstemmed, singular) {
		return singular + "!"
	}
	return english.Stem(lower, true)
}

var theLexicon = sync.OnceValue(func() *lexicon {
	l := &lexicon{
		roles: map[string]role{}, rolesOfStems: map[string]role{}, terms: map[string]string{},
		concepts: map[string]concept{}, choices: map[string]*choice{}, idioms: map[string][]idiom{},
	}
	for r, list := range map[role]string{
		verb: verbs, lightVerb: lightVerbs, negator: negators, ban: bans, modal: modals, opener: openers,
		emphatic: emphasis, conditional: conditions, linking: linkingWords, preposition: prepositions, article: articles,
		filler: fillers, prefix: prefixes, mutingTitle: mutingTitles, listingTitle: listingTitles,
		forbiddingTitle: forbiddingTitles,
	} {
		for lower := range strings.FieldsSeq(list) {
			l.roles[lower] |= r
		}
	}
	for _, c := range concepts {
		all := strings.Fields(c.words)
		l.concepts[stem(all[0])] = c
		for _, synonym := range all {
			l.terms[stem(synonym)] = stem(all[0])
		}
	}
	for subject := range strings.FieldsSeq(subjects) {
		l.concepts[stem(subject)] = concept{words: subject}
	}
	for i := range choiceSets {
		for alternative := range strings.FieldsSeq(choiceSets[i].choices) {
			synonyms := strings.Split(alternative, "/")
			chosen := &choice{set: &choiceSets[i], name: stem(synonyms[0])}
			for _, synonym := range synonyms {
				l.terms[stem(synonym)], l.choices[stem(synonym)] = chosen.name, chosen
			}
		}
	}
	for r, list := range map[role]string{common: commonWords, wholeThing: wholes, measure: measures} {
		for lower := range strings.FieldsSeq(list) {
			l.rolesOfStems[l.termOf(lower)] |= r
		}
	}
	l.indexIdioms()
	l.weighTerms()
	l.sparing = l.termOf("sparingly")
	return l
})

func (l *lexicon) weighTerms() {
	const telling, broad, slight = 1.8, 1.1, 0.3
	l.weights = map[string]float64{}
	for term, roles := range l.rolesOfStems {
		if roles&(common|measure) != 0 {
			l.weights[term] = slight
		}
	}
	for term, c := range l.concepts {
		switch {
		case l.rolesOfStems[term]&common != 0:
		case c.isBroad:
			l.weights[term] = broad
		default:
			l.weights[term] = telling
		}
	}
	for _, chosen := range l.choices {
		l.weights[chosen.name] = telling
	}
}

func (l *lexicon) termOf(lower string) string { return cmp.Or(l.terms[stem(lower)], stem(lower)) }

func (l *lexicon) indexIdioms() {
	for phrase, meaning := range idioms {
		all := strings.Fields(phrase)
		l.idioms[all[0]] = append(l.idioms[all[0]], idiom{rest: all[1:], meaning: strings.Fields(meaning)})
	}
	for _, starting := range l.idioms {
		slices.SortFunc(starting, func(a, b idiom) int { return len(b.rest) - len(a.rest) })
	}
}

// Reader reads the orders of texts, and remembers the words that it has seen. The zero value is ready.
// It is for one goroutine at a time.
type Reader struct {
	known  map[string]*word
	tokens []token
	orders []Order
}

func (r *Reader) word(spelling string) *word {
	if w := r.known[spelling]; w != nil {
		return w
	}
	l, spelling := theLexicon(), strings.Clone(spelling)
	w := &word{lower: strings.ReplaceAll(strings.ToLower(spelling), "’", "'")}
	w.term, w.choice = l.termOf(w.lower), l.choices[stem(w.lower)]
	w.roles, w.idioms = l.roles[w.lower]|l.rolesOfStems[w.term], l.idioms[w.lower]
	first, _ := utf8.DecodeRuneInString(spelling)
	w.isCapital = unicode.IsUpper(first)
	if value, err := strconv.ParseFloat(strings.ReplaceAll(spelling, ",", ""), 64); err == nil && unicode.IsDigit(first) {
		w.roles, w.value = number, value
	} else if value, isNumber := numberWords[w.lower]; isNumber {
		w.roles, w.value = number, value
	} else if !unicode.IsLetter(first) && !unicode.IsDigit(first) && first != '%' {
		w.roles = mark
	}
	if r.known == nil {
		r.known = map[string]*word{}
	}
	r.known[spelling] = w
	return w
}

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

// marks leads from each sign that matters to the mark that it is read as.
var marks = map[rune]string{
	',': ",", ';': ";", ':': ":", '.': ".", '!': ".", '?': "?", '(': "(", ')': ")", '—': ";", '→': ";", '|': ";",
	'≤': "max", '≥': "min", '<': "max", '>': "min", '+': "+", '%': "%", '&': "and",
}

// tokenize returns the words and marks of a passage, with idioms replaced. They are valid until the next call.
func (r *Reader) tokenize(text string) []token {
	r.tokens = r.tokens[:0]
	var closer rune
	for at := 0; at < len(text); {
		char, size := utf8.DecodeRuneInString(text[at:])
		end, spelling := at+size, ""
		switch {
		case char == ' ':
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
	if count := len(r.tokens); count > 0 && !next.is(mark|number) {
		last := &r.tokens[count-1]
		switch {
		case text[last.end:max(last.end, next.start)] != "-" || last.is(mark|number):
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
		if isShortened || strings.TrimLeft(after, "*_)") != "" && !strings.HasPrefix(strings.TrimLeft(after, "*_)"), " ") {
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
			if !slices.EqualFunc(following, candidate.rest, func(t token, lower string) bool { return t.lower == lower }) {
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
