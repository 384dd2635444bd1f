package live

import (
	"slices"
	"strings"

	"skillbench/internal/agents/launch"
	"skillbench/internal/agents/survey"
)

// Difference is a skill or a file on which the two requests disagree. A request that lacks it has "".
type Difference struct {
	Name string `json:"name"`
	Ours string `json:"ours"`
	Real string `json:"real"`
}

// toCompare returns both catalogs in a form that differs only if the profile is wrong: the user's skills as they are
// listed, and then the built-in ones as placeholders.
func toCompare(r launch.Recording, view *survey.View, sent []launch.Entry) (ours, real []launch.Entry) {
	var ourBuiltins, realBuiltins []launch.Entry
	for _, c := range view.Skills {
		if text := c.Entry.String(); text != "" {
			ours = append(ours, launch.Entry{Name: c.Name, Text: text})
		}
	}
	builtins := map[string]*survey.Copy{}
	for _, c := range view.Builtins {
		if len(c.Entry) > 0 {
			builtins[c.Name] = c
			ourBuiltins = append(ourBuiltins, builtinEntry(view, c, c.Entry.String()))
		}
	}
	for _, e := range sent {
		if c := builtins[e.Name]; c != nil {
			// Codex keeps a skill of the user's beside its own of that name, and lists its own first.
			delete(builtins, e.Name)
			realBuiltins = append(realBuiltins, builtinEntry(view, c, asPlaceholder(c, e.Text)))
		} else {
			real = append(real, withoutRace(r, view, e))
		}
	}
	if r.IsUnordered {
		ours, real = byName(ours), byName(real)
	}
	return append(ours, byName(ourBuiltins)...), append(real, byName(realBuiltins)...)
}

func byName(entries []launch.Entry) []launch.Entry {
	slices.SortStableFunc(entries, func(a, b launch.Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

// asPlaceholder writes the real entry of a built-in skill as the profile does.
func asPlaceholder(c *survey.Copy, text string) string {
	if isOnlyName := strings.TrimPrefix(text, "- ") == c.Name; isOnlyName {
		return text
	}
	return c.BuiltinEntry(len(text)).String()
}

// builtinEntry leaves out the size where there is no budget, since the size then changes nothing.
func builtinEntry(view *survey.View, c *survey.Copy, text string) launch.Entry {
	if view.Catalog.Budget == 0 {
		text = "<built-in skill " + c.Name + ">"
	}
	return launch.Entry{Name: c.Name, Text: text}
}

// withoutRace returns the profile's entry in place of that of another copy, or another path to it, which can win too.
func withoutRace(r launch.Recording, view *survey.View, e launch.Entry) launch.Entry {
	if !r.Races {
		return e
	}
	isRacer := func(c *survey.Copy) bool {
		return c.Name == e.Name && !c.IsDropped() && strings.Contains(e.Text, "<location>"+c.Location()+"</location>")
	}
	at, likeliest := slices.IndexFunc(view.Files, isRacer), view.Find(e.Name)
	if at < 0 || likeliest == nil || view.Files[at] == likeliest {
		return e
	}
	return launch.Entry{Name: e.Name, Text: likeliest.Entry.String()}
}

// differences pairs entries by name, in the order in which the names first come.
func differences(ours, real []launch.Entry) []Difference {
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
		of(e.Name).Ours += e.Text + "\n"
	}
	for _, e := range real {
		of(e.Name).Real += e.Text + "\n"
	}
	var found []Difference
	for _, d := range all {
		if d.Ours != d.Real {
			found = append(found, *d)
		}
	}
	return found
}

func joined(entries []launch.Entry) string {
	var text strings.Builder
	for _, e := range entries {
		text.WriteString(e.Text + "\n")
	}
	return text.String()
}
