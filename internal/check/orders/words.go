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
	familiar
	wholeThing
	measure
	aspect
	// lightStem is any form of a light verb, which may also be a noun.
	lightStem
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
}

var numberWords = map[string]float64{
	"one": 1, "single": 1, "two": 2, "three": 3, "four": 4, "five": 5,
	"six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
	"twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "fifty": 50,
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
		emphatic: emphasis, conditional: conditions, linking: linkingWords,
		preposition: prepositions, article: articles,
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
	sets := slices.Clone(choiceSets)
	for _, choices := range opposites {
		sets = append(sets, choiceSet{choices: choices, isLoose: true, needsSubject: true})
	}
	for i := range sets {
		for alternative := range strings.FieldsSeq(sets[i].choices) {
			synonyms := strings.Split(alternative, "/")
			chosen := &choice{set: &sets[i], name: stem(synonyms[0])}
			for _, synonym := range synonyms {
				l.terms[stem(synonym)], l.choices[stem(synonym)] = chosen.name, chosen
			}
		}
	}
	stemmed := map[role]string{
		common: commonWords, familiar: familiarWords, wholeThing: wholes, measure: measures, aspect: aspects,
		lightStem: lightVerbs,
	}
	for r, list := range stemmed {
		for lower := range strings.FieldsSeq(list) {
			l.rolesOfStems[l.termOf(lower)] |= r
		}
	}
	l.indexIdioms()
	l.weighTerms()
	return l
})

// The weights of terms.
const (
	slight   = 0.3
	ordinary = 0.6
	broad    = 0.9
	rare     = 1.0
	telling  = 1.6
)

func (l *lexicon) weighTerms() {
	l.weights = map[string]float64{}
	for term, roles := range l.rolesOfStems {
		if roles&(common|measure) != 0 {
			l.weights[term] = slight
		} else if roles&familiar != 0 {
			l.weights[term] = ordinary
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
		if chosen.set.needsSubject {
			continue
		}
		if l.weights[chosen.name] = telling; chosen.set.topic == "extent" || chosen.set.topic == "length" {
			l.weights[chosen.name] = ordinary
		}
	}
}

func (l *lexicon) termOf(lower string) string {
	stemmed := stem(lower)
	return cmp.Or(l.terms[stemmed], stemmed)
}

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
	// wait_for is waitFor, and the stemmer does not know that APIs are more than one API.
	bare := strings.ReplaceAll(w.lower, "_", "")
	if acronym := strings.TrimSuffix(spelling, "s"); len(acronym) > 1 && acronym == strings.ToUpper(acronym) {
		bare = strings.ToLower(acronym)
	}
	w.term = l.termOf(bare)
	w.choice = l.choices[w.term]
	w.roles, w.idioms = l.roles[w.lower]|l.rolesOfStems[w.term], l.idioms[w.lower]
	first, _ := utf8.DecodeRuneInString(spelling)
	w.isCapital = unicode.IsUpper(first)
	digits := strings.ReplaceAll(spelling, ",", "")
	if value, err := strconv.ParseFloat(digits, 64); err == nil && unicode.IsDigit(first) {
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
