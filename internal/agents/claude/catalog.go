package claude

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/clipperhouse/displaywidth"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

// ownSkills are the built-in skills, with the bytes of their entries.
var ownSkills = []struct {
	name  string
	bytes int
}{
	{name: "dataviz", bytes: 1459},
	{name: "update-config", bytes: 707},
	{name: "keybindings-help", bytes: 248},
	{name: "code-review", bytes: 1075},
	{name: "simplify", bytes: 190},
	{name: "fewer-permission-prompts", bytes: 191},
	{name: "loop", bytes: 344},
	{name: "claude-api", bytes: 1196},
	{name: "workflow-authoring", bytes: 252},
	{name: "run", bytes: 368},
	{name: "plugin-authoring", bytes: 275},
	{name: "init", bytes: 67},
	{name: "security-review", bytes: 90},
}

const (
	// ownNarrowing is by how much the built-in entries, together, are narrower than their bytes.
	ownNarrowing   = 26
	entryLimit     = 1536
	disableBundled = "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"
)

func builtins(v *survey.View) []*survey.Copy {
	var own []*survey.Copy
	for _, skill := range ownSkills {
		if !v.SwitchedOn(disableBundled) || skill.name == "plugin-authoring" {
			own = append(own, survey.Builtin(skill.name, skill.bytes-len("- : "+skill.name)))
		}
	}
	return own
}

// keepsItsText reports whether a skill's description is listed whatever the budget.
func keepsItsText(c *survey.Copy) bool {
	return c.IsBuiltin() && c.Name != "init" && c.Name != "security-review"
}

// listing is a skill in the catalog, with its whole entry and its bare name.
type listing struct {
	skill       *survey.Copy
	whole, bare preview.Text
}

func (l *loader) buildCatalog() {
	s := l.settings
	listings := make([]listing, 0, len(l.copies))
	for _, c := range l.copies {
		override := s.Overrides[c.Name]
		if c.Plugin != nil {
			override = "" // The setting has no effect on plugins.
		}
		if s.denies(c) {
			c.BarredBy = "a rule under permissions.deny"
			c.Notef(survey.Loads, 0, "refuses the skill to the model, because of %s", c.BarredBy)
		}
		switch {
		case override == "off":
			c.SwitchOff("the setting skillOverrides switches the skill off")
		case c.Manual:
		case s.deniesTool():
			c.Bar("a rule under permissions.deny")
		case override == "user-invocable-only":
			c.Bar("the setting skillOverrides")
		case c.Plugin != nil && !l.isDescribed(c):
			noteUndescribed(c)
		case c.Plugin == nil && !c.Fields.Get("paths").IsNull():
			const onlyLater = "offers the skill only after the model has read a file that matches the skill's paths key"
			c.Notef(survey.Loads, c.LineOf("paths"), onlyLater)
		default:
			bare := preview.Text{survey.Framef("- %s", labelOf(c))}
			whole := entryOf(c, max(1, s.Longest), l.suffixes[c])
			if override == "name-only" {
				bare = preview.Text{survey.Framef("- %s", c.Name)}
				whole, c.IsNameOnly = bare, true
				c.Notef(survey.Loads, 0, "lists only the skill's name, because of the setting skillOverrides")
			}
			listings = append(listings, listing{skill: c, whole: whole, bare: bare})
		}
	}
	v := l.view
	v.SetLoaded(slices.DeleteFunc(l.copies, (*survey.Copy).IsDropped))
	v.Catalog = survey.Catalog{Budget: budgetOf(v, s), Unit: "characters"}
	if s.deniesTool() {
		return
	}
	v.Catalog.Frame, v.Catalog.CostOf = frameCost(v, listings, s), l.costOf
	v.Catalog.Gap = len("\n")
	for _, listed := range listings {
		v.Catalog.Offered = append(v.Catalog.Offered, listed.skill)
	}
	fit(v, listings, s)
	text := preview.Text{survey.Prose(63), survey.Framef("\n")}
	text = slices.Grow(text, 2*len(listings)) // In a large catalog, most entries are a bare name.
	for _, listed := range listings {
		text = append(text, survey.Framef("\n"))
		text = append(text, listed.skill.Entry...)
	}
	v.Catalog.Text = text
}

func isOlderModel(name string) bool { return words.ContainsAny(name, "-4-5", "haiku") }

func budgetOf(v *survey.View, s settings) int {
	if budget, _ := strconv.Atoi(v.Env.Getenv("SLASH_COMMAND_TOOL_CHAR_BUDGET")); budget > 0 {
		return budget
	}
	window, perToken := 1_000_000, 3
	name := v.OptionOr("model", s.Model)
	if isOlderModel(name) {
		window, perToken = 200_000, 4
	} else if name != defaultModel && v.Context() == 0 {
		v.Warn("the model " + name + " was not measured, so the default model's budget is assumed; " +
			"set the agent option context to use another context window")
	}
	characters := cmp.Or(v.Context(), window) * perToken
	return int(float64(characters) * s.Fraction)
}

var escapeAngles = strings.NewReplacer("<", "&lt;", ">", "&gt;")

// withoutBreaks turns each tab, and each run of line ends, into one space.
func withoutBreaks(text string) string {
	text = textfile.ToLF(text)
	for strings.Contains(text, "\n\n") {
		text = strings.ReplaceAll(text, "\n\n", "\n")
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n", " "), "\t", " ")
}

var listableAlias = work.LazyRegexp(`^[\pL\pN_.:-]+$`)

// labelOf returns the name with which an entry starts. An alias with a space or another odd character is not shown.
func labelOf(c *survey.Copy) string {
	if listableAlias().MatchString(c.Alias) {
		return c.Name + " (" + c.Alias + ")"
	}
	return c.Name
}

func entryOf(c *survey.Copy, longest int, suffix preview.Segment) preview.Text {
	if c.IsBuiltin() {
		return c.BuiltinEntry(len("- : "+c.Name) + min(c.BuiltinSize, longest))
	}
	lead := survey.Framef("- %s: ", labelOf(c))
	text := c.Description
	if when := c.Fields.Get("when_to_use").String(); when != "" {
		text += " - " + when
	}
	text = escapeAngles.Replace(withoutBreaks(text))
	var units []uint16
	if len(text) > longest { // A text never has more UTF-16 units than bytes.
		units = utf16.Encode([]rune(text))
	}
	if len(units) <= longest {
		return preview.Text{lead, c.Described(text), suffix}
	}
	c.Shortenf(c.LineOf("description"), "cuts the description at %s characters", words.Number(longest))
	kept := units[:longest-1]
	return preview.Text{
		lead,
		c.Described(string(utf16.Decode(kept))),
		survey.NotSent(len(units)-len(kept), "character"),
		survey.Framef("…"),
	}
}

// fit starts from bare names, and restores each whole entry that fits, the recently used first.
func fit(v *survey.View, listings []listing, s settings) {
	cost := frameCost(v, listings, s)
	rest := make([]listing, 0, len(listings))
	for _, l := range listings {
		l.skill.Entry = l.whole
		if !keepsItsText(l.skill) {
			l.skill.Entry = l.bare
			rest = append(rest, l)
		}
		cost += widthOf(l.skill.Entry)
	}
	slices.SortStableFunc(rest, func(a, b listing) int {
		return cmp.Compare(s.Usage[b.skill.Name].LastUsedAt, s.Usage[a.skill.Name].LastUsedAt)
	})
	budget := words.Number(v.Catalog.Budget)
	for _, l := range rest {
		more := widthOf(l.whole) - widthOf(l.bare)
		if more != 0 && cost+more > v.Catalog.Budget {
			const onlyName = "lists only the skill's name: the catalog is over its budget of %s characters"
			l.skill.Shortenf(0, onlyName, budget)
			continue
		}
		l.skill.Entry = l.whole
		cost += more
	}
	v.Catalog.Cost = max(0, cost)
}

// frameCost is what the catalog costs besides the widths of its entries.
func frameCost(v *survey.View, listings []listing, s settings) int {
	cost := len(listings) - 1 // A line feed stands between two entries.
	if s.Longest >= entryLimit && !v.SwitchedOn(disableBundled) {
		cost -= ownNarrowing
	}
	return cost
}

func (l *loader) costOf(c *survey.Copy, longest int) int {
	if c.Plugin == nil && l.settings.Overrides[c.Name] == "name-only" {
		return displaywidth.String("- " + c.Name)
	}
	return widthOf(entryOf(c.Shortened(longest), max(1, l.settings.Longest), l.suffixes[c]))
}

// widthOf counts as Claude Code does, in the columns of a terminal.
func widthOf(text preview.Text) (width int) {
	for _, s := range text {
		width += cmp.Or(s.Size, displaywidth.String(s.Text))
	}
	return width
}
