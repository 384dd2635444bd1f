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

const (
	// second is the unit of every duration.
	second = "second"
	// bareNumber is the unit of a number that counts nothing named.
	bareNumber = "#"
)

// seconds says how long each unit of time is, by its term.
var seconds = map[string]float64{"ms": 0.001, second: 1, "minut": 60, "hour": 3600, "day": 86400}

func (a *amount) excludes(other *amount) bool { return a.most < other.least || other.most < a.least }

// isRange reports whether the amount leaves a choice, as a bound does.
func (a *amount) isRange() bool { return a.least != a.most }

// differsFrom reports whether two amounts count the same thing, and ask for different numbers. Either may be nil.
func (a *amount) differsFrom(other *amount) bool {
	return a != nil && other != nil && a.unit == other.unit && (a.least != other.least || a.most != other.most)
}

// isLongText reports whether the amount asks for a text that nobody would call short. It may be nil.
func (a *amount) isLongText() bool {
	const longText = 300
	return a != nil && a.unit == "word" && a.least >= longText
}

var limitingVerbs = []string{"limit", "cap", "restrict"}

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
	found, _ := amountIn(tokens, &Order{})
	return found != nil
}

// amountIn returns the first quantity among the words of an order, and the words that say it.
// For a ban with a bound, such as "never more than 5", that is the quantity which remains allowed.
func amountIn(tokens []token, order *Order) (*amount, []token) {
	for start, t := range tokens {
		// A number after a word such as "step" counts nothing.
		if !t.shapes(number) || start > 0 && isNumbered(tokens[start-1]) {
			continue
		}
		a, end := &amount{least: t.value, most: t.value}, start+1
		hasTwoEnds := end+1 < len(tokens) && tokens[end+1].is(number) &&
			(hasWord(tokens[end:end+1], "-", "to", "or") || start > 0 && tokens[start-1].spells("between"))
		if hasTwoEnds {
			a.most, end = tokens[end+1].value, end+2
		}
		end = a.readUnit(tokens, start, end)
		if a.unit == "" && start > 0 && hasWord(tokens[start-1:start], "of", "to", "is") && termsOf(tokens[end:]) == nil {
			a.unit, a.isMeasure = bareNumber, true // as in "a width of 80"
		}
		if a.unit == "" {
			continue
		}
		if !hasTwoEnds {
			a.readBound(tokens, start, order)
		}
		if length, isTime := seconds[a.unit]; isTime {
			a.unit, a.least, a.most = second, a.least*length, a.most*length
		}
		return a, tokens[start:end]
	}
	return nil, nil
}

func (a *amount) readBound(tokens []token, at int, order *Order) {
	exceeds := order.Action == "exceed" || hasWord(tokens, "exceed")
	isUpper := slices.ContainsFunc(tokens, isUpperBound) || slices.Contains(limitingVerbs, order.Action)
	isLower := hasWord(tokens, "min", "minimum") || hasWord(tokens[at:min(len(tokens), at+2)], "+")
	if order.Forbids {
		isUpper, isLower = isLower || exceeds || hasWord(tokens, "over", "above"), isUpper
	}
	switch {
	case isUpper:
		a.least, a.isCapped = 0, true
	case isLower:
		a.most = math.Inf(1)
	}
}

func isNumbered(t token) bool {
	return t.lower == "step" || t.lower == "phase" || t.lower == "section" || t.lower == "stage" || t.lower == "tier"
}

// readUnit finds what the number counts: a measure, or the end of the phrase after it, or the word before it.
func (a *amount) readUnit(tokens []token, start, end int) int {
	const longestPhrase = 3
	if end < len(tokens) && isBound(tokens[end]) {
		end++ // as in "ten or more sources"
	}
	for limit := min(len(tokens), end+longestPhrase); end < limit && !a.isMeasure; end++ {
		t := tokens[end]
		isPace := t.choice != nil && t.choice.set.topic == "pace"
		if isPace && a.unit == "" && start > 0 && tokens[start-1].isTerm() {
			a.unit = tokens[start-1].term // as in "questions one at a time"
		}
		if !t.isTerm() || isPace {
			break
		}
		a.unit, a.isMeasure = t.term, t.is(measure)
		if t.isPlural() {
			limit = end + 1 // What follows "two subagents" is no part of their name.
		}
	}
	a.isPace = end < len(tokens) && tokens[end].spells("singly")
	if end+1 < len(tokens) && tokens[end].spells("per") {
		a.per = tokens[end+1].term
	}
	return end
}
