package layers

import "slices"

// otherSpelling maps both ways between a bundled skill's name and that of the tool which it is about.
// Other programs name such a skill after its tool, so a file written for them must mask ours.
var otherSpelling = map[string]string{
	"read-source": "read_source", "read_source": "read-source",
	"list-source": "list_source", "list_source": "list-source",
}

// respell renames a bundled skill whose name another copy has only in the other spelling, so that this masks it.
func respell(copies []Copy) {
	for i, c := range copies {
		if c.Layer != Bundled || otherSpelling[c.Skill.Name] == "" {
			continue
		}
		other := otherSpelling[c.Skill.Name]
		isMaskedBy := func(name string) bool {
			return slices.ContainsFunc(copies, func(rival Copy) bool {
				return rival.rank < c.rank && rival.Skill.Name == name
			})
		}
		if isMaskedBy(other) && !isMaskedBy(c.Skill.Name) {
			renamed := *c.Skill
			renamed.Name = other
			copies[i].Skill = &renamed
		}
	}
}
