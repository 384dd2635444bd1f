package rank

import (
	"cmp"
	"math"
	"slices"
)

// Match is a skill that shares words with a request.
type Match struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Score only orders the skills of one request.
	Score float64 `json:"score"`
	// Matched are the request's words that speak for the skill, the weightiest first.
	Matched []string `json:"matched"`
	// Excluded are the request's words that the skill has only where it says what it is not for.
	Excluded []string `json:"excluded"`
}

// The score is BM25, with a preference for names and for the start of a request.
const (
	// saturation and lengthPenalty are BM25's k1 and b.
	saturation    = 2.5
	lengthPenalty = 0.9
	// A word at the start of a request counts double, and half of that bonus is gone after openingWords words.
	openingWords = 10
	// repeatBonus is the most that a word gains by standing in the request again and again.
	repeatBonus = 0.5
	// inNameBonus is for each word of a name, and wholeNameBonus is for a skill whose whole name is in the request.
	inNameBonus    = 0.15
	wholeNameBonus = 0.25
	// exclusionPenalty is what a word costs a skill that says it is not for that.
	exclusionPenalty = 0.25
)

// term is a stem of a request, with the word that first gave it.
type term struct {
	stem, word string
	weight     float64
}

func termsOf(request string) []term {
	var terms []term
	counts := map[string]float64{}
	position := 0.0
	for word := range wordsOf(request) {
		for _, stem := range stemsOf(word) {
			if counts[stem] == 0 {
				terms = append(terms, term{stem: stem, word: word, weight: 1 + 1/(1+position/openingWords)})
			}
			counts[stem]++
			position++
		}
	}
	for i, t := range terms {
		terms[i].weight *= counts[t.stem] * (1 + repeatBonus) / (counts[t.stem] + repeatBonus)
	}
	return terms
}

// candidate is a skill, with its uses of a request's terms.
type candidate struct {
	skill *skill
	hits  []hit
	score float64
}

type hit struct {
	use
	term int
}

// candidates returns the skills that have any of the terms.
func (x *Index) candidates(terms []term) []candidate {
	var found []candidate
	positions := map[int32]int{}
	for i, t := range terms {
		for _, u := range x.usesOf(t.stem).uses {
			at, isFound := positions[u.skill]
			if !isFound {
				at = len(found)
				positions[u.skill] = at
				found = append(found, candidate{skill: &x.skills[u.skill]})
			}
			found[at].hits = append(found[at].hits, hit{use: u, term: i})
		}
	}
	return found
}

// scale is what scoring needs to know of the request and of the whole catalog.
type scale struct {
	terms []term
	// weights are those of the terms, times how rare each is among the skills.
	weights       []float64
	averageLength float64
}

func newScale(terms []term, skills, totalLength int, holders func(stem string) int) scale {
	s := scale{terms: terms, averageLength: float64(max(1, totalLength)) / float64(max(1, skills))}
	for _, t := range terms {
		held := float64(holders(t.stem))
		s.weights = append(s.weights, t.weight*math.Log(1+(float64(skills)-held+0.5)/(held+0.5)))
	}
	return s
}

func (s scale) worth(of *skill, h hit) float64 {
	if h.count == 0 {
		return -exclusionPenalty * s.weights[h.term]
	}
	count := float64(h.count)
	damping := saturation * (1 - lengthPenalty + lengthPenalty*float64(of.length)/s.averageLength)
	worth := s.weights[h.term] * count * (saturation + 1) / (count + damping)
	if h.inName {
		worth *= 1 + inNameBonus
	}
	return worth
}

func (s scale) score(c candidate) float64 {
	var sum, namedWords float64
	for _, h := range c.hits {
		sum += s.worth(c.skill, h)
		if h.inName {
			namedWords++
		}
	}
	return c.skill.scoreOf(sum, namedWords)
}

// scoreOf takes the sum of what the terms are worth to the skill, and the number of them that its name has.
func (s *skill) scoreOf(sum, namedWords float64) float64 {
	named := namedWords / float64(max(1, s.nameLength))
	const precision = 1000
	return math.Round(precision*sum*(1+wholeNameBonus*named*named)) / precision
}

// order scores the candidates in place, and returns those that the request speaks for, the best first.
func (s scale) order(candidates []candidate) []candidate {
	for i, c := range candidates {
		candidates[i].score = s.score(c)
	}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.score <= 0 })
	slices.SortFunc(candidates, compareCandidates)
	return candidates
}

// compareCandidates puts the better one first.
func compareCandidates(a, b candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(cmp.Compare(a.skill.Name, b.skill.Name), cmp.Compare(a.skill.Path, b.skill.Path))
}

func (s scale) explain(c candidate) Match {
	match := Match{Name: c.skill.Name, Path: c.skill.Path, Score: c.score}
	hits := slices.Clone(c.hits)
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(s.worth(c.skill, b), s.worth(c.skill, a)) })
	for _, h := range hits {
		switch word := s.terms[h.term].word; {
		case slices.Contains(match.Matched, word), slices.Contains(match.Excluded, word):
		case h.count == 0:
			match.Excluded = append(match.Excluded, word)
		default:
			match.Matched = append(match.Matched, word)
		}
	}
	return match
}

// Ranking is the skills that match a request, the best first.
type Ranking struct {
	scale   scale
	ordered []candidate
}

// Rank matches a request against every skill.
func (x *Index) Rank(request string) Ranking {
	s := x.scaleOf(termsOf(request))
	return Ranking{scale: s, ordered: s.order(x.candidates(s.terms))}
}

func (x *Index) scaleOf(terms []term) scale {
	return newScale(terms, len(x.skills), x.totalLength, func(stem string) int { return x.usesOf(stem).holders })
}

// Len returns how many skills match.
func (r Ranking) Len() int { return len(r.ordered) }

// Best returns the first matches, at most so many.
func (r Ranking) Best(most int) []Match {
	matches := make([]Match, min(most, len(r.ordered)))
	for i := range matches {
		matches[i] = r.scale.explain(r.ordered[i])
	}
	return matches
}

// Standing is how one skill fares with a request.
type Standing struct {
	// Place counts from 1. It is 0 if the request does not speak for the skill.
	Place int `json:"place"`
	// Own is the skill's match, and Rival is the best of the others. Either may be empty.
	Own   Match `json:"own,omitzero"`
	Rival Match `json:"rival,omitzero"`
	// Missing are the words that speak for the rival and not for the skill.
	Missing []string `json:"missing"`
}

// StandingOf says how the skill with a path fares.
func (r Ranking) StandingOf(path string) Standing {
	var standing Standing
	if at := slices.IndexFunc(r.ordered, func(c candidate) bool { return c.skill.Path == path }); at >= 0 {
		standing.Place, standing.Own = at+1, r.scale.explain(r.ordered[at])
	}
	if at := slices.IndexFunc(r.ordered, func(c candidate) bool { return c.skill.Path != path }); at >= 0 {
		standing.Rival = r.scale.explain(r.ordered[at])
	}
	return standing.withMissing()
}

func (standing Standing) withMissing() Standing {
	for _, word := range standing.Rival.Matched {
		if !slices.Contains(standing.Own.Matched, word) {
			standing.Missing = append(standing.Missing, word)
		}
	}
	return standing
}
