package skills

import (
	"slices"

	"skillbench/layers"
)

// outline numbers the rows of a listing, less those that are folded away.
// Its work grows with the number of groups, and not with that of skills.
type outline struct {
	listing
	// starts holds the first row of each section, and then the number of rows.
	starts []int
	// folds are the user's choices. Those made among a filter's matches last only as long as the filter.
	folds, filterFolds map[group]bool
}

// spot is a row: a match, or else the heading of its section. It has neither in an empty list.
type spot struct {
	section *section
	match   *match
}

func (s spot) isHeading() bool { return s.section != nil && s.match == nil }

func (s spot) entry() *layers.Entry {
	if s.match == nil {
		return nil
	}
	return s.match.entry
}

func (o *outline) set(next listing) {
	o.listing = next
	if o.folds == nil {
		o.folds = map[group]bool{}
	}
	if o.filterFolds == nil || !next.filtered {
		o.filterFolds = map[group]bool{}
	}
	o.number()
}

func (o *outline) choices() map[group]bool {
	if o.filtered {
		return o.filterFolds
	}
	return o.folds
}

func (o *outline) isFolded(s *section) bool {
	if folded, chosen := o.choices()[s.group]; chosen {
		return folded && s.headed
	}
	return s.group == bundledGroup && o.hasOwn && !o.filtered
}

func (o *outline) fold(s *section, folded bool) {
	o.choices()[s.group] = folded
	o.number()
}

// foldAll folds every group, or unfolds them if all are folded. The bundled skills unfold only on their own.
func (o *outline) foldAll() {
	anyOpen := slices.ContainsFunc(o.sections, func(s section) bool { return s.headed && !o.isFolded(&s) })
	clear(o.choices())
	if anyOpen {
		for _, s := range o.sections {
			o.choices()[s.group] = true
		}
	}
	o.number()
}

func (o *outline) number() {
	o.starts = append(o.starts[:0], 0)
	for i := range o.sections {
		s := &o.sections[i]
		rows := s.headingRows()
		if !o.isFolded(s) {
			rows += len(s.matches)
		}
		o.starts = append(o.starts, o.starts[i]+rows)
	}
}

func (s *section) headingRows() int {
	if s.headed {
		return 1
	}
	return 0
}

func (o *outline) rowCount() int {
	if len(o.starts) == 0 {
		return 0
	}
	return o.starts[len(o.sections)]
}

// sectionAt returns the number of the section that has a row.
func (o *outline) sectionAt(row int) int {
	after, _ := slices.BinarySearch(o.starts, row+1)
	return after - 1
}

func (o *outline) at(row int) spot {
	if row >= o.rowCount() {
		return spot{}
	}
	number := o.sectionAt(row)
	found := spot{section: &o.sections[number]}
	if i := row - o.starts[number] - found.section.headingRows(); i >= 0 {
		found.match = &found.section.matches[i]
	}
	return found
}

// entriesBefore counts the entries above a row, folded or not.
func (o *outline) entriesBefore(row int) (count int) {
	number := o.sectionAt(row)
	for _, s := range o.sections[:number] {
		count += len(s.matches)
	}
	return count + max(0, row-o.starts[number]-o.sections[number].headingRows())
}

// firstEntryRow returns the first row that is no heading, or else 0.
func (o *outline) firstEntryRow() int {
	if o.at(1).match != nil && o.at(0).isHeading() {
		return 1
	}
	return 0
}

func (o *outline) headingRow(g group) (row int, found bool) {
	number := slices.IndexFunc(o.sections, func(s section) bool { return s.headed && s.group == g })
	if number < 0 {
		return 0, false
	}
	return o.starts[number], true
}

// reveal returns the row of the first entry that fits, and unfolds its group.
func (o *outline) reveal(fits func(*layers.Entry) bool) (row int, found bool) {
	for number := range o.sections {
		s := &o.sections[number]
		i := slices.IndexFunc(s.matches, func(m match) bool { return fits(m.entry) })
		if i < 0 {
			continue
		}
		if o.isFolded(s) {
			o.fold(s, false)
		}
		return o.starts[number] + s.headingRows() + i, true
	}
	return 0, false
}
