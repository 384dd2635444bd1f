package layers

import "strings"

// Change is how one name differs between two snapshots.
type Change struct {
	Name string
	// Text is a sentence, such as "caveman now comes from project".
	Text string
	// Edited is set if the winner's text changed, and nothing about its standing did.
	Edited bool
}

// ChangesSince returns what differs from an older snapshot: the skills in order of name, and then the documents.
func (s *Snapshot) ChangesSince(old *Snapshot) []Change {
	var changes []Change
	before, after := old.entries, s.entries
	for len(before) > 0 || len(after) > 0 {
		order := len(after) - len(before)
		if len(before) > 0 && len(after) > 0 {
			if before[0] == after[0] {
				before, after = before[1:], after[1:]
				continue
			}
			order = strings.Compare(before[0].Skill.Name, after[0].Skill.Name)
		}
		var name, what string
		edited := false
		switch {
		case order < 0:
			name, what, before = before[0].Skill.Name, "was removed", before[1:]
		case order > 0:
			name, what, after = after[0].Skill.Name, "was added to "+after[0].origin(), after[1:]
		default:
			name = after[0].Skill.Name
			what, edited = describeChange(before[0], after[0])
			before, after = before[1:], after[1:]
		}
		if what != "" {
			changes = append(changes, Change{Name: name, Text: name + " " + what, Edited: edited})
		}
	}
	return append(changes, s.documentChangesSince(old)...)
}

func describeChange(was, is *Entry) (what string, edited bool) {
	switch {
	case was.origin() != is.origin():
		return "now comes from " + is.origin(), false
	case was.Root != is.Root && is.inHome:
		return "now comes from another place in the " + HomeFolder, false
	case was.Root != is.Root:
		return "now comes from another " + string(is.Layer) + " folder", false
	case was.Skill.Path != is.Skill.Path:
		return "has moved", false
	case was.Skill.Plugin != is.Skill.Plugin && is.Skill.Plugin == "":
		return "is no longer shipped by " + was.Skill.Plugin, false
	case was.Skill.Plugin != is.Skill.Plugin:
		return "is now shipped by " + is.Skill.Plugin, false
	case !was.Skill.Broken() && is.Skill.Broken():
		return "is now broken", false
	case was.Skill.Broken() && !is.Skill.Broken():
		return "is no longer broken", false
	case differ(was.Copy, is.Copy):
		return "changed", true
	case was.Skill.SIP.Domain != is.Skill.SIP.Domain:
		return "has another domain", false
	case len(was.Masked) < len(is.Masked):
		return "masks one more copy", false
	case len(was.Masked) > len(is.Masked):
		return "masks fewer copies", false
	}
	for i := range is.Masked {
		if differ(was.Masked[i], is.Masked[i]) {
			return "changed in " + is.Masked[i].origin() + ", where it is masked", false
		}
	}
	return "", false
}

func differ(a, b Copy) bool {
	unread := a.Skill.Size == 0 && b.Skill.Size == 0
	return !unread && !a.Skill.SameText(b.Skill)
}
