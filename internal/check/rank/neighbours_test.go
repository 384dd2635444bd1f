package rank

import (
	"slices"
	"testing"
)

func TestNeighboursAreTheRankingWithoutTheSkillItself(t *testing.T) {
	own := Entry{Name: "ship", Path: "ship", Description: "Review a branch, tag the release and write notes."}
	index := NewIndex([]Entry{
		{Name: "code-review", Path: "a", Description: "Review the code of a branch."},
		own,
		{Name: "notes", Path: "b", Description: "Write meeting notes."},
		{Name: "tags", Path: "c", Description: "Sort photos by colour."},
		{Name: "soup", Path: "d", Description: "Cook soup."},
	})
	ranked := slices.DeleteFunc(index.Rank(own.Description).Best(5), func(m Match) bool { return m.Path == own.Path })
	for most := range 5 {
		isSame := func(n Neighbour, m Match) bool {
			return n.Name == m.Name && n.Score == m.Score && slices.Equal(n.Shared, m.Matched) &&
				index.Nearness(own, n.Path) == m.Score
		}
		if got, want := index.Neighbours(own, most), ranked[:min(most, 3)]; !slices.EqualFunc(got, want, isSame) {
			t.Errorf("the neighbours are %v, want %v", got, want)
		}
	}
	own.Description = "Tag the release. Do not use to cook soup."
	if score := index.Nearness(own, "d"); score != 0 {
		t.Errorf("a skill that the description rules out has the score %v", score)
	}
}
