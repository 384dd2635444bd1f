package rank

import (
	"cmp"
	"fmt"
	"slices"
)

// An eval asks about every request of every skill, so these two answers are found without ordering all the skills.

// measure notes the most that each stem can be worth.
func (x *Index) measure() {
	unit := x.scaleOf(nil)
	unit.weights = []float64{1}
	for _, list := range x.postings {
		for _, u := range list.uses {
			list.mostWorth = max(list.mostWorth, unit.worth(&x.skills[u.skill], hit{use: u}))
			list.isInName = list.isInName || u.inName
		}
	}
}

// First returns the skill that Rank puts first. It scores the skills that have the rarest terms, and stops once the
// other terms together could not lift a skill above the best so far.
func (x *Index) First(request string) (first Entry, isFound bool) {
	s := x.scaleOf(termsOf(request))
	lists := x.listsOf(s.terms)
	byRarity := make([]int, len(lists))
	for i := range byRarity {
		byRarity[i] = i
	}
	slices.SortFunc(byRarity, func(a, b int) int { return cmp.Compare(len(lists[a].uses), len(lists[b].uses)) })
	var best candidate
	// Beyond this many skills, to score all of them in one pass is quicker.
	affordable := len(x.skills) / 8
	for done, term := range byRarity {
		if best.score > s.ceiling(lists, byRarity[done:]) {
			break
		}
		if affordable -= len(lists[term].uses); affordable < 0 {
			best = x.firstOfAll(s, lists)
			break
		}
		for _, u := range lists[term].uses {
			best = better(best, x.candidateAt(u.skill, s, lists))
		}
	}
	if best.skill == nil {
		return Entry{}, false
	}
	return best.skill.Entry, true
}

func (x *Index) listsOf(terms []term) []postings {
	lists := make([]postings, len(terms))
	for i, t := range terms {
		lists[i] = x.usesOf(t.stem)
	}
	return lists
}

// ceiling returns a score that no skill passes which has only some of the terms.
func (s scale) ceiling(lists []postings, terms []int) float64 {
	const rounding = 0.001
	sum, bonus := 0.0, 1.0
	for _, term := range terms {
		sum += s.weights[term] * lists[term].mostWorth
		if lists[term].isInName {
			bonus = 1 + wholeNameBonus
		}
	}
	return sum*bonus + rounding
}

// better returns the better of two candidates. The best so far has no skill until the request speaks for one.
func better(best, next candidate) candidate {
	if next.score > 0 && next.score >= best.score && compareCandidates(next, best) < 0 {
		return next
	}
	return best
}

func (x *Index) candidateAt(at int32, s scale, lists []postings) candidate {
	c := candidate{skill: &x.skills[at]}
	for term, list := range lists {
		i, has := slices.BinarySearchFunc(list.uses, at, func(u use, at int32) int { return cmp.Compare(u.skill, at) })
		if has {
			c.hits = append(c.hits, hit{use: list.uses[i], term: term})
		}
	}
	c.score = s.score(c)
	return c
}

// firstOfAll scores every skill, once for all the requests that differ only in words that no skill has.
func (x *Index) firstOfAll(s scale, lists []postings) (best candidate) {
	var key []byte
	for i, t := range s.terms {
		if len(lists[i].uses) > 0 {
			key = fmt.Appendln(key, t.stem, t.weight)
		}
	}
	known, _ := x.firsts.Load(string(key))
	if best, isKnown := known.(candidate); isKnown {
		return best
	}
	for at, score := range x.scores(s, lists) {
		best = better(best, candidate{skill: &x.skills[at], score: score})
	}
	x.firsts.Store(string(key), best)
	return best
}

// scores returns the score of each skill, by its position.
func (x *Index) scores(s scale, lists []postings) []float64 {
	scores, namedWords := make([]float64, len(x.skills)), make([]uint16, len(x.skills))
	for term, list := range lists {
		for _, u := range list.uses {
			scores[u.skill] += s.worth(&x.skills[u.skill], hit{use: u, term: term})
			if u.inName {
				namedWords[u.skill]++
			}
		}
	}
	for at, sum := range scores {
		if sum > 0 {
			scores[at] = x.skills[at].scoreOf(sum, float64(namedWords[at]))
		}
	}
	return scores
}

// StandingOf is Rank(request).StandingOf(path).
func (x *Index) StandingOf(request, path string) Standing {
	s := x.scaleOf(termsOf(request))
	lists := x.listsOf(s.terms)
	var standing Standing
	var own, rival candidate
	if at := x.find(path); at >= 0 {
		own = x.candidateAt(int32(at), s, lists)
	}
	if own.score > 0 {
		standing.Place, standing.Own = 1, s.explain(own)
	}
	for at, score := range x.scores(s, lists) {
		other := candidate{skill: &x.skills[at], score: score}
		if other.skill == own.skill {
			continue
		}
		rival = better(rival, other)
		if own.score > 0 && compareCandidates(other, own) < 0 {
			standing.Place++
		}
	}
	if rival.skill != nil {
		standing.Rival = s.explain(x.candidateAt(int32(x.find(rival.skill.Path)), s, lists))
	}
	return standing.withMissing()
}
