package orders

import (
	"math"
	"slices"
)

// evidence is what two orders have in common, and how they differ.
type evidence struct {
	a, b *Order
	// shared sums the weights of the terms that both have, and central does the same by how prominent each is in both.
	shared, central float64
	// topic is the term that counts most in central, and heaviest is what it counts.
	topic    string
	heaviest float64
	// crowding is the number of pairs of orders in the two texts that share the topic.
	crowding float64
	// around sums the weights of what the label or the heading of one shares with the other.
	around float64
	// nearby does the same for the other orders of their passages.
	nearby float64
	// covered is how much of a ban the demand says too, from 0 to 1.
	covered   float64
	areRivals bool
}

func (c comparison) evidenceOn(a, b *Order) evidence {
	e := evidence{a: a, b: b}
	for _, term := range a.terms {
		if !slices.Contains(b.terms, term) {
			continue
		}
		share := weight(term) * a.prominence(term) * b.prominence(term)
		e.shared += weight(term)
		e.central += share
		if share > e.heaviest {
			e.heaviest, e.topic = share, term
		}
	}
	e.crowding = float64(len(c.first.byTerm()[e.topic]) * len(c.second.byTerm()[e.topic]))
	e.around = max(a.sharesAround(b), b.sharesAround(a))
	e.nearby = a.sharesNearby(b) + b.sharesNearby(a)
	switch {
	case a.Forbids && !b.Forbids:
		e.covered = a.shareSaidBy(b)
	case b.Forbids && !a.Forbids:
		e.covered = b.shareSaidBy(a)
	}
	rival, _ := rivalChoices(a, b)
	e.areRivals = rival != nil
	return e
}

// sharesAround sums the weights of the terms of the order's label and heading that the other has anywhere.
func (o *Order) sharesAround(other *Order) (sum float64) {
	for _, terms := range [][]string{o.label, o.title} {
		for _, term := range terms {
			if slices.Contains(other.terms, term) || slices.Contains(other.label, term) ||
				slices.Contains(other.title, term) {
				sum += weight(term)
			}
		}
	}
	return sum
}

// sharesNearby sums the weights of the terms that only the order's neighbours share with the other order.
func (o *Order) sharesNearby(other *Order) (sum float64) {
	for _, term := range other.terms {
		if slices.Contains(o.passage, term) && !slices.Contains(o.terms, term) {
			sum += weight(term)
		}
	}
	return sum
}

// signal is one sign for or against a conflict. Its weight says how much each unit of it multiplies the odds, as a
// logarithm. docs/accuracy.md says how the weights were fitted.
type signal struct {
	weight float64
	of     func(e *evidence) float64
}

var signals = []signal{
	// What the orders share.
	{weight: 0.9, of: func(e *evidence) float64 { return math.Log(0.3 + e.shared) }},
	{weight: 1.9, of: func(e *evidence) float64 { return math.Log(0.3 + e.central) }},
	{weight: -0.5, of: func(e *evidence) float64 { return math.Log1p(e.crowding) }},
	{weight: 0.3, of: func(e *evidence) float64 { return math.Log1p(e.around) }},
	{weight: 0.6, of: func(e *evidence) float64 { return count(sharePhrase(e.a, e.b)) }},
	{weight: 0.3, of: func(e *evidence) float64 { return math.Log1p(e.nearby) }},
	{weight: -0.2, of: func(e *evidence) float64 { return count(theLexicon().concepts[e.topic].isPlain) }},
	// How they differ.
	{weight: 1.3, of: func(e *evidence) float64 { return count(e.a.Forbids != e.b.Forbids) }},
	{weight: -0.2, of: func(e *evidence) float64 { return count(e.a.Forbids && e.b.Forbids) }},
	{weight: 1.0, of: func(e *evidence) float64 { return e.covered }},
	{weight: 2.7, of: func(e *evidence) float64 { return count(e.areRivals) }},
	{weight: 2.1, of: func(e *evidence) float64 { return count(e.areRivals && e.shared+e.around > 0) }},
	{weight: 2.2, of: func(e *evidence) float64 { return count(e.a.amount.differsFrom(e.b.amount)) }},
	// How much each looks like a standing rule.
	{weight: 0.5, of: func(e *evidence) float64 { return count(e.a.strength == stressed, e.b.strength == stressed) }},
	{weight: 0.4, of: func(e *evidence) float64 { return count(e.a.strength == fragment, e.b.strength == fragment) }},
	{weight: 0.9, of: func(e *evidence) float64 { return count(e.a.isOutright, e.b.isOutright) }},
	{weight: 0.2, of: func(e *evidence) float64 { return count(e.a.isSetOff, e.b.isSetOff) }},
	{weight: 0.8, of: func(e *evidence) float64 { return count(e.a.amount != nil, e.b.amount != nil) }},
	{weight: -0.7, of: func(e *evidence) float64 { return count(e.a.Condition != "", e.b.Condition != "") }},
	{weight: -0.4, of: func(e *evidence) float64 { return count(e.a.isNarrowed, e.b.isNarrowed) }},
	{weight: -1.1, of: func(e *evidence) float64 { return count(e.a.isInHeadingOrTable, e.b.isInHeadingOrTable) }},
	{weight: -0.2, of: func(e *evidence) float64 { return count(e.a.isScrap(), e.b.isScrap()) }},
	// A long order has many words by which it meets others by chance.
	{weight: -0.5, of: func(e *evidence) float64 { return math.Log(float64(len(e.a.terms) * len(e.b.terms))) }},
}

// score is the higher, the likelier it is that the orders conflict. It is above 0.
func (e *evidence) score() float64 {
	var sum float64
	for _, s := range signals {
		sum += s.weight * s.of(e)
	}
	return math.Exp(sum)
}

// count returns how many of some statements are true.
func count(statements ...bool) (sum float64) {
	for _, isTrue := range statements {
		if isTrue {
			sum++
		}
	}
	return sum
}

// isScrap reports whether the order's sentence is too short to say much.
func (o *Order) isScrap() bool { return len(o.Text) < 20 }

// weight is the higher, the likelier it is that two orders which share a term disagree about it.
func weight(term string) float64 {
	if known, isKnown := theLexicon().weights[term]; isKnown {
		return known
	}
	return rare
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
