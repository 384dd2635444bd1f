package rank

import "slices"

// Neighbour is a skill that the words of another skill's description speak for.
type Neighbour struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Score is what Rank gives the neighbour for the description as a request.
	Score float64 `json:"score"`
	// Shared are the description's words that speak for the neighbour, the weightiest first.
	Shared []string `json:"shared"`
}

// Neighbours returns the other skills that an entry's description matches best, the nearest first and at most so many.
// The entry need not be in the index, or may be there with another wording.
func (x *Index) Neighbours(of Entry, most int) []Neighbour {
	s := x.scaleOf(claimsOf(of))
	// This runs after each key in an editor, so only the best few skills become candidates.
	lists := x.listsOf(s.terms)
	var best []candidate
	own := x.find(of.Path)
	for i, score := range x.scores(s, lists) {
		c := candidate{skill: &x.skills[i], score: score}
		if i == own || c.score <= 0 || len(best) > 0 && len(best) == most && c.score < best[most-1].score {
			continue
		}
		at, _ := slices.BinarySearchFunc(best, c, compareCandidates)
		best = slices.Insert(best, at, c)
		best = best[:min(len(best), most)]
	}
	neighbours := make([]Neighbour, len(best))
	for i, c := range best {
		c = x.candidateAt(int32(x.find(c.skill.Path)), s, lists)
		neighbours[i] = Neighbour{Name: c.skill.Name, Path: c.skill.Path, Score: c.score, Shared: s.explain(c).Matched}
	}
	return neighbours
}

// Nearness returns the score that the skill with a path has as a neighbour of an entry, or 0.
func (x *Index) Nearness(of Entry, path string) float64 {
	at := x.find(path)
	if at < 0 {
		return 0
	}
	s := x.scaleOf(claimsOf(of))
	return max(0, x.candidateAt(int32(at), s, x.listsOf(s.terms)).score)
}

// claimsOf returns the terms of a description, less those with which it says what the skill is not for.
func claimsOf(entry Entry) []term {
	claimed := ""
	for part := range clausesOf(entry.Description) {
		if !part.isExcluded {
			claimed += part.text + " "
		}
	}
	return termsOf(claimed)
}
