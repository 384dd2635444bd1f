// Package orders reads what a text tells a model to do or not to do, on any subject, and compares the orders of two
// texts. It knows English only, and everything that it says is a guess.
package orders

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"skillbench/internal/base/words"
)

// Order is one thing that a sentence or a label asks for, or forbids.
type Order struct {
	// Line is the line of the file on which the order stands, and Text is its sentence as it is written.
	Line int    `json:"line"`
	Text string `json:"text"`
	// Action is empty for a label, such as "No emoji".
	Action    string `json:"action"`
	Object    string `json:"object"`
	Forbids   bool   `json:"forbids"`
	Quantity  string `json:"quantity,omitempty"`
	Condition string `json:"condition,omitempty"`

	// action is the term of a verb that says more than that its object is wanted.
	action string
	// things are the terms of each object, and scope those that say where or for what the order holds.
	things [][]string
	scope  []string
	// wanted are the terms of its objects and of its means, and rejected those that it turns down in their favour.
	wanted, rejected []string
	// earlier and later are the terms of two steps, if the order says which comes first.
	earlier, later []string
	// premise holds the terms of its condition.
	premise []string
	// terms are those of the action, the things and the scope, in order, and spellings are the words that they are written as.
	terms     []string
	spellings []string
	// label holds the terms of the label before the order, and title those of the heading above it.
	label, title []string
	isUnderName  bool
	// passage holds the terms of all the orders in its paragraph or list item.
	passage  []string
	choices  []*choice
	amount   *amount
	strength strength
	// isSoft is set for a preference, which leaves room for its opposite.
	isSoft bool
	// isOutright is set for a ban that says never, not, no or avoid, and for a demand that has a verb or a must.
	isOutright bool
	// isNarrowed is set if the order holds only for some of its objects, as in "questions that the code answers".
	isNarrowed bool
	// isExclusive is set for a demand with "only", which limits its action more than it asks for it.
	isExclusive bool
	// isSetOff is set for an order that opens a list item or stands in bold, as rules do.
	isSetOff bool
	// isStanding is set if a word such as "every", "always" or "must" makes the order a rule.
	isStanding bool
	// isEverywhere is set for a word such as "anywhere", beside which a scope is only an example.
	isEverywhere bool
	// isLiteral is set if its object is written as code.
	isLiteral          bool
	isInHeadingOrTable bool
}

// AwaitsTheUser reports whether the order is to ask the user, or to wait for the user.
func (o Order) AwaitsTheUser() bool {
	asksOrWaits := o.action == "ask" || o.Action == "wait"
	return asksOrWaits && !o.Forbids && o.isOutright && strings.Contains(strings.ToLower(o.Object), "user")
}

// strength says how sure it is that a text is an order.
type strength int

const (
	// fragment is a list item or a label without a verb.
	fragment strength = iota
	plain
	stressed
)

// Text is the orders of one text.
type Text struct {
	Orders []Order
	// IsForeign is set if the text does not seem to be in English, so that its orders were not read.
	IsForeign bool

	// byTerm returns an index from each term, and each set of alternatives, to the orders that have it.
	byTerm func() map[string][]int32
	// firm are the orders that can clash, and firmByTerm is byTerm for them.
	firm       []int32
	firmByTerm map[string][]int32
	// pivots are the terms, and the sets of alternatives, of which an order must have one to clash with a firm one.
	pivots map[string]bool
	// sentences holds the text of each order.
	sentences map[string]bool
}

// Read returns the orders in a body, which starts on firstLine of its file.
func (r *Reader) Read(body string, firstLine int) *Text {
	return r.read(body, firstLine, func(token) bool { return true })
}

// ReadAgainst is Read for a caller that wants only the Clashes with some other texts. It saves time by passing over
// each passage that has no word on which one of those could turn.
func (r *Reader) ReadAgainst(body string, firstLine int, others ...*Text) *Text {
	return r.read(body, firstLine, func(t token) bool {
		for _, other := range others {
			if other.pivots[t.term] || t.choice != nil && other.pivots[t.choice.set.choices] {
				return true
			}
		}
		return false
	})
}

func (r *Reader) read(body string, firstLine int, matters func(token) bool) *Text {
	var language languageTally
	r.orders = r.orders[:0]
	r.eachPassage(body, firstLine, func(p passage) {
		tokens := r.tokenize(p.text)
		language.add(tokens)
		// "Read-only" forbids edits without naming them.
		if slices.ContainsFunc(tokens, func(t token) bool { return t.isJoined && t.lower == "only" || matters(t) }) {
			r.orders = appendOrders(r.orders, p, tokens)
		}
	})
	text := &Text{
		Orders:     slices.Clone(r.orders),
		IsForeign:  language.isForeign(),
		firmByTerm: map[string][]int32{},
		pivots:     map[string]bool{},
		sentences:  make(map[string]bool, len(r.orders)),
	}
	for i := range text.Orders {
		order := &text.Orders[i]
		text.sentences[order.Text] = true
		if order.isOutright || order.amount != nil || order.choices != nil {
			text.firm = append(text.firm, int32(i))
			order.addTo(text.firmByTerm, int32(i))
			order.markPivots(text.pivots)
		}
	}
	text.byTerm = sync.OnceValue(func() map[string][]int32 {
		index := map[string][]int32{}
		for _, i := range text.all() {
			text.Orders[i].addTo(index, i)
		}
		return index
	})
	return text
}

// all returns the index of each order.
func (t *Text) all() []int32 {
	indexes := make([]int32, len(t.Orders))
	for i := range indexes {
		indexes[i] = int32(i)
	}
	return indexes
}

// addTo enters the order, which has the place i in its text, under each of its keys.
func (o *Order) addTo(index map[string][]int32, i int32) {
	for key := range o.keys {
		if indexed := index[key]; len(indexed) == 0 || indexed[len(indexed)-1] != i {
			index[key] = append(indexed, i)
		}
	}
}

func (o *Order) markPivots(pivots map[string]bool) {
	for key := range o.keys {
		if key == o.action || !isCommon(key) {
			pivots[key] = true
		}
	}
	if o.amount != nil {
		pivots[o.amount.unit] = true
	}
	if o.amount != nil && o.amount.unit == second {
		for unit := range seconds {
			pivots[unit] = true
		}
	}
	for _, term := range slices.Concat(o.earlier, o.later, o.rejected) {
		pivots[term] = true
	}
	if o.action == "ask" {
		pivots["approv"] = true // Waiting until the user approves is asking.
	}
	if slices.Contains(o.terms, "short") {
		pivots["word"] = true // A number of words may ask for a long text.
	}
}

// keys yields what another order may share with this one.
func (o *Order) keys(yield func(string) bool) {
	for _, terms := range [][]string{o.terms, o.rejected} {
		for _, term := range terms {
			if !yield(term) {
				return
			}
		}
	}
	for _, c := range o.choices {
		if !c.set.needsSubject && !yield(c.set.choices) {
			return
		}
	}
}

// languageTally counts the letters of a text's prose, and those of them that are in common English words.
type languageTally struct{ all, english int }

func (l *languageTally) add(tokens []token) {
	for _, t := range tokens {
		if t.isCited || t.is(mark|number) {
			continue
		}
		l.all += t.end - t.start
		// A short word, such as "a" or "no", is common in other languages too.
		if t.is(verb|shaping|common|familiar) && len(t.lower) > 2 && t.lower[0] < unicode.MaxASCII {
			l.english += t.end - t.start
		}
	}
}

func (l languageTally) isForeign() bool { return l.all > 30 && l.english*5 < l.all }

// appendOrders reads each sentence of a passage.
func appendOrders(found []Order, p passage, tokens []token) []Order {
	// A mark of disapproval makes an item a mistake, unless it says itself what not to do.
	isMarkedWrong := words.ContainsAny(p.text[:min(len(p.text), 8)], "❌", "✗", "🚫")
	// "B) Never ask again" is an answer that the user is offered.
	isAnswer := len(p.text) > 2 && unicode.IsUpper(rune(p.text[0])) && p.text[1] == ')'
	if isAnswer || strings.HasPrefix(p.text, "~~") || strings.HasPrefix(p.text, "'") {
		return found
	}
	first := len(found)
	s := sentence{passage: p}
	s.forbidding = s.forbidding || isMarkedWrong
	for start := 0; start < len(tokens); {
		length := slices.IndexFunc(tokens[start:], func(t token) bool { return t.spells(".") || t.spells("?") })
		end := len(tokens)
		if length >= 0 {
			end = start + length + 1
		}
		if !tokens[end-1].spells("?") {
			from, to := 0, len(p.text)
			if start > 0 {
				from = tokens[start-1].end
				from += len(p.text[from:]) - len(strings.TrimLeft(p.text[from:], "*_) "))
				from = len(strings.TrimRight(p.text[:from], "*_"))
			}
			if end < len(tokens) {
				to = tokens[end-1].end
				to += len(p.text[to:]) - len(strings.TrimLeft(p.text[to:], "*_)"))
			}
			s.text = strings.TrimSpace(p.text[min(from, to):to])
			found = s.appendOrders(found, tokens[start:end])
		}
		if s.muted {
			break
		}
		start, s.isLater, s.forbidding = end, true, false
	}
	shareTerms(found[first:])
	return found
}

// shareTerms tells each order of a passage what the whole passage speaks of.
func shareTerms(orders []Order) {
	const mostTerms = 40
	if len(orders) < 2 {
		return
	}
	var all []string
	for i := range orders {
		for _, term := range orders[i].terms {
			if len(all) < mostTerms && !slices.Contains(all, term) {
				all = append(all, term)
			}
		}
	}
	for i := range orders {
		orders[i].passage = all
	}
}

// termsOf returns the terms of the words that say something of a subject, each once.
func termsOf(tokens []token) (terms []string) {
	for _, t := range tokens {
		if t.isTerm() && !slices.Contains(terms, t.term) {
			terms = append(terms, t.term)
		}
	}
	return terms
}

func (t token) isTerm() bool {
	// In code, a small word is a flag or a value.
	if t.isCode && t.is(article) {
		return true
	}
	return !t.is(shaping|lightVerb) && (len(t.lower) > 1 || t.lower == "%") && !isBound(t) && t.lower != "or" &&
		t.lower != "e.g" && t.lower != "without"
}
