package agents

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/rivo/uniseg"

	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

// claudeOwn are the built-in skills, with the bytes of their entries. The first eleven always keep their text.
var claudeOwn = []struct {
	name  string
	bytes int
}{
	{"dataviz", 1459}, {"update-config", 707}, {"keybindings-help", 248}, {"code-review", 1075}, {"simplify", 190}, {"fewer-permission-prompts", 191},
	{"loop", 344}, {"claude-api", 1196}, {"workflow-authoring", 252}, {"run", 368}, {"plugin-authoring", 275}, {"init", 67}, {"security-review", 90},
}

const (
	// claudeOwnNarrowing is by how much those entries, together, are narrower than their bytes.
	claudeOwnNarrowing = 26
	claudeEntryLimit   = 1536
)

func (v *View) claudeBuiltins() []*Copy {
	var own []*Copy
	for _, skill := range claudeOwn {
		if !v.switchedOn("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS") || skill.name == "plugin-authoring" {
			own = append(own, builtin(skill.name, skill.bytes-len("- : "+skill.name)))
		}
	}
	return own
}

type claudeSettings struct {
	Model     string            `json:"model"`
	Fraction  float64           `json:"skillListingBudgetFraction"`
	Longest   int               `json:"skillListingMaxDescChars"`
	Overrides map[string]string `json:"skillOverrides"`
	Usage     map[string]struct {
		LastUsedAt float64 `json:"lastUsedAt"`
	} `json:"skillUsage"`
}

// claudeListing is a skill in the catalog, with its whole entry and its bare name.
type claudeListing struct {
	*Copy
	whole, bare preview.Text
}

func displayWidth(text preview.Text) (width int) {
	for _, s := range text {
		if s.Size > 0 {
			width += s.Size
		} else {
			width += uniseg.StringWidth(s.Text)
		}
	}
	return width
}

func (v *View) claudeCatalog(copies []*Copy, suffixes map[*Copy]preview.Segment, config, managed string) {
	s := claudeSettings{Fraction: 0.01, Longest: claudeEntryLimit}
	project := filepath.Join(v.Env.Dir, ".claude")
	settings(v, &s, fromJSON, filepath.Join(v.home("CLAUDE_CONFIG_DIR"), ".claude.json"), filepath.Join(config, "settings.json"),
		filepath.Join(project, "settings.json"), filepath.Join(project, "settings.local.json"), filepath.Join(managed, "managed-settings.json"))
	var listings []claudeListing
	for _, c := range copies {
		switch override := s.Overrides[c.Name]; {
		case override == "off":
			c.drop(0, "the setting skillOverrides switches it off")
		case c.manual:
		case !c.fields.Get("paths").IsNull():
			c.note(Loads, lineOf(c.fields, "paths"), "offers it only once the model has read a file that matches its paths")
		default:
			l := claudeListing{c, claudeEntry(c, max(1, s.Longest), suffixes[c]), preview.Text{framing("- %s", c.Name)}}
			if override == "name-only" {
				l.whole = l.bare
				c.note(Loads, 0, "lists only its name, by the setting skillOverrides")
			}
			listings = append(listings, l)
		}
	}
	v.keep(slices.DeleteFunc(copies, func(c *Copy) bool { return c.State() == Dropped }))
	v.Catalog = Catalog{Budget: v.claudeBudget(s), Unit: "characters", Text: preview.Text{prose(63), framing("\n")}}
	v.claudeFit(listings, s)
	for _, l := range listings {
		v.Catalog.Text = append(append(v.Catalog.Text, framing("\n")), l.Entry...)
	}
}

func (v *View) claudeBudget(s claudeSettings) int {
	if budget, _ := strconv.Atoi(v.Env.Getenv("SLASH_COMMAND_TOOL_CHAR_BUDGET")); budget > 0 {
		return budget
	}
	window, perToken := 1_000_000, 3
	if name := v.option("model", s.Model); strings.Contains(name, "-4-5") || strings.Contains(name, "haiku") {
		window, perToken = 200_000, 4
	} else if name != "claude-opus-5-6" && v.number("context") == 0 {
		v.Warnings = append(v.Warnings, "the model "+name+" was not measured, so the default model's budget is assumed; the option context sets another")
	}
	return int(float64(cmp.Or(v.number("context"), window)*perToken) * s.Fraction)
}

var claudeBreaks = work.LazyRegexp(`[\r\n]+|\t`)

func claudeEntry(c *Copy, longest int, suffix preview.Segment) preview.Text {
	if c.builtin > 0 {
		return preview.Text{builtinText(c, len("- : "+c.Name)+min(c.builtin, longest))}
	}
	lead := framing("- %s: ", c.Name)
	if c.alias != "" {
		lead = framing("- %s (%s): ", c.Name, c.alias)
	}
	text := c.Description
	if when := c.fields.Get("when_to_use").String(); when != "" {
		text += " - " + when
	}
	text = strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(claudeBreaks().ReplaceAllString(text, " "))
	units := utf16.Encode([]rune(text))
	if len(units) <= longest {
		return preview.Text{lead, c.described(text), suffix}
	}
	c.shorten(lineOf(c.fields, "description"), "cuts the description at %s characters", words.Number(longest))
	return preview.Text{lead, c.described(string(utf16.Decode(units[:longest-1]))), {Origin: preview.Cut, Was: count(len(units)-longest+1, "character") + " are not sent"}, framing("…")}
}

// claudeFit starts from bare names, and restores each whole entry that fits, the recently used first.
func (v *View) claudeFit(listings []claudeListing, s claudeSettings) {
	cost := len(listings) - 1
	if s.Longest >= claudeEntryLimit && len(v.claudeBuiltins()) > 1 {
		cost -= claudeOwnNarrowing
	}
	var rest []claudeListing
	for _, l := range listings {
		l.Entry = l.whole
		if l.builtin == 0 || l.Name == "init" || l.Name == "security-review" {
			l.Entry, rest = l.bare, append(rest, l)
		}
		cost += displayWidth(l.Entry)
	}
	slices.SortStableFunc(rest, func(a, b claudeListing) int {
		return cmp.Compare(s.Usage[b.Name].LastUsedAt, s.Usage[a.Name].LastUsedAt)
	})
	for _, l := range rest {
		if more := displayWidth(l.whole) - displayWidth(l.bare); more == 0 || cost+more <= v.Catalog.Budget {
			l.Entry, cost = l.whole, cost+more
		} else {
			l.shorten(0, "lists only its name: the catalog is over its budget of %s characters", words.Number(v.Catalog.Budget))
		}
	}
	v.Catalog.Cost = max(0, cost)
}
