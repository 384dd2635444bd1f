package agents

import (
	"iter"
	"slices"
)

// distinct keeps the first of several paths to one real file.
func (v *View) distinct(copies []*Copy) []*Copy {
	seen, gone := map[string]bool{}, map[*Copy]bool{}
	copies = slices.DeleteFunc(copies, func(c *Copy) bool {
		gone[c] = c.builtin == 0 && seen[c.Real]
		seen[c.Real] = true
		return gone[c]
	})
	v.Files = slices.DeleteFunc(v.Files, func(c *Copy) bool { return gone[c] })
	return copies
}

// byName groups copies in the order that each name first comes.
func byName(copies []*Copy) [][]*Copy {
	var groups [][]*Copy
	index := map[string]int{}
	for _, c := range copies {
		if _, seen := index[c.Name]; !seen {
			index[c.Name], groups = len(groups), append(groups, nil)
		}
		groups[index[c.Name]] = append(groups[index[c.Name]], c)
	}
	return groups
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
			if other != c && other.builtin == 0 && other.Real != c.Real && !yield(other) {
				return
			}
		}
	}
}

// RivalCount returns how many copies Rivals yields.
func (c *Copy) RivalCount() int { return c.rivalCount }

// MaskedBy returns the copy that loads instead of this one, or nil.
func (c *Copy) MaskedBy() *Copy { return c.maskedBy }

// setRivals makes the copies of one name each other's rivals. They share the
// group, because a list for each would grow with the square of their number.
func setRivals(group []*Copy) {
	files, pathsTo := 0, map[string]int{}
	for _, c := range group {
		if c.builtin == 0 {
			files++
			pathsTo[c.Real]++
		}
	}
	for _, c := range group {
		c.namesakes, c.rivalCount = group, files-pathsTo[c.Real]
	}
}

// oneWins keeps the first copy of each name, or the last. The rule says why.
func oneWins(copies []*Copy, last bool, rule string) []*Copy {
	var winners []*Copy
	for _, group := range byName(copies) {
		if last {
			slices.Reverse(group)
		}
		winner := group[0]
		winners = append(winners, winner)
		setRivals(group)
		for loser := range winner.Rivals() {
			loser.maskedBy, loser.rivalCount = winner, 1
			loser.note(Masked, 0, "loads the %s copy instead, %s: %s", winner.Scope, winner.Path, rule)
		}
	}
	return winners
}

func builtin(name string, descriptionBytes int) *Copy {
	return &Copy{Name: name, Scope: "built-in", builtin: descriptionBytes}
}

// keep makes the copies, less the agent's own, the view's skills.
func (v *View) keep(copies []*Copy) {
	v.Skills = slices.DeleteFunc(slices.Clone(copies), func(c *Copy) bool { return c.builtin > 0 })
}
