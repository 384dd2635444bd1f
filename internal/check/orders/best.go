package orders

import "slices"

// Best keeps the clashes, and at most so many of the other pairs, best first. It prefers variety: one disagreement is
// often said on many lines, so a line or a topic that has been shown counts for less.
func Best(pairs []Pair, mostRelated int) []Pair {
	const mostPerTopic = 3
	type line struct{ group, side, number int }
	type topic struct {
		group int
		name  string
	}
	linesOf := func(p Pair) (first, second line) {
		return line{group: p.Group, number: p.First.Line}, line{group: p.Group, side: 1, number: p.Second.Line}
	}
	topicOf := func(p Pair) topic { return topic{group: p.Group, name: p.Topic} }
	var best, related []Pair
	shownLines, shownTopics := map[line]int{}, map[topic]int{}
	show := func(p Pair) {
		best = append(best, p)
		first, second := linesOf(p)
		shownLines[first]++
		shownLines[second]++
		shownTopics[topicOf(p)]++
	}
	for _, p := range sorted(slices.Clone(pairs)) {
		if p.Clash != "" && shownTopics[topicOf(p)] < mostPerTopic {
			show(p)
		} else if len(related) < mostKept {
			p.Clash = ""
			related = append(related, p)
		}
	}
	worth := func(p Pair) float64 {
		first, second := linesOf(p)
		repeats := shownLines[first] + shownLines[second]
		return p.Score / (1 + 0.25*float64(repeats) + 0.1*float64(shownTopics[topicOf(p)]))
	}
	for range min(mostRelated, len(related)) {
		next := 0
		for i, p := range related {
			if worth(p) > worth(related[next]) {
				next = i
			}
		}
		show(related[next])
		related = slices.Delete(related, next, next+1)
	}
	return best
}
