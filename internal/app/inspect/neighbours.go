package inspect

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"skillbench/internal/base/words"
	"skillbench/internal/check/rank"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Shown is a skill's details, with the skills that compete for its requests.
type Shown struct {
	Details
	// Neighbours come from a word match, the nearest first.
	Neighbours []rank.Neighbour `json:"neighbours"`
}

// Show is Describe with the skill's neighbours.
func Show(s *layers.Snapshot, entry *layers.Entry) Shown {
	return Shown{Details: Describe(s, entry), Neighbours: Neighbours(Competitors(s), entry.Skill)}
}

// Competitors indexes the skills that a model may choose. A manual skill takes no request from another.
func Competitors(s *layers.Snapshot) *rank.Index {
	var entries []rank.Entry
	for _, skill := range slices.DeleteFunc(slices.Clone(OwnSkills(s)), query.IsManual) {
		entries = append(entries, RankEntry(skill))
	}
	return rank.NewIndex(entries)
}

// Neighbours returns the few competitors that are nearest to a skill.
func Neighbours(competitors *rank.Index, skill *model.Skill) []rank.Neighbour {
	const most = 5
	// A name claims requests too, and may hold the very words that the description takes for granted.
	claims := RankEntry(skill)
	claims.Description = strings.ReplaceAll(skill.OwnName(), "-", " ") + ". " + claims.Description
	neighbours := competitors.Neighbours(claims, 4*most)
	described, named := wordsIn(RankEntry(skill).Description), wordsIn(skill.OwnName())
	for i, near := range neighbours {
		// Skills of one family, such as x-driven-development, share words of their names and do different jobs.
		theirName, onlyInNames := wordsIn(near.Name), 0.0
		for _, word := range near.Shared {
			if named[word] && theirName[word] && !described[word] {
				onlyInNames++
			}
		}
		const discount = 0.5
		neighbours[i].Score *= 1 - discount*onlyInNames/float64(max(1, len(near.Shared)))
	}
	slices.SortStableFunc(neighbours, func(a, b rank.Neighbour) int { return cmp.Compare(b.Score, a.Score) })
	return neighbours[:min(len(neighbours), most)]
}

func wordsIn(text string) map[string]bool {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return words.SetOf(strings.FieldsFunc(strings.ToLower(text), isGap))
}
