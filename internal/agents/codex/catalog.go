package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/preview"
)

// line is a skill in the catalog.
type line struct {
	skill       *survey.Copy
	location    string
	description []rune
	// shown is how many characters of the description fit, and size is the bytes of the line with them.
	shown, size int
}

// tokensOf returns what Codex counts for a line and its line feed: a token for each four bytes, rounded up.
func tokensOf(bytes int) int { return (bytes + len("\n") + 3) / 4 }

var scopeOrder = []survey.Scope{survey.BuiltIn, admin, survey.Project, survey.User}

func catalogOrder(a, b *survey.Copy) int {
	return cmp.Or(
		cmp.Compare(slices.Index(scopeOrder, a.Origin.Scope), slices.Index(scopeOrder, b.Origin.Scope)),
		strings.Compare(a.Name, b.Name),
		strings.Compare(a.Location(), b.Location()),
	)
}

func budgetOf(v *survey.View, s settings) int {
	usualWindow := 272_000
	if v.OptionOr("model", s.Model) == "gpt-6.2-sol" {
		usualWindow = 500_000
	}
	window := cmp.Or(v.Context(), s.Window, usualWindow)
	return cmp.Or(min(s.Skills.Budget, 10_000), window/50)
}

func buildCatalog(v *survey.View, copies []*survey.Copy, s settings) {
	v.Catalog = survey.Catalog{Budget: budgetOf(v, s), Unit: "tokens"}
	v.Catalog.Counting = "Codex sets only the entries and their folders against that budget, and not its own wording."
	config := v.Env.Short(filepath.Join(v.AgentHome(), "config.toml"))
	v.Catalog.WhyNamesOnly = "Codex lists the skills without their descriptions, unless " +
		config + " has omit_skill_descriptions = false under [features]."
	if !s.Skills.Listed {
		for _, c := range copies {
			c.MakeManual(0, "the setting skills.include_instructions is false, so there is no catalog")
		}
		slices.SortStableFunc(copies, catalogOrder)
		v.SetLoaded(copies)
		return
	}
	configured := "on"
	if s.Features.OmitDescriptions {
		configured = "off"
	}
	described := v.OptionOr("descriptions", configured) == "on"
	introduction := survey.Prose(247)
	if described {
		introduction = survey.Prose(261)
	}
	text := preview.Text{
		survey.Framef("<skills_instructions>\n## Skills\n"),
		introduction,
		survey.Framef("\n### Skill roots\n"),
	}
	var roots []string
	lead := len(text)
	for _, c := range copies {
		if !c.Manual && !slices.Contains(roots, c.Root) {
			text = append(text, survey.Framef("- `r%d` = `%s`\n", len(roots), c.Root))
			roots = append(roots, c.Root)
		}
	}
	rootsCost := costOfRoots(text[lead:])
	v.Catalog.Cost = rootsCost
	slices.SortStableFunc(copies, catalogOrder)
	v.SetLoaded(copies)
	offered := slices.DeleteFunc(copies, func(c *survey.Copy) bool { return c.Manual })
	v.Catalog.Frame, v.Catalog.Offered = rootsCost, offered
	v.Catalog.CostOf = func(c *survey.Copy, longest int) int {
		return lineOf(c.Shortened(longest), roots, described).wholeCost()
	}
	lines := fitNames(&v.Catalog, offered, roots, described)
	if len(lines) == len(offered) {
		fitDescriptions(&v.Catalog, lines)
	}
	text = append(text, survey.Framef("### Available skills\n"))
	for _, l := range lines {
		l.setEntry(v.Catalog.Budget)
		text = append(text, l.skill.Entry...)
		text = append(text, survey.Framef("\n"))
	}
	if v.OptionOr("model", s.Model) == "gpt-5.5" {
		text = append(text, survey.Framef("### How to use skills\n"), survey.Prose(2510), survey.Framef("\n"))
	}
	v.Catalog.Text = append(text, survey.Framef("</skills_instructions>"))
}

// costOfRoots returns the tokens that the table of roots takes of the budget. A table of short paths is free.
func costOfRoots(table preview.Text) int {
	const freeBytes = 142
	return max(0, survey.SizeOf(table)-freeBytes+3) / 4
}

// fitNames returns a line for each copy whose name and location fit the budget.
func fitNames(catalog *survey.Catalog, copies []*survey.Copy, roots []string, described bool) []*line {
	const leftOut = "leaves the skill out of the catalog, which is over its budget of %s tokens"
	var lines []*line
	for _, c := range copies {
		l := lineOf(c, roots, described)
		if catalog.Cost+tokensOf(l.size) > catalog.Budget {
			c.Shortenf(0, leftOut, words.Number(catalog.Budget))
			continue
		}
		lines = append(lines, l)
		catalog.Cost += tokensOf(l.size)
	}
	return lines
}

// lineOf returns a copy's line, with none of its description shown yet.
func lineOf(c *survey.Copy, roots []string, described bool) *line {
	relative, _ := paths.Within(c.Root, c.Location())
	location := fmt.Sprintf("(file: r%d/%s)", slices.Index(roots, c.Root), filepath.ToSlash(relative))
	l := &line{skill: c, location: location, size: len("- " + c.Name + ": " + location)}
	if described {
		l.description = descriptionOf(c)
	}
	return l
}

// wholeCost returns the tokens of a new line with all of its description.
func (l *line) wholeCost() int {
	if len(l.description) == 0 {
		return tokensOf(l.size)
	}
	return tokensOf(l.size + len(" ") + len(string(l.description)))
}

func descriptionOf(c *survey.Copy) []rune {
	const longest = 1024
	if c.IsBuiltin() {
		return make([]rune, c.BuiltinSize)
	}
	runes := []rune(c.Description)
	if len(runes) > longest {
		c.Shortenf(c.LineOf("description"), "cuts the description at 1,024 characters")
		return append(runes[:longest-3], '.', '.', '.')
	}
	return runes
}

// fitDescriptions gives each line one more character in turn, while that fits.
func fitDescriptions(catalog *survey.Catalog, lines []*line) {
	growing := slices.Clone(lines)
	for len(growing) > 0 {
		growing = slices.DeleteFunc(growing, func(l *line) bool { return !l.grow(catalog) })
	}
}

// grow shows one more character of the description, and reports whether there was one that fits.
func (l *line) grow(catalog *survey.Catalog) bool {
	if l.shown == len(l.description) {
		return false
	}
	size := l.size + utf8.RuneLen(l.description[l.shown])
	if l.shown == 0 {
		size += len(" ")
	}
	cost := catalog.Cost + tokensOf(size) - tokensOf(l.size)
	if cost > catalog.Budget {
		return false
	}
	l.shown++
	l.size = size
	catalog.Cost = cost
	return true
}

func (l *line) setEntry(budget int) {
	c := l.skill
	if c.IsBuiltin() {
		c.Entry = c.BuiltinEntry(l.size)
		return
	}
	c.Entry = preview.Text{survey.Framef("- %s: ", c.Name), c.Described(string(l.description[:l.shown]))}
	if lost := len(l.description) - l.shown; lost > 0 {
		const keeps = "keeps %d characters of the description: the catalog is over its budget of %s tokens"
		c.Shortenf(0, keeps, l.shown, words.Number(budget))
		c.Entry = append(c.Entry, survey.NotSent(lost, "character"))
	}
	location := l.location
	if l.shown > 0 {
		location = " " + location
	}
	c.Entry = append(c.Entry, survey.Framef("%s", location))
}
