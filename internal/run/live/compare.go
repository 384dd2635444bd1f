package live

import (
	"slices"
	"strings"

	"skillbench/internal/agents"
)

// Difference is a skill on which the two catalogs disagree. A catalog that lacks the skill has "".
type Difference struct {
	Name string `json:"name"`
	Ours string `json:"ours"`
	Real string `json:"real"`
}

// comparable returns both catalogs in a form that differs only if the profile is wrong: the user's skills as they are
// listed, and then the built-in ones as placeholders.
func (r recording) comparable(view *agents.View, sent []entry) (ours, real []entry) {
	var ourBuiltins, realBuiltins []entry
	for _, c := range view.Skills {
		if text := c.Entry.String(); text != "" {
			ours = append(ours, entry{name: c.Name, text: text})
		}
	}
	builtins := map[string]*agents.Copy{}
	for _, c := range view.Builtins {
		if len(c.Entry) > 0 {
			builtins[c.Name] = c
			ourBuiltins = append(ourBuiltins, builtinEntry(view, c, c.Entry.String()))
		}
	}
	for _, e := range sent {
		if c := builtins[e.name]; c != nil {
			// Codex keeps a skill of the user's beside its own of that name, and lists its own first.
			delete(builtins, e.name)
			realBuiltins = append(realBuiltins, builtinEntry(view, c, asPlaceholder(c, e.text)))
		} else {
			real = append(real, r.withoutRace(view, e))
		}
	}
	if r.isUnordered {
		ours, real = byName(ours), byName(real)
	}
	return append(ours, byName(ourBuiltins)...), append(real, byName(realBuiltins)...)
}

func byName(entries []entry) []entry {
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	return entries
}

// asPlaceholder writes the real entry of a built-in skill as the profile does.
func asPlaceholder(c *agents.Copy, text string) string {
	if isOnlyName := strings.TrimPrefix(text, "- ") == c.Name; isOnlyName {
		return text
	}
	return c.BuiltinEntry(len(text)).String()
}

// builtinEntry leaves out the size where there is no budget, since the size then changes nothing.
func builtinEntry(view *agents.View, c *agents.Copy, text string) entry {
	if view.Catalog.Budget == 0 {
		text = "<built-in skill " + c.Name + ">"
	}
	return entry{name: c.Name, text: text}
}

// withoutRace returns the profile's entry in place of that of another copy, or another path to it, which can win too.
func (r recording) withoutRace(view *agents.View, e entry) entry {
	if !r.races {
		return e
	}
	isRacer := func(c *agents.Copy) bool {
		return c.Name == e.name && !c.IsDropped() && strings.Contains(e.text, "<location>"+c.Location()+"</location>")
	}
	at, likeliest := slices.IndexFunc(view.Files, isRacer), view.Find(e.name)
	if at < 0 || likeliest == nil || view.Files[at] == likeliest {
		return e
	}
	return entry{name: e.name, text: likeliest.Entry.String()}
}

// differences pairs entries by name, in the order in which the names first come.
func differences(ours, real []entry) []Difference {
	var all []*Difference
	named := map[string]*Difference{}
	of := func(name string) *Difference {
		if named[name] == nil {
			named[name] = &Difference{Name: name}
			all = append(all, named[name])
		}
		return named[name]
	}
	for _, e := range ours {
		of(e.name).Ours += e.text + "\n"
	}
	for _, e := range real {
		of(e.name).Real += e.text + "\n"
	}
	var found []Difference
	for _, d := range all {
		if d.Ours != d.Real {
			found = append(found, *d)
		}
	}
	return found
}

func joined(entries []entry) string {
	var text strings.Builder
	for _, e := range entries {
		text.WriteString(e.text + "\n")
	}
	return text.String()
}
