package orders

import (
	"cmp"
	"maps"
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
	Sequence     Clash = "they put two steps in opposite orders"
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

// judge scores two orders, and says whether they clash.
func (c comparison) judge(a, b *Order) Pair {
	e := c.evidenceOn(a, b)
	clash, about := c.clash(a, b)
	return Pair{First: a, Second: b, Clash: clash, Topic: cmp.Or(about, e.topic), Score: e.score()}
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
	if chosen := theLexicon().choices[term]; chosen != nil && !chosen.set.needsSubject {
		p.Topic, p.Domain = chosen.set.topic, chosen.set.domain
	} else if ours != nil && p.Clash == "" && !ours.set.needsSubject {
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
			areRivals := ours.set == theirs.set && !slices.Contains(b.choices, ours) && !slices.Contains(a.choices, theirs)
			if areRivals && (!ours.set.needsSubject || overlap(specific(a.terms), b.terms)) {
				return ours, theirs
			}
		}
	}
	return nil, nil
}
