// Package tension finds the lines in which two skills give opposite orders, and says what SIP's rules make of them.
//
// It prefers few findings that are right to many. An order counts only if it is plain prose, holds without a
// condition, and is about a whole topic: "never ask questions" counts, and "never ask for logos" does not.
package tension

import (
	"slices"
	"strings"
)

// Stance is what an order wants, such as questions, no questions, or pnpm.
type Stance struct {
	Thing  string
	Wanted bool
}

func (s Stance) opposes(other Stance) bool {
	if s.Thing == other.Thing {
		return s.Wanted != other.Wanted
	}
	return s.Wanted && other.Wanted && areAlternatives(s.Thing, other.Thing)
}

// Order is a sentence that takes a stance on a topic.
type Order struct {
	Topic  Topic
	Stance Stance
	// Line is the line of the file on which the sentence starts.
	Line int
	// Text is the sentence as it is written, with a space for each line break.
	Text string
	// emphatic is set if the sentence says always, never or must.
	emphatic bool
}

func (o Order) opposes(other Order) bool {
	return o.Topic == other.Topic && o.Stance.opposes(other.Stance)
}

// Orders reads the orders in a skill's body, which starts on firstLine of its file. A skill that takes both sides
// of a topic does so for different moments, so its orders on that topic are left out.
func Orders(body string, firstLine int) []Order {
	var all []Order
	for _, p := range passages(body, firstLine) {
		all = append(all, p.orders()...)
	}
	type position struct {
		topic  Topic
		stance Stance
	}
	taken := map[position]Order{}
	for _, order := range all {
		taken[position{topic: order.Topic, stance: order.Stance}] = order
	}
	divided := map[Topic]bool{}
	for _, order := range taken {
		for _, other := range taken {
			divided[order.Topic] = divided[order.Topic] || order.opposes(other)
		}
	}
	return slices.DeleteFunc(all, func(order Order) bool { return divided[order.Topic] })
}

func (p passage) orders() []Order {
	var orders []Order
	within := p.setting
	for _, s := range sentences(p.text) {
		var clauses []clause
		plain := plainWords(p.text[s.start:s.end])
		clauses, within = readSentence(plain, within)
		if grammar().partTitle.MatchString(plain) {
			within.reach = max(within.reach, unclear) // A later "it" may mean that part.
		}
		for _, c := range clauses {
			for _, order := range c.orders() {
				order.Line = p.lineAt(s.start)
				order.Text = strings.TrimSpace(p.text[s.start:s.end])
				order.emphatic = grammar().emphasis.MatchString(plain)
				if !slices.Contains(orders, order) {
					orders = append(orders, order)
				}
			}
		}
	}
	return orders
}

// clash returns the pair of opposite orders on a topic that reads best: the most emphatic, and then the first.
func clash(topic Topic, ours, theirs []Order) (a, b Order, found bool) {
	for _, a := range emphaticFirst(ours) {
		if a.Topic != topic {
			continue
		}
		for _, b := range emphaticFirst(theirs) {
			if a.opposes(b) {
				return a, b, true
			}
		}
	}
	return Order{}, Order{}, false
}

// emphaticFirst returns one order for each stance, the emphatic ones first.
func emphaticFirst(orders []Order) []Order {
	var sorted []Order
	for _, emphatic := range []bool{true, false} {
		for _, order := range orders {
			isRepeat := func(kept Order) bool { return kept.Topic == order.Topic && kept.Stance == order.Stance }
			if order.emphatic == emphatic && !slices.ContainsFunc(sorted, isRepeat) {
				sorted = append(sorted, order)
			}
		}
	}
	return sorted
}
