package survey

import (
	"math"
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/model"
	"skillbench/preview"
)

// Catalog is the listing that the model gets at the start.
type Catalog struct {
	Text preview.Text
	// Cost and Budget are in Unit. Budget is 0 if no limit was found.
	Cost, Budget int
	Unit         string
	// Counting is a sentence on what the budget leaves out, and WhyNamesOnly one on how to have descriptions listed.
	// Either may be empty.
	Counting, WhyNamesOnly string
	// Offered are the copies that the catalog would list if it had no budget, and Frame is what it costs besides them.
	Offered []*Copy
	Frame   int
	// Gap is the part of Frame that each of those copies adds.
	Gap int
	// CostOf returns what one of those copies costs if its description has at most longest characters.
	// It is nil for an agent with no known budget.
	CostOf func(c *Copy, longest int) int
}

// Demand returns what the catalog would cost if it had no budget, and no description of the user's skills had more
// than longest characters.
func (c Catalog) Demand(longest int) int {
	if c.CostOf == nil {
		return c.Cost
	}
	cost := c.Frame
	for _, offered := range c.Offered {
		cost += c.CostOf(offered, longest)
	}
	return cost
}

// Needed returns what the catalog would cost with every description. Cost is what is left once it is cut to fit.
func (c Catalog) Needed() int { return c.Demand(math.MaxInt) }

// BuiltinCost returns how much of what the catalog needs is for the agent's own skills.
func (v *View) BuiltinCost() (cost int) {
	for _, c := range v.Builtins {
		if v.Catalog.CostOf == nil {
			cost += SizeOf(c.Entry)
		} else if slices.Contains(v.Catalog.Offered, c) {
			cost += v.Catalog.CostOf(c, math.MaxInt)
		}
	}
	return cost
}

// String sets the cost against the budget.
func (c Catalog) String() string {
	if c.Budget == 0 {
		return words.Number(c.Cost) + " " + c.Unit + ", with no known budget"
	}
	return words.Number(c.Cost) + " of " + words.Number(c.Budget) + " " + c.Unit
}

// NoEscapes leaves text as it is.
var NoEscapes = strings.NewReplacer()

// XMLEscapes escapes text for XML. Agents differ only in how they write an apostrophe.
func XMLEscapes(apostrophe string) *strings.Replacer {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", apostrophe)
}

// ListAsXML sets the view's skills, and its catalog in the layout that several agents share.
func (v *View) ListAsXML(lead preview.Text, copies []*Copy, escapeText, escapePath *strings.Replacer) {
	var text preview.Text
	for _, c := range copies {
		switch {
		case c.Manual:
			continue
		case c.IsBuiltin():
			c.Entry = c.BuiltinEntry(c.BuiltinSize)
		default:
			c.Entry = preview.Text{
				Framef("  <skill>\n    <name>%s</name>\n    <description>", escapeText.Replace(c.Name)),
				c.Described(escapeText.Replace(c.Description)),
				Framef("</description>\n    <location>%s</location>\n  </skill>", escapePath.Replace(c.Location())),
			}
		}
		if text == nil {
			const segmentsPerSkill = 4
			text = slices.Grow(lead, segmentsPerSkill*len(copies)+2)
			text = append(text, Framef("<available_skills>\n"))
		}
		text = append(text, c.Entry...)
		text = append(text, Framef("\n"))
	}
	if text != nil {
		text = append(text, Framef("</available_skills>"))
	}
	v.Catalog = Catalog{Text: text, Cost: SizeOf(text), Unit: "bytes"}
	v.SetLoaded(copies)
}

// ReferenceCatalog lists skills in the format of the Agent Skills reference library.
func ReferenceCatalog(skills []*model.Skill) Catalog {
	escape := XMLEscapes("&#x27;")
	text := preview.Text{Framef("<available_skills>\n")}
	for _, skill := range skills {
		c := Copy{Path: skill.Path, Fields: skill.Fields}
		text = append(text,
			Framef("<skill>\n<name>\n%s\n</name>\n<description>\n", escape.Replace(skill.Name)),
			c.Described(escape.Replace(skill.Description)),
			Framef("\n</description>\n<location>\n%s\n</location>\n</skill>\n", skill.Path),
		)
	}
	text = append(text, Framef("</available_skills>"))
	return Catalog{Text: text, Cost: SizeOf(text), Unit: "bytes"}
}

// Shortened returns a stand-in for the copy whose description has at most so many characters.
// Notes on the stand-in do not reach the copy.
func (c *Copy) Shortened(longest int) *Copy {
	standIn := *c
	standIn.Notes = nil
	if runes := []rune(c.Description); len(runes) > longest {
		standIn.Description = string(runes[:longest])
	}
	return &standIn
}
