package copilot

import (
	"cmp"
	"slices"
	"strconv"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/words"
	"skillbench/preview"
)

const usualBudget = 15_000

// buildCatalog lists whole entries until one does not fit. That skill and all later ones are only named.
func buildCatalog(v *survey.View, copies []*survey.Copy) {
	v.SetLoaded(copies)
	offered := slices.DeleteFunc(copies, func(c *survey.Copy) bool { return c.Manual })
	v.Catalog = survey.Catalog{
		Budget:  budgetOf(v),
		Unit:    "characters",
		Offered: offered,
		CostOf:  func(c *survey.Copy, longest int) int { return costOf(entryOf(c.Shortened(longest))) },
	}
	if len(offered) == 0 {
		return
	}
	text := preview.Text{survey.Framef("<available_skills>\n")}
	for i, c := range offered {
		entry := entryOf(c)
		if v.Catalog.Cost+costOf(entry) > v.Catalog.Budget {
			text = append(text, onlyNames(offered[i:], v.Catalog.Budget)...)
			break
		}
		c.Entry = entry
		v.Catalog.Cost += costOf(entry)
		text = append(text, entry...)
		text = append(text, survey.Framef("\n"))
	}
	v.Catalog.Text = append(text, survey.Framef("</available_skills>"))
}

func budgetOf(v *survey.View) int {
	if budget, _ := strconv.Atoi(v.Env.Getenv("SKILL_CHAR_BUDGET")); budget > 0 {
		return budget
	}
	return usualBudget
}

var escape = survey.XMLEscapes("&apos;")

func entryOf(c *survey.Copy) preview.Text {
	if c.IsBuiltin() {
		return c.BuiltinEntry(c.BuiltinSize)
	}
	return preview.Text{
		survey.Framef("<skill>\n  <name>%s</name>\n  <description>", c.Name),
		c.Described(escape.Replace(c.Description)),
		survey.Framef("</description>\n  <location>%s</location>\n</skill>", c.Origin.Scope),
	}
}

// costOf returns what an entry and its line feed take of the budget.
func costOf(entry preview.Text) int {
	cost := len("\n")
	for _, segment := range entry {
		cost += cmp.Or(segment.Size, lengthOf(segment.Text))
	}
	return cost
}

// onlyNames returns the line that names the skills for which there is no room. The budget does not count the line,
// which has a limit of its own.
func onlyNames(copies []*survey.Copy, budget int) preview.Text {
	const (
		opening     = "Additional skills available (invoke by name): "
		longestLine = 5000
		cause       = ": the catalog is over its budget of %s characters"
	)
	text := preview.Text{survey.Framef(opening)}
	length, unnamed := len(opening), 0
	separator := ""
	shownBudget := words.Number(budget)
	for _, c := range copies {
		if length += len(separator + c.Name); length > longestLine {
			c.Shortenf(0, "does not even list the skill's name"+cause, shownBudget)
			unnamed++
			continue
		}
		c.Entry = preview.Text{survey.Framef("%s", c.Name)}
		c.Shortenf(0, "lists only the skill's name"+cause, shownBudget)
		text = append(text, survey.Framef("%s%s", separator, c.Name))
		separator = ", "
	}
	if unnamed > 0 {
		text = append(text, survey.Framef("... and %d more", unnamed))
	}
	return append(text, survey.Framef("\n"))
}
