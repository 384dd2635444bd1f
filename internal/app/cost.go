package app

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/internal/base/words"
	"skillbench/internal/check/cost"
	"skillbench/layers"
	"skillbench/model"
)

// CostOrder says by which cost skills are ranked.
type CostOrder string

// The orders. One use of a skill costs its line in the catalog and its body.
const (
	ByUse       CostOrder = "use"
	ByCatalog   CostOrder = "catalog"
	ByBody      CostOrder = "body"
	ByResources CostOrder = "resources"
	ByRepeated  CostOrder = "repeated"
)

// CostOrders returns the name of every order, the usual one first.
func CostOrders() []string {
	return []string{string(ByUse), string(ByCatalog), string(ByBody), string(ByResources), string(ByRepeated)}
}

func (o CostOrder) of(skill cost.Skill) int {
	switch o {
	case ByCatalog:
		return skill.Catalog
	case ByBody:
		return skill.Body
	case ByResources:
		return skill.Resources
	case ByRepeated:
		return skill.Repeated
	}
	return skill.Catalog + skill.Body
}

// CostReport ranks skills by what they cost, the dearest first.
type CostReport struct {
	Skills []cost.Skill `json:"skills"`
	// Total and RepeatedPercent are of the skills that are listed.
	Total           cost.Tokens    `json:"total"`
	RepeatedPercent int            `json:"repeated_percent"`
	Repeated        []cost.Passage `json:"repeated"`
	// Estimate says how tokens were counted.
	Estimate string `json:"estimate"`
	// Budget is there if an agent was named.
	Budget *BudgetReport `json:"budget,omitempty"`
}

// Cost measures the user's skills, or the bundled ones if the user has none.
func Cost(s *layers.Snapshot, order CostOrder) (CostReport, error) {
	if !slices.Contains(CostOrders(), string(order)) {
		return CostReport{}, BadRequest("skills cannot be ranked by %q; use %s", order, words.Or(CostOrders()))
	}
	measured := cost.Measure(OwnSkills(s))
	slices.SortStableFunc(measured.Skills, func(a, b cost.Skill) int { return cmp.Compare(order.of(b), order.of(a)) })
	return costReport(measured), nil
}

// Of narrows the report to one skill, and the passages that it shares with others.
func (r CostReport) Of(skill *model.Skill) CostReport {
	at := slices.IndexFunc(r.Skills, func(row cost.Skill) bool { return row.Path == skill.Path })
	if at < 0 {
		return costReport(cost.Measure([]*model.Skill{skill}))
	}
	lacksSkill := func(p cost.Passage) bool { return !slices.Contains(p.Skills, r.Skills[at].Name) }
	passages := slices.DeleteFunc(slices.Clone(r.Repeated), lacksSkill)
	slices.SortStableFunc(passages, func(a, b cost.Passage) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return costReport(cost.Collection{Skills: r.Skills[at : at+1], Passages: passages})
}

func costReport(measured cost.Collection) CostReport {
	report := CostReport{
		Skills:   measured.Skills,
		Repeated: measured.Passages,
		Estimate: "Tokens are estimated from bytes, at four bytes to a token.",
	}
	for _, skill := range measured.Skills {
		report.Total.Add(skill.Tokens)
	}
	report.RepeatedPercent = (100*report.Total.Repeated + report.Total.Body/2) / max(1, report.Total.Body)
	return report
}

// RepeatedInWords says how much of the listed skills is repeated text.
func (r CostReport) RepeatedInWords() string {
	if len(r.Repeated) == 0 {
		return fmt.Sprintf("No passage is repeated in %d or more skills.", cost.FewestSkills)
	}
	whole := "all bodies"
	if len(r.Skills) == 1 {
		whole = "this skill's body"
	}
	share := fmt.Sprint(r.RepeatedPercent, "%")
	if r.RepeatedPercent == 0 {
		share = "less than 1%"
	}
	return fmt.Sprintf("Text that %d or more skills repeat makes up %s of %s, in %s.",
		cost.FewestSkills, share, whole, words.Count(len(r.Repeated), "passage"))
}
