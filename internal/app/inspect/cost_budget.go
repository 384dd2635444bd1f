package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"unicode/utf8"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/words"
	"skillbench/internal/check/rank"
)

// BudgetReport sets an agent's catalog against that agent's budget.
type BudgetReport struct {
	// ReadsNoneInPlace is set if the agent would see the skills only once they are installed.
	ReadsNoneInPlace bool `json:"-"`
	// NamesOnly is set if the agent's settings, and not its budget, keep every description out of the catalog.
	NamesOnly bool `json:"-"`
	// Listed counts the user's skills that the catalog has.
	Listed int `json:"-"`
	app.SeenBy
	// Needed is what the catalog would cost with every description, and Over is by how much that passes Budget.
	// All three are in Unit. Budget is 0 for an agent with no known limit.
	Needed int    `json:"needed"`
	Budget int    `json:"budget"`
	Over   int    `json:"over"`
	Unit   string `json:"unit"`
	// BuiltIn is the part of Needed that the agent's own skills take.
	BuiltIn int `json:"built_in"`
	// Losers are the skills whose description the catalog cuts or leaves out.
	Losers []string `json:"loses_description"`
	// FittingLength is the most characters that each description may have for all to fit. It is 0 if the catalog
	// fits as it is, or if not even the names fit. TooLong are the skills whose description is longer than that.
	FittingLength int      `json:"fitting_length"`
	TooLong       []string `json:"too_long"`
	// Shorten are the fewest skills whose descriptions, at ShortenTo characters each, would make all fit.
	Shorten   []string `json:"shorten"`
	ShortenTo int      `json:"shorten_to"`
	// Summary says all this in sentences.
	Summary []string `json:"summary"`
}

// Budget says how far an agent's catalog is over its budget, who pays for that, and what would fit.
func Budget(view *survey.View) *BudgetReport {
	catalog := view.Catalog
	report := &BudgetReport{SeenBy: app.SeenIn(view), Needed: catalog.Needed(), Budget: catalog.Budget, Unit: catalog.Unit}
	report.BuiltIn = view.BuiltinCost()
	longest := 0
	for _, c := range view.Skills {
		longest = max(longest, utf8.RuneCountInString(c.Description))
		if slices.ContainsFunc(c.Notes, func(note survey.Note) bool { return note.InCatalog }) {
			report.Losers = append(report.Losers, c.Name)
		}
	}
	report.fit(catalog, longest)
	for _, c := range view.Skills {
		if report.FittingLength > 0 && !c.Manual && utf8.RuneCountInString(c.Description) > report.FittingLength {
			report.TooLong = append(report.TooLong, c.Name)
		}
	}
	report.ReadsNoneInPlace = len(view.Skills) == 0 && view.Env.Installation == nil
	isDescribed := func(entry rank.Entry) bool { return entry.Description != "" }
	entries := RankEntriesOfAgent(view)
	report.Listed = len(entries)
	report.NamesOnly = len(report.Losers) == 0 && len(entries) > 0 && !slices.ContainsFunc(entries, isDescribed)
	report.Summary = report.inWords(view)
	return report
}

// Fewest names the fewest descriptions that would make a catalog fit at length characters each.
// No description has more than longest.
func Fewest(catalog survey.Catalog, longest int) (names []string, length int) {
	report := BudgetReport{Needed: catalog.Needed()}
	report.fit(catalog, longest)
	return report.Shorten, report.ShortenTo
}

// fit works out how far a catalog is over its budget, and which lengths would fit.
func (r *BudgetReport) fit(catalog survey.Catalog, longest int) {
	if catalog.CostOf == nil || r.Needed <= catalog.Budget {
		return
	}
	r.Over = r.Needed - catalog.Budget
	if catalog.Demand(1) > catalog.Budget {
		return // In a large collection, the search would price every entry a dozen times to learn this.
	}
	r.FittingLength = sort.Search(longest, func(length int) bool { return catalog.Demand(length+1) > catalog.Budget })
	if r.FittingLength > 0 {
		r.chooseFewest(catalog, longest)
	}
}

// chooseFewest picks the descriptions that save most, until they save enough, and then leaves them as long as it can.
func (r *BudgetReport) chooseFewest(catalog survey.Catalog, longest int) {
	// A description needs about this much to say what the skill does and when.
	const oneSentence = 80
	shortest := min(oneSentence, r.FittingLength)
	saving := func(c *survey.Copy, length int) int { return catalog.CostOf(c, longest) - catalog.CostOf(c, length) }
	most := make(map[*survey.Copy]int, len(catalog.Offered))
	for _, c := range catalog.Offered {
		most[c] = saving(c, shortest)
	}
	var chosen []*survey.Copy
	saved := 0
	bySaving := func(a, b *survey.Copy) int { return cmp.Compare(most[b], most[a]) }
	for _, c := range slices.SortedStableFunc(slices.Values(catalog.Offered), bySaving) {
		if saved >= r.Over {
			break
		}
		saved += most[c]
		chosen = append(chosen, c)
		r.Shorten = append(r.Shorten, c.Name)
	}
	r.ShortenTo = sort.Search(longest, func(length int) bool {
		saved := 0
		for _, c := range chosen {
			saved += saving(c, length+1)
		}
		return saved < r.Over
	})
}

// mostSkillsNamed bounds the names in one sentence about a budget.
const mostSkillsNamed = 12

func (r *BudgetReport) inWords(view *survey.View) []string {
	agent := view.Profile.Name
	needs := fmt.Sprintf("%s's catalog of %s needs %s %s",
		agent, words.Count(r.Listed, "skill"), words.Number(r.Needed), r.Unit)
	var sentences []string
	switch {
	case r.Budget == 0:
		sentences = append(sentences, needs+". This agent has no known budget.")
	case r.Over == 0:
		sentences = append(sentences, needs+", which fits its budget of "+words.Number(r.Budget)+".")
	default:
		sentences = append(sentences,
			fmt.Sprintf("%s, which is %s over its budget of %s.", needs, words.Number(r.Over), words.Number(r.Budget)))
	}
	if len(view.Skills) > 0 && r.BuiltIn > 0 {
		const builtIn = "The agent's built-in skills take %s of those %s."
		sentences = append(sentences, fmt.Sprintf(builtIn, words.Number(r.BuiltIn), r.Unit))
	}
	if view.Catalog.Counting != "" {
		sentences = append(sentences, view.Catalog.Counting)
	}
	if len(view.Skills) == 0 {
		sentences = append(sentences,
			"That is the cost of the agent's built-in skills: it reads none of yours from here.")
	}
	if r.NamesOnly {
		const bySetting = " lists the skills without their descriptions, because a setting says so of each."
		sentences = append(sentences, cmp.Or(view.Catalog.WhyNamesOnly, agent+bySetting))
	}
	if len(r.Losers) > 0 {
		sentences = append(sentences, fmt.Sprintf("%s cuts or leaves out the description of %s: %s.",
			agent, words.Count(len(r.Losers), "skill"), words.Some(r.Losers, mostSkillsNamed, "other")))
	}
	switch {
	case r.FittingLength > 0:
		sentences = append(sentences, fmt.Sprintf("It would fit with %s shortened to %s characters: %s.",
			words.Count(len(r.Shorten), "description"), words.Number(r.ShortenTo),
			words.Some(r.Shorten, mostSkillsNamed, "other")))
		const fits = "It would also fit if no description had more than %s characters, which means shortening %s."
		if len(r.TooLong) > len(r.Shorten) {
			sentences = append(sentences,
				fmt.Sprintf(fits, words.Number(r.FittingLength), words.Number(len(r.TooLong))))
		}
	case r.Over > 0:
		sentences = append(sentences, "Shorter descriptions would not be enough. "+
			"Install fewer skills, or give some of them disable-model-invocation: true.")
	}
	return sentences
}
