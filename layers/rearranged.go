package layers

import "slices"

// Rearranged returns a snapshot in which each of the entries takes the place of the one of its name, so that another
// copy wins, as it may in an agent. It is for looking: reload, and lay buffers over, the snapshot that it came from.
func (s *Snapshot) Rearranged(entries ...*Entry) *Snapshot {
	if len(entries) == 0 {
		return s
	}
	next := *s
	next.layered = s.LayeredEntries()
	next.entries = slices.Clone(s.entries)
	for _, entry := range entries {
		if i, found := s.position(entry.Skill.Name); found {
			next.entries[i] = entry
		}
	}
	next.names = indexNames(next.entries)
	next.successors = indexSuccessors(next.entries)
	return &next
}
