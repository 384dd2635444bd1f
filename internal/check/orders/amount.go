package orders

import (
	"math"
	"slices"
)

// amount is a quantity that an order asks for.
type amount struct {
	least, most float64
	// unit is the term of what is counted. IsMeasure is set if it says nothing of the subject, as "words" does not.
	unit      string
	isMeasure bool
	// per is the term after "per", if there is one.
	per string
	// isPace is set for so many at a time.
	isPace bool
	// isCapped is set if the order says "at most" in some way.
	isCapped bool
}

func (a *amount) excludes(other *amount) bool { return a.most < other.least || other.most < a.least }

// differsFrom reports whether two amounts count the same thing, and ask for different numbers. Either may be nil.
func (a *amount) differsFrom(other *amount) bool {
	return a != nil && other != nil && a.unit == other.unit && (a.least != other.least || a.most != other.most)
}

// isLongText reports whether the amount asks for a text that nobody would call short. It may be nil.
func (a *amount) isLongText() bool {
	const longText = 300
	return a != nil && a.unit == "word" && a.least >= longText
}

func isUpperBound(t token) bool {
	switch t.lower {
	case "max", "maximum", "under", "within", "below", "exceed", "limit", "cap":
		return true
	}
	return false
}

func isLowerBound(t token) bool { return t.lower == "min" || t.lower == "minimum" || t.lower == "+" }

func isBound(t token) bool { return isUpperBound(t) || isLowerBound(t) }

func hasQuantity(tokens []token) bool {
	found, _ := amountIn(tokens)
	return found != nil
}

// amountIn returns the first quantity among some words, and the words that say it.
func amountIn(tokens []token) (*amount, []token) {
	for start, t := range tokens {
		// A number after a word such as "step" counts nothing.
		if !t.shapes(number) || start > 0 && isNumbered(tokens[start-1]) {
			continue
		}
		a, end := &amount{least: t.value, most: t.value}, start+1
		isRange := end+1 < len(tokens) && hasWord(tokens[end:end+1], "-", "to", "or") && tokens[end+1].is(number)
		if isRange {
			a.most, end = tokens[end+1].value, end+2
		}
		if end = a.readUnit(tokens, start, end); a.unit == "" {
			continue
		}
		a.isCapped = slices.ContainsFunc(tokens, isUpperBound)
		switch {
		case isRange:
		case a.isCapped:
			a.least = 0
		case slices.ContainsFunc(tokens, isLowerBound):
			a.most = math.Inf(1)
		}
		return a, tokens[start:end]
	}
	return nil, nil
}

func isNumbered(t token) bool {
	return t.lower == "step" || t.lower == "phase" || t.lower == "section" || t.lower == "stage" || t.lower == "tier"
}

// readUnit finds what the number counts: a measure, or the end of the phrase after it, or the word before it.
func (a *amount) readUnit(tokens []token, start, end int) int {
	const longestPhrase = 3
	for limit := min(len(tokens), end+longestPhrase); end < limit && !a.isMeasure; end++ {
		t := tokens[end]
		if t.choice != nil && t.choice.set.topic == "pace" && a.unit == "" && start > 0 && tokens[start-1].isTerm() {
			a.unit = tokens[start-1].term // as in "questions one at a time"
		}
		if !t.isTerm() || t.choice != nil && !t.is(measure) {
			break
		}
		a.unit, a.isMeasure = t.term, t.is(measure)
	}
	a.isPace = end < len(tokens) && tokens[end].spells("singly")
	if end+1 < len(tokens) && tokens[end].spells("per") {
		a.per = tokens[end+1].term
	}
	return end
}
