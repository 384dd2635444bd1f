package evaluate

import (
	"math"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/paths"
	"skillbench/internal/check/rank"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// WordingTrial says again and again, while a skill is edited, what its description costs and whom it comes near.
type WordingTrial struct {
	snapshot *layers.Snapshot
	view     *app.View
	index    *rank.Index
	saved    rank.Entry
	// seen is the agent's copy of the skill, or nil. Offered says whether the catalog has it as it is saved.
	seen    *survey.Copy
	offered bool
}

// TriedWording is how a version of a description fares.
type TriedWording struct {
	// IsMade tells a result from the zero value.
	IsMade     bool
	Budget     CatalogBudget
	Neighbours []MovedNeighbour
}

// CatalogBudget sets what an agent's catalog needs against its limit. It is empty in skillbench's own view.
type CatalogBudget struct {
	Agent, Unit string
	// Limit is 0 if none is known. Own is the edited skill's part of Needed.
	Limit, Needed, NeededWhenSaved, Own int
}

// MovedNeighbour is a neighbour of the edited description, with the score that it has for the saved one.
type MovedNeighbour struct {
	rank.Neighbour
	ScoreWhenSaved float64
}

// NewWordingTrial prepares for edits of the skill at a path, or returns nil if there is none.
// It returns last, which may be nil, if neither the skills nor the view have changed since that was made.
func NewWordingTrial(saved *layers.Snapshot, view *app.View, path string, last *WordingTrial) *WordingTrial {
	if last != nil && last.snapshot == saved && last.view == view {
		return last
	}
	arranged := view.Arrange(saved)
	entry, c, isSkill := query.CopyAt(arranged, path)
	if !isSkill {
		return nil
	}
	t := &WordingTrial{snapshot: saved, view: view, saved: inspect.RankEntry(c.Skill)}
	entries := []rank.Entry{t.saved}
	for _, skill := range inspect.OwnSkills(arranged) {
		if skill != entry.Skill && !query.IsManual(skill) {
			entries = append(entries, inspect.RankEntry(skill))
		}
	}
	t.index = rank.NewIndex(entries)
	if view.Seen == nil {
		return t
	}
	real := paths.Real(path)
	offered := view.Seen.Catalog.Offered
	if at := slices.IndexFunc(offered, func(c *survey.Copy) bool { return c.Real == real }); at >= 0 {
		t.seen, t.offered = offered[at], true
	} else if row, isFound := view.Survey.RowOf(path); isFound {
		t.seen = row.Cells[slices.Index(view.Survey.Views, view.Seen)]
	}
	return t
}

// Try returns how a version of the skill fares. The neighbours that it has moved toward come first.
func (t *WordingTrial) Try(skill *model.Skill) TriedWording {
	const considered = 8
	tried := TriedWording{IsMade: true, Budget: t.budgetWith(skill)}
	var others []MovedNeighbour
	for _, near := range t.index.Neighbours(inspect.RankEntry(skill), considered) {
		moved := MovedNeighbour{Neighbour: near, ScoreWhenSaved: t.index.Nearness(t.saved, near.Path)}
		if moved.Score > moved.ScoreWhenSaved {
			tried.Neighbours = append(tried.Neighbours, moved)
		} else {
			others = append(others, moved)
		}
	}
	tried.Neighbours = append(tried.Neighbours, others...)
	return tried
}

func (t *WordingTrial) budgetWith(skill *model.Skill) CatalogBudget {
	if t.view.Seen == nil {
		return CatalogBudget{}
	}
	agent, catalog, needed := t.view.Agent, t.view.Seen.Catalog, t.view.CatalogNeeds
	budget := CatalogBudget{Agent: agent.Name, Unit: catalog.Unit, Limit: catalog.Budget, NeededWhenSaved: needed}
	budget.Needed = needed
	if t.seen == nil || catalog.CostOf == nil {
		return budget
	}
	contents, _ := skill.Contents() // The skill was parsed from memory, so nothing is read.
	fresh := agent.Inspect(t.view.Survey.Env, skill.Path, contents.Data)
	unedited, edited := *t.seen, *t.seen
	edited.Description, edited.Fields = fresh.Description, fresh.Fields
	// The agent may add to the entry of the very copy that it loaded, so the edit counts as a difference.
	savedCost := catalog.CostOf(t.seen, math.MaxInt)
	editedCost := savedCost + catalog.CostOf(&edited, math.MaxInt) - catalog.CostOf(&unedited, math.MaxInt)
	if t.offered {
		budget.Needed -= savedCost
	}
	if (t.offered || t.isKeptOutByItsText()) && !fresh.Manual && !fresh.IsDropped() {
		budget.Own = editedCost
		budget.Needed += editedCost
	}
	return budget
}

// isKeptOutByItsText reports whether an edit can bring the skill into the catalog, which no setting or rival prevents.
func (t *WordingTrial) isKeptOutByItsText() bool {
	return t.seen.MaskedBy() == nil && t.seen.BarredBy == "" && (t.seen.Manual || t.seen.IsDropped())
}
