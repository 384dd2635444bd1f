package skills

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"skillbench/internal/base/tokens"
	"skillbench/internal/check/lint"
	"skillbench/model"
)

// order is what the list is sorted by.
type order int

const (
	byName order = iota
	byCost
	byProblems
	orderCount
)

var orderNames = [orderCount]string{"name", "cost", "problems"}

// arrangement is all that a job needs to lay out the list.
type arrangement struct {
	catalog *catalog
	search  search
	order   order
	grouped bool
	// tallies counts the linter's findings, by path.
	tallies map[string]lint.Tally
	history *history
}

// section is a run of rows. All but the one section of an ungrouped list stand below a heading.
type section struct {
	group       group
	title, kind string
	headed      bool
	matches     []match

	perKind  map[*model.FileKind]int
	tokens   int
	problems lint.Tally
}

// listing is the result of an arrangement.
type listing struct {
	sections []section
	// count is the number of entries in all sections.
	count    int
	filtered bool
	hasOwn   bool
	// nameWidth is the room in which nearly every name fits.
	nameWidth int
}

func (a arrangement) run(ctx context.Context) listing {
	x := a.catalog.index()
	rest, wantsChanged := a.search.withoutChanged()
	matches := a.catalog.filter(ctx, rest)
	if wantsChanged {
		matches = slices.DeleteFunc(matches, func(m match) bool {
			_, hasChanged := a.history.of(m.entry)
			return !hasChanged
		})
	}
	a.sort(matches)
	result := listing{count: len(matches), filtered: a.search.active(), hasOwn: x.hasOwn, nameWidth: x.nameWidth}
	// Sections come in the order of their first rows, so the best match or the highest cost is at the top.
	const ungrouped = -1
	sectionOf := map[int]int{}
	for _, m := range matches {
		number := m.group
		staysApart := x.groups[number] == bundledGroup && x.hasOwn && !result.filtered
		if !a.grouped && !staysApart {
			number = ungrouped
		}
		at, known := sectionOf[number]
		if !known {
			at = len(result.sections)
			sectionOf[number] = at
			result.sections = append(result.sections, section{})
			if number != ungrouped {
				result.sections[at] = section{group: x.groups[number], title: x.titles[number], kind: x.kinds[number], headed: true}
			}
		}
		result.sections[at].add(m, a.tallies[m.entry.Skill.Path])
	}
	if !result.filtered {
		result.moveBundledLast()
	}
	return result
}

func (a arrangement) sort(matches []match) {
	switch {
	case a.order == byCost:
		slices.SortStableFunc(matches, func(x, y match) int { return y.entry.Skill.Size - x.entry.Skill.Size })
	case a.order == byProblems:
		slices.SortStableFunc(matches, func(x, y match) int {
			first, second := a.tallies[x.entry.Skill.Path], a.tallies[y.entry.Skill.Path]
			return cmp.Or(second.Errors-first.Errors, second.Warnings-first.Warnings)
		})
	case !a.grouped && !a.search.active():
		slices.SortStableFunc(matches, func(x, y match) int {
			return strings.Compare(x.entry.Skill.Name, y.entry.Skill.Name)
		})
	}
}

func (s *section) add(m match, problems lint.Tally) {
	if s.perKind == nil {
		s.perKind = map[*model.FileKind]int{}
	}
	s.perKind[m.entry.Skill.FileKind()]++
	s.matches = append(s.matches, m)
	s.tokens += costOf(m.entry.Skill)
	s.problems.Errors += problems.Errors
	s.problems.Warnings += problems.Warnings
}

func (l *listing) moveBundledLast() {
	if at := slices.IndexFunc(l.sections, func(s section) bool { return s.group == bundledGroup }); at >= 0 {
		bundled := l.sections[at]
		l.sections = append(slices.Delete(l.sections, at, at+1), bundled)
	}
}

// costOf is a skill's one token count, which is estimated from the size of its file.
func costOf(skill *model.Skill) int { return tokens.Estimate(skill.Size) }
