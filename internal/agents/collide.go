package agents

import "slices"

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

// others returns the files of a group besides c, less other paths to c's own.
func others(group []*Copy, c *Copy) []*Copy {
	return slices.DeleteFunc(slices.Clone(group), func(o *Copy) bool { return o == c || o.builtin > 0 || o.Real == c.Real })
}

// oneWins keeps the first copy of each name, or the last. The rule says why.
func oneWins(copies []*Copy, last bool, rule string) []*Copy {
	var winners []*Copy
	for _, group := range byName(copies) {
		if last {
			slices.Reverse(group)
		}
		winner := group[0]
		winner.Rivals, winners = others(group, winner), append(winners, winner)
		for _, loser := range winner.Rivals {
			loser.Rivals = []*Copy{winner}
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
