// Package budget fits the descriptions that an agent is sent into its budget: it prices edits, and saves them together.
package budget

import (
	"cmp"
	"math"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

// Row is a skill in an agent's catalog, with the changes that are not saved yet.
type Row struct {
	Name, Path, Description string
	IsManual                bool
	// Cost is what the row costs with its description, in the catalog's unit.
	Cost int
	// WhyFixed says why the file cannot be changed, or is "".
	WhyFixed string
	// IsOurs is set if the file may be changed unasked.
	IsOurs bool

	listed *survey.Copy
	// held is what the file held when the table was made.
	held []byte
}

// IsChanged reports whether the row has something to save.
func (r Row) IsChanged() bool { return r.IsManual || r.Description != r.listed.Description }

// Table has the descriptions that one agent is sent, the costliest first.
type Table struct {
	Agent   *survey.Profile
	Catalog survey.Catalog
	Rows    []Row
	// Needed is what the catalog would cost with the rows as they are now.
	Needed int

	snapshot *layers.Snapshot
}

// Open reads the files of an agent's catalog.
func Open(s *layers.Snapshot, view *survey.View) *Table {
	t := &Table{Agent: view.Profile, Catalog: view.Catalog, Needed: view.Catalog.Needed(), snapshot: s}
	known := map[string]*model.Skill{}
	for _, entry := range s.Entries() {
		for _, c := range entry.Copies() {
			known[paths.Real(c.Skill.Path)] = c.Skill
		}
	}
	offered := view.Catalog.Offered
	if view.Catalog.CostOf == nil {
		offered = slices.DeleteFunc(slices.Clone(view.Skills), func(c *survey.Copy) bool { return len(c.Entry) == 0 })
	}
	for _, c := range offered {
		if c.IsBuiltin() {
			continue
		}
		row := Row{Name: c.Name, Path: c.Real, Description: c.Description, listed: c, IsOurs: query.InProject(s, c.Real)}
		row.Cost = t.costOf(row, math.MaxInt)
		var err error
		row.held, err = textfile.Read(c.Real)
		text, _ := textfile.Decode(row.held)
		switch {
		case err != nil:
			row.WhyFixed = err.Error()
		case c.Inline != "":
			row.WhyFixed = "it stands in a plugin's manifest; edit that file instead"
		default:
			row.WhyFixed = authoring.WhyFixed(cmp.Or(known[c.Real], c.Skill()), text)
		}
		t.Rows = append(t.Rows, row)
	}
	slices.SortStableFunc(t.Rows, func(a, b Row) int { return cmp.Compare(b.Cost, a.Cost) })
	return t
}

// costOf prices a row whose description is cut to at most longest characters.
func (t *Table) costOf(row Row, longest int) int {
	price := t.Catalog.CostOf
	if price == nil {
		return survey.SizeOf(row.listed.Entry) - len(row.listed.Description) + len(row.Description)
	}
	// An agent may add text to the entry of the copy itself, which two stand-ins both lack.
	was, now := row.listed.Shortened(math.MaxInt), row.listed.Shortened(math.MaxInt)
	now.Description = row.Description
	return price(row.listed, math.MaxInt) - price(was, math.MaxInt) + price(now, longest)
}

// Set gives a row a description, and makes it manual-only or not.
func (t *Table) Set(i int, description string, isManual bool) {
	row := &t.Rows[i]
	if !row.IsManual {
		t.Needed -= row.Cost + t.Catalog.Gap
	}
	row.Description, row.IsManual = description, isManual
	row.Cost = t.costOf(*row, math.MaxInt)
	if !row.IsManual {
		t.Needed += row.Cost + t.Catalog.Gap
	}
}

// Changed returns the rows that have something to save.
func (t *Table) Changed() []Row {
	return slices.DeleteFunc(slices.Clone(t.Rows), func(row Row) bool { return !row.IsChanged() })
}

// Clone returns a table that a job may read while this one is edited.
func (t *Table) Clone() *Table {
	clone := *t
	clone.Rows = slices.Clone(t.Rows)
	return &clone
}

// Fewest names the fewest rows that would make the catalog fit, if each had at most length characters.
// It names none if the catalog fits, or if shortening is not enough.
func (t *Table) Fewest() (names []string, length int) {
	if t.Catalog.CostOf == nil {
		return nil, 0
	}
	rows := map[*survey.Copy]Row{}
	edited := survey.Catalog{Budget: t.Catalog.Budget, Frame: t.Needed}
	longest := 0
	for _, row := range t.Rows {
		if !row.IsManual && row.WhyFixed == "" {
			rows[row.listed] = row
			edited.Offered = append(edited.Offered, row.listed)
			edited.Frame -= row.Cost
			longest = max(longest, len(row.Description))
		}
	}
	edited.CostOf = func(c *survey.Copy, longest int) int { return t.costOf(rows[c], longest) }
	return inspect.Fewest(edited, longest)
}

// ObeysManual reports whether a skill's files can keep it out of this agent's catalog.
func (t *Table) ObeysManual() bool {
	return t.Agent.PolicyFile != "" || t.Agent.FactOf(survey.ManualKey) != survey.StillOffered
}
