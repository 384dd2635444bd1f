package survey

import (
	"fmt"
	"iter"
	"slices"
)

// Distinct keeps the first of several paths to one real file.
func (v *View) Distinct(copies []*Copy) []*Copy {
	seen := make(map[string]bool, len(copies))
	repeated := map[*Copy]bool{}
	for _, c := range copies {
		if !c.IsBuiltin() && seen[c.Real] {
			repeated[c] = true
		}
		seen[c.Real] = true
	}
	isRepeated := func(c *Copy) bool { return repeated[c] }
	v.Files = slices.DeleteFunc(v.Files, isRepeated)
	return slices.DeleteFunc(copies, isRepeated)
}

// ByName groups copies in the order that each name first comes, and makes the copies of a group rivals.
func ByName(copies []*Copy) [][]*Copy {
	groups := make([][]*Copy, 0, len(copies))
	index := make(map[string]int, len(copies))
	for _, c := range copies {
		i, seen := index[c.Name]
		if !seen {
			i = len(groups)
			index[c.Name] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], c)
	}
	for _, group := range groups {
		setRivals(group)
	}
	return groups
}

// setRivals lets the copies share their group, because a list for each would grow with the square of their number.
func setRivals(group []*Copy) {
	files := 0
	pathsTo := map[string]int{}
	for _, c := range group {
		if !c.IsBuiltin() {
			files++
			pathsTo[c.Real]++
		}
	}
	for _, c := range group {
		c.namesakes = group
		c.rivalCount = files - pathsTo[c.Real]
	}
}

// Rivals yields the other files of the copy's name: those that it masks, those
// that stand beside it, or the one that masks it. Another path to its own file is no rival.
func (c *Copy) Rivals() iter.Seq[*Copy] {
	return func(yield func(*Copy) bool) {
		if c.maskedBy != nil {
			yield(c.maskedBy)
			return
		}
		for _, other := range c.namesakes {
			if other == c || other.IsBuiltin() || other.Real == c.Real {
				continue
			}
			if !yield(other) {
				return
			}
		}
	}
}

// RivalCount returns how many copies Rivals yields.
func (c *Copy) RivalCount() int { return c.rivalCount }

// MaskedBy returns the copy that loads instead of this one, or nil.
func (c *Copy) MaskedBy() *Copy { return c.maskedBy }

// FirstWins keeps the first copy of each name, and masks the others for the given reason.
func FirstWins(copies []*Copy, reason string) []*Copy {
	return FirstWinsBy(copies, func(*Copy) string { return reason })
}

// FirstWinsBy is FirstWins for a reason that depends on the winner.
func FirstWinsBy(copies []*Copy, reason func(winner *Copy) string) []*Copy {
	var winners []*Copy
	for _, group := range ByName(copies) {
		winners = append(winners, maskRivals(group[0], reason(group[0])))
	}
	return winners
}

// LastWins keeps the last copy of each name, and masks the others for the given reason.
func LastWins(copies []*Copy, reason string) []*Copy {
	var winners []*Copy
	for _, group := range ByName(copies) {
		slices.Reverse(group)
		winners = append(winners, maskRivals(group[0], reason))
	}
	return winners
}

const loadsInstead = "loads the %s copy instead, %s: %s"

func maskRivals(winner *Copy, reason string) *Copy {
	for loser := range winner.Rivals() {
		loser.maskedBy, loser.rivalCount = winner, 1
		finding := fmt.Sprintf(loadsInstead, winner.Origin.inAgentsWords(), winner.Path, reason)
		loser.Notes = append(loser.Notes, Note{State: Masked, finding: finding})
		loser.MaskedFor(reason)
	}
	return winner
}

// MaskedFor gives a masked copy the rule that decided against it.
func (c *Copy) MaskedFor(rule string) {
	c.maskedFor = rule
	at := slices.IndexFunc(c.Notes, func(note Note) bool { return note.State == Masked })
	c.Notes[at].Text = fmt.Sprintf(loadsInstead, c.maskedBy.Origin, c.maskedBy.Path, rule)
}
