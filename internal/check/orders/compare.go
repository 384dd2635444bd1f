package orders

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"skillbench/model"
)

// Pair is two orders of two texts that speak of the same thing.
type Pair struct {
	First, Second *Order
	// Shared are the words of both sentences that they have in common, or that are alternatives, as they are written.
	Shared []string
	// Clash says why both cannot be obeyed. It is empty if the two are merely related.
	Clash Clash
	// Topic names what they are about, and Domain is the one whose owner decides that, if it is known.
	Topic  string
	Domain model.Domain
	// Score is the higher, the likelier the two conflict.
	Score float64
	// Group tells apart the comparisons whose pairs a caller gives to Best together.
	Group int
}

// Clash is a reason for which two orders cannot both be obeyed.
type Clash string

// The clashes.
const (
	Opposed      Clash = "one forbids what the other asks for"
	Quantities   Clash = "the quantities cannot both hold"
	Alternatives Clash = "they choose different alternatives"
)

// mostKept is the number of related pairs that are worth choosing from.
const mostKept = 200

// Compare returns the best pair of orders for each two lines that speak of the same thing: the clashes, and then the
// others, each best first.
func Compare(first, second *Text) []Pair {
	c := comparison{first: first, second: second}
	best := map[[2]int]Pair{}
	c.eachCandidate(first.all(), second.byTerm(), func(a, b *Order) {
		pair := c.judge(a, b)
		if lines := [2]int{a.Line, b.Line}; pair.Score > 0 && pair.isBetterThan(best[lines]) {
			best[lines] = pair
		}
	})
	pairs := sorted(slices.Collect(maps.Values(best)))
	clashes := len(slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return p.Clash == "" }))
	return described(slices.Clone(pairs[:min(len(pairs), clashes+mostKept)]))
}

// Clashes is Compare for a caller that wants no pair that is merely related. It takes less time.
func Clashes(first, second *Text) []Pair {
	c := comparison{first: first, second: second}
	var found []Pair
	c.eachCandidate(first.firm, second.firmByTerm, func(a, b *Order) {
		isKnown := func(p Pair) bool { return p.First.Line == a.Line && p.Second.Line == b.Line }
		if clash, _ := c.clash(a, b); clash != "" && !slices.ContainsFunc(found, isKnown) {
			found = append(found, c.judge(a, b))
		}
	})
	return described(sorted(found))
}

func (p Pair) isBetterThan(other Pair) bool {
	if (p.Clash != "") != (other.Clash != "") {
		return p.Clash != ""
	}
	return p.Score > other.Score
}

func described(pairs []Pair) []Pair {
	for i := range pairs {
		pairs[i].describe()
	}
	return pairs
}

func sorted(pairs []Pair) []Pair {
	slices.SortFunc(pairs, func(a, b Pair) int {
		switch {
		case a.isBetterThan(b):
			return -1
		case b.isBetterThan(a):
			return 1
		}
		return cmp.Or(a.Group-b.Group, a.First.Line-b.First.Line, a.Second.Line-b.Second.Line)
	})
	return pairs
}

type comparison struct{ first, second *Text }

// eachCandidate visits each of some orders of the first text with each indexed order of the second that shares a term
// or a set of alternatives, once.
func (c comparison) eachCandidate(ours []int32, theirs map[string][]int32, visit func(a, b *Order)) {
	// A term of so many orders says nothing, and would make the work grow with the square of the texts' length.
	const mostOrders = 200
	visitedBy := make([]int32, len(c.second.Orders))
	for _, i := range ours {
		a := &c.first.Orders[i]
		if c.second.sentences[a.Text] {
			continue // Both texts give this order, so any trouble with it is not between them.
		}
		for key := range a.keys {
			sharing := theirs[key]
			for _, j := range sharing[:min(len(sharing), mostOrders)] {
				if visitedBy[j] != i+1 && !c.first.sentences[c.second.Orders[j].Text] {
					visitedBy[j] = i + 1
					visit(a, &c.second.Orders[j])
				}
			}
		}
	}
}

// weight is the higher, the likelier it is that two orders which share a term disagree about it.
func weight(term string) float64 {
	if known, isKnown := theLexicon().weights[term]; isKnown {
		return known
	}
	return 0.8
}

// judge scores two orders by what they share and by how they differ.
func (c comparison) judge(a, b *Order) Pair {
	pair := Pair{First: a, Second: b}
	var shared, heaviest float64
	for _, term := range a.terms {
		if slices.Contains(b.terms, term) {
			// A term that many orders of the two texts have says less of these two.
			rarity := 1 / (1 + 0.08*math.Log(float64(len(c.first.byTerm()[term])*len(c.second.byTerm()[term]))))
			share := weight(term) * rarity * a.prominence(term) * b.prominence(term)
			if shared += share; share > heaviest {
				heaviest, pair.Topic = share, term
			}
		}
	}
	if shared > 0 && sharePhrase(a, b) {
		shared += 0.6
	}
	for _, term := range slices.Concat(a.label, a.title) {
		if slices.Contains(b.terms, term) || slices.Contains(b.label, term) || slices.Contains(b.title, term) {
			shared += 0.15 * weight(term)
		}
	}
	switch rival, _ := rivalChoices(a, b); {
	case rival != nil:
		pair.Score = 1.6 * (shared + 0.6)
		for _, o := range []*Order{a, b} {
			if o.amount.isLongText() {
				pair.Score += 1 + math.Log10(o.amount.least)/4
			}
		}
	case a.Forbids && b.Forbids:
		pair.Score = 0.15 * shared
	case a.Forbids:
		pair.Score = (0.6 + 3*a.shareSaidBy(b)) * shared
	case b.Forbids:
		pair.Score = (0.6 + 3*b.shareSaidBy(a)) * shared
	default:
		// Two demands that share many words most likely agree.
		pair.Score = 0.45 * min(shared, 2.2)
		if a.isLimit() != b.isLimit() {
			pair.Score = 1.2 * shared
		}
	}
	if a.amount != nil && b.amount != nil && a.amount.unit == b.amount.unit && *a.amount != *b.amount {
		difference := 1.2
		if a.amount.excludes(b.amount) {
			difference = 2.4
		}
		pair.Score = max(pair.Score, difference*(shared+0.3))
	}
	pair.Score *= a.sureness() * b.sureness()
	var about string
	pair.Clash, about = c.clash(a, b)
	pair.Topic = cmp.Or(about, pair.Topic)
	return pair
}

// isLimit reports whether a demand asks for little of its object.
func (o *Order) isLimit() bool {
	return o.amount != nil && o.amount.isCapped || slices.Contains(o.terms, theLexicon().sparing)
}

// sharePhrase reports whether two terms follow each other in both orders, as "line numbers" do.
func sharePhrase(a, b *Order) bool {
	for i := 1; i < len(a.terms); i++ {
		if at := slices.Index(b.terms, a.terms[i]); at > 0 && b.terms[at-1] == a.terms[i-1] {
			return true
		}
	}
	return false
}

// shareSaidBy returns how much of a ban a demand says too, from 0 to 1. A ban on more than that is a narrower one.
func (o *Order) shareSaidBy(demand *Order) float64 {
	best := 0.0
	things := o.things
	if things == nil {
		things = [][]string{nil}
	}
	for _, thing := range things {
		var said, all float64
		count := func(term string, share float64) {
			if all += share * weight(term); slices.Contains(demand.terms, term) {
				said += share * weight(term)
			}
		}
		if o.action != "" {
			count(o.action, 1)
		}
		for _, term := range thing {
			count(term, 1)
		}
		for _, term := range o.scope {
			count(term, 0.5)
		}
		best = max(best, said/max(all, 0.1))
	}
	return best * best
}

// prominence is highest for the term that an order is about, and lowest for one in an aside.
func (o *Order) prominence(term string) float64 {
	if term == o.action {
		return 1
	}
	for _, thing := range o.things {
		switch {
		case !slices.Contains(thing, term):
		case thing[len(thing)-1] == term:
			return 0.9
		default:
			return 0.65
		}
	}
	return 0.45
}

// sureness is the higher, the more an order looks like a standing rule.
func (o *Order) sureness() float64 {
	sureness := [...]float64{fragment: 0.7, plain: 1, stressed: 1.25}[o.strength]
	if o.Condition != "" {
		sureness *= 0.65
	}
	if o.isSetOff {
		sureness *= 1.2
	}
	if o.amount != nil && o.strength == fragment {
		sureness *= 1.3
	}
	// A long order has many words by which it meets others by chance, and one of two words says too little.
	const fewestBytes = 14
	if len(o.Text) < fewestBytes {
		sureness *= 0.5
	}
	return sureness / math.Pow(float64(max(3, len(o.terms))), 0.15)
}

// describe names the pair's topic, which until then is the term that it turns on, and lists the words to mark.
func (p *Pair) describe() {
	term := p.Topic
	ours, theirs := rivalChoices(p.First, p.Second)
	for _, side := range [][2]*Order{{p.First, p.Second}, {p.Second, p.First}} {
		for i, own := range side[0].terms {
			isRival := ours != nil && (own == ours.name || own == theirs.name)
			spelling := strings.ToLower(side[0].spellings[i])
			if (isRival || slices.Contains(side[1].terms, own)) && !slices.Contains(p.Shared, spelling) {
				p.Shared = append(p.Shared, spelling)
			}
		}
	}
	if at := slices.Index(p.First.terms, term); at >= 0 {
		p.Topic = strings.ToLower(p.First.spellings[at])
	}
	known := theLexicon().concepts[term]
	p.Topic, p.Domain = cmp.Or(known.topic, p.Topic), known.domain
	if chosen := theLexicon().choices[term]; chosen != nil {
		p.Topic, p.Domain = chosen.set.topic, chosen.set.domain
	} else if ours != nil && p.Clash == "" {
		p.Topic, p.Domain = ours.set.topic, ours.set.domain
	}
}

// rivalChoices returns two alternatives of one set, of which each order wants one and does not name the other.
func rivalChoices(a, b *Order) (ours, theirs *choice) {
	if a.Forbids || b.Forbids {
		return nil, nil
	}
	for _, ours := range a.choices {
		for _, theirs := range b.choices {
			if ours.set == theirs.set && !slices.Contains(b.choices, ours) && !slices.Contains(a.choices, theirs) {
				return ours, theirs
			}
		}
	}
	return nil, nil
}
