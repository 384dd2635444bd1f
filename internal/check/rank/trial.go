package rank

import "slices"

// KeptRivals is how many rivals a Trial keeps for each request. A place beyond that number means "or worse".
const KeptRivals = 20

// Trial ranks one skill's requests again and again while its description is edited.
// Each try costs the same however many skills there are, because only the nearest rivals are scored again.
type Trial struct {
	index *Index
	// saved is the skill as the index has it, alone. It is empty for a skill that is not in the index.
	saved    *Index
	requests []triedRequest
}

type triedRequest struct {
	terms  []term
	rivals []candidate
}

// Trial prepares requests for the skill with a path.
func (x *Index) Trial(path string, requests []string) *Trial {
	t := &Trial{index: x, saved: NewIndex(nil)}
	if at := x.find(path); at >= 0 {
		t.saved = NewIndex([]Entry{x.skills[at].Entry})
	}
	for _, request := range requests {
		ranking := x.Rank(request)
		rivals := slices.DeleteFunc(ranking.ordered, func(c candidate) bool { return c.skill.Path == path })
		rivals = slices.Clone(rivals[:min(len(rivals), KeptRivals)])
		t.requests = append(t.requests, triedRequest{terms: ranking.scale.terms, rivals: rivals})
	}
	return t
}

// Try returns the skill's standing with each request, if it had this name and description.
func (t *Trial) Try(entry Entry) []Standing {
	edited := NewIndex([]Entry{entry})
	skills := t.index.Len() - t.saved.Len() + 1
	totalLength := t.index.totalLength - t.saved.totalLength + edited.totalLength
	holders := func(stem string) int {
		return t.index.usesOf(stem).holders - t.saved.usesOf(stem).holders + edited.usesOf(stem).holders
	}
	standings := make([]Standing, len(t.requests))
	for i, request := range t.requests {
		s := newScale(request.terms, skills, totalLength, holders)
		ranking := Ranking{scale: s, ordered: s.order(slices.Concat(request.rivals, edited.candidates(request.terms)))}
		standings[i] = ranking.StandingOf(entry.Path)
	}
	return standings
}
