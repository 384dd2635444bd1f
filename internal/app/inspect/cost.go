package inspect

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/tokens"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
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
	// Note is set if the agent does not load the one skill that was asked about.
	Note string `json:"note,omitempty"`
	// Documents are the instruction files and the subagents, if no agent was named.
	Documents []DocumentCost `json:"documents"`
	// Always and Budget are there if an agent was named.
	Always *AlwaysReport `json:"always,omitempty"`
	Budget *BudgetReport `json:"budget,omitempty"`
}

// Cost measures the user's skills and documents, or the bundled skills if the user has neither.
func Cost(s *layers.Snapshot, order CostOrder) (CostReport, error) {
	skills := OwnSkills(s)
	if len(s.Documents()) > 0 {
		skills = slices.DeleteFunc(slices.Clone(skills), func(skill *model.Skill) bool { return skill.Bundled() })
	}
	report, err := ranked(cost.Measure(skills), order)
	report.Documents = documentCosts(s)
	return report, err
}

// CostForAgent measures the copies that an agent loads. A skill always costs the entry that the catalog has for it.
func CostForAgent(view *survey.View, order CostOrder) (CostReport, error) {
	skills := make([]*model.Skill, len(view.Skills))
	work.Each(len(skills), func(_ *struct{}, i int) { skills[i] = view.Skills[i].Skill() })
	measured := cost.Measure(skills)
	for i, c := range view.Skills {
		measured.Skills[i].Catalog = tokens.Estimate(len(c.Entry.String()))
	}
	report, err := ranked(measured, order)
	if err != nil {
		return report, err
	}
	report.Budget = Budget(view)
	report.Always, err = alwaysPaid(view, report.Total.Catalog)
	return report, err
}

func ranked(measured cost.Collection, order CostOrder) (CostReport, error) {
	if !slices.Contains(CostOrders(), string(order)) {
		return CostReport{}, app.BadRequest("skills cannot be ranked by %q; use %s", order, words.Or(CostOrders()))
	}
	slices.SortStableFunc(measured.Skills, func(a, b cost.Skill) int { return cmp.Compare(order.of(b), order.of(a)) })
	return costReport(measured), nil
}

// NamedIn narrows an agent's report to what a name means to that agent, or else to us.
func (r CostReport) NamedIn(view *survey.View, s *layers.Snapshot, name string) (CostReport, error) {
	if c := view.Find(name); c != nil {
		return r.ofCopy(c), nil
	}
	match, err := app.FindAnyKind(s, name)
	if err != nil {
		return r, err
	}
	return r.OfCopyIn(view, match.Skill), nil
}

// OfCopyIn narrows an agent's report to the copy that the agent loads for one of our skills. If it loads none, the
// skill costs nothing.
func (r CostReport) OfCopyIn(view *survey.View, skill *model.Skill) CostReport {
	if !skill.FileKind().Listed {
		return r.ofDocumentIn(view, skill)
	}
	if c := view.CopyFor(skill); c != nil {
		return r.ofCopy(c)
	}
	unloaded := costReport(cost.Collection{Skills: []cost.Skill{{Name: skill.Name, Path: skill.Path}}})
	unloaded.Budget = r.Budget
	unloaded.Note = view.Profile.Name + " does not load " + skill.Name + ", so the skill costs nothing there."
	return unloaded
}

// ofDocumentIn narrows an agent's report to what a document adds to the first request.
func (r CostReport) ofDocumentIn(view *survey.View, document *model.Skill) CostReport {
	own := CostOfDocument(document)
	whole := own.Always
	own.Always = 0
	for _, part := range r.Always.Parts {
		if part.Path != "" && view.Env.Files.Real(part.Path) == document.Real {
			own.Always += part.Tokens
			own.ReadBy = []string{view.Profile.Name}
		}
	}
	narrowed := costReport(cost.Collection{})
	if own.ReadBy == nil {
		own.Later = max(own.Later, whole)
		narrowed.Note = view.Profile.Name + " does not start with " + own.Name + "."
	}
	narrowed.Documents = []DocumentCost{own}
	return narrowed
}

func (r CostReport) ofCopy(c *survey.Copy) CostReport {
	isOfCopy := func(row cost.Skill) bool { return row.Path == c.Path && row.Name == c.Name }
	return r.only(slices.IndexFunc(r.Skills, isOfCopy))
}

// Of narrows the report to one skill, and the passages that it shares with others.
func (r CostReport) Of(skill *model.Skill) CostReport {
	if at := slices.IndexFunc(r.Documents, func(row DocumentCost) bool { return row.Path == skill.Path }); at >= 0 {
		narrowed := costReport(cost.Collection{})
		narrowed.Documents = r.Documents[at : at+1]
		return narrowed
	}
	at := slices.IndexFunc(r.Skills, func(row cost.Skill) bool { return row.Path == skill.Path })
	if at < 0 {
		return costReport(cost.Measure([]*model.Skill{skill}))
	}
	return r.only(at)
}

func (r CostReport) only(at int) CostReport {
	lacksSkill := func(p cost.Passage) bool { return !slices.Contains(p.Skills, r.Skills[at].Name) }
	passages := slices.DeleteFunc(slices.Clone(r.Repeated), lacksSkill)
	slices.SortStableFunc(passages, func(a, b cost.Passage) int { return cmp.Compare(b.Tokens, a.Tokens) })
	narrowed := costReport(cost.Collection{Skills: r.Skills[at : at+1], Passages: passages})
	narrowed.Budget = r.Budget
	return narrowed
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
