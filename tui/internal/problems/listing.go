package problems

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/internal/check/lint"
	"skillbench/model"
)

type grouping int

const (
	ungrouped grouping = iota
	byRule
	bySkill
	groupings
)

var groupingNames = [groupings]string{byRule: " by rule", bySkill: " by skill"}

// choice is what the user has asked to see.
type choice struct {
	text            string
	grouping        grouping
	hints, onlyMine bool
	// unfolded has the keys of the open groups. The map is replaced, never changed.
	unfolded map[string]bool
}

func (c choice) withFold(key string, isOpen bool) choice {
	c.unfolded = maps.Collect(maps.All(c.unfolded))
	c.unfolded[key] = isOpen
	return c
}

// group is the findings of one rule or one skill, the gravest first.
type group struct {
	key, title string
	members    []*item
	fixable    int
	isOpen     bool
}

// row is a finding, or the heading of its group. A heading has the group's first finding.
type row struct {
	*item
	group     *group
	isHeading bool
}

func (r row) key() string {
	if r.isHeading {
		return r.group.key
	}
	return r.Path + r.Fingerprint
}

// listing is the rows for a choice. A job makes it, so no key's cost grows with the findings.
type listing struct {
	rows []row
	// hidden counts the findings that are left out, apart from hints, and why says it by cause.
	hidden int
	why    string
	// cursor is the row of the key that was asked for, or -1.
	cursor int
}

func (f findings) arrange(c choice, cursorKey string) listing {
	var kept []*item
	var old, others, unmatched int
	wanted := strings.Fields(strings.ToLower(c.text))
	for i := range f.items {
		each := &f.items[i]
		isMissing := func(word string) bool { return !strings.Contains(each.searched, word) }
		switch {
		case each.Severity == model.Info && !c.hints:
		case each.isOld:
			old++
		case c.onlyMine && !each.isMine:
			others++
		case slices.ContainsFunc(wanted, isMissing):
			unmatched++
		default:
			kept = append(kept, each)
		}
	}
	l := listing{rows: f.rowsOf(kept, c), hidden: f.accepted + old + others + unmatched}
	var causes []string
	names := []string{"accepted", "old", "not yours", "filtered"}
	for i, count := range []int{f.accepted, old, others, unmatched} {
		if count > 0 {
			causes = append(causes, words.Number(count)+" "+names[i])
		}
	}
	l.why = strings.Join(causes, ", ")
	l.cursor = slices.IndexFunc(l.rows, func(r row) bool { return r.key() == cursorKey })
	return l
}

func (f findings) rowsOf(kept []*item, c choice) []row {
	var rows []row
	if c.grouping == ungrouped {
		for _, each := range kept {
			rows = append(rows, row{item: each})
		}
		return rows
	}
	for _, g := range f.groupsOf(kept, c.grouping) {
		g.isOpen = c.unfolded[g.key]
		rows = append(rows, row{item: g.members[0], group: g, isHeading: true})
		for i := 0; g.isOpen && i < len(g.members); i++ {
			rows = append(rows, row{item: g.members[i], group: g})
		}
	}
	return rows
}

// groupsOf returns the gravest groups first, and of those the largest.
func (f findings) groupsOf(kept []*item, by grouping) []*group {
	var groups []*group
	byKey := map[string]*group{}
	for _, each := range kept {
		key := each.Rule
		if by == bySkill {
			key = each.skillFile
		}
		g := byKey[key]
		if g == nil {
			g = &group{key: key, title: key}
			if by == bySkill {
				g.title, _ = f.placeOf(model.Diagnostic{Path: key})
			}
			byKey[key], groups = g, append(groups, g)
		}
		g.members = append(g.members, each)
		if lint.CanFix(each.Diagnostic) {
			g.fixable++
		}
	}
	gravity := func(g *group) int { return slices.Index(severities, g.members[0].Severity) }
	slices.SortStableFunc(groups, func(a, b *group) int {
		return cmp.Or(gravity(a)-gravity(b), len(b.members)-len(a.members))
	})
	return groups
}

// covered returns the findings that a key on the row acts on.
func (r row) covered() []model.Diagnostic {
	if !r.isHeading {
		return []model.Diagnostic{r.Diagnostic}
	}
	found := make([]model.Diagnostic, len(r.group.members))
	for i, each := range r.group.members {
		found[i] = each.Diagnostic
	}
	return found
}
