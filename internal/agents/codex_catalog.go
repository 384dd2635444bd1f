package agents

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/preview"
)

// codexLine is a skill in the catalog, of whose description the first shown characters fit.
type codexLine struct {
	*Copy
	location    string
	description []rune
	shown, size int
}

func codexCost(bytes int) int { return (bytes + 1 + 3) / 4 }

func (v *View) codexCatalog(copies []*Copy, s codexSettings) {
	name := v.option("model", s.Model)
	window := cmp.Or(v.number("context"), s.Window, map[string]int{"gpt-6.2-sol": 500_000}[name], 272_000)
	v.Catalog = Catalog{Budget: cmp.Or(min(s.Skills.Budget, 10_000), window/50), Unit: "tokens"}
	configured := "on"
	if s.Features.OmitDescriptions {
		configured = ""
	}
	described := v.option("descriptions", configured) == "on"
	text := preview.Text{framing("<skills_instructions>\n## Skills\n"), prose(247), framing("\n### Skill roots\n")}
	var roots []string
	for _, c := range copies {
		if !c.manual && !slices.Contains(roots, c.Root) {
			text, roots = append(text, framing("- `r%d` = `%s`\n", len(roots), c.Root)), append(roots, c.Root)
		}
	}
	scopes := []string{"built-in", "admin", "project", "user"}
	slices.SortStableFunc(copies, func(a, b *Copy) int {
		return cmp.Or(slices.Index(scopes, a.Scope)-slices.Index(scopes, b.Scope), strings.Compare(a.Name, b.Name), strings.Compare(a.Path, b.Path))
	})
	v.keep(copies)
	var lines []*codexLine
	overflows := false
	for _, c := range slices.DeleteFunc(copies, func(c *Copy) bool { return c.manual }) {
		relative, _ := paths.Within(c.Root, c.Path)
		l := &codexLine{Copy: c, location: fmt.Sprintf("(file: r%d/%s)", slices.Index(roots, c.Root), filepath.ToSlash(relative))}
		l.size = len("- " + c.Name + ": " + l.location)
		if described {
			l.description = codexDescription(c)
		}
		if v.Catalog.Cost+codexCost(l.size) > v.Catalog.Budget {
			c.shorten(0, "leaves it out of the catalog, which is over its budget of %s tokens", words.Number(v.Catalog.Budget))
			overflows = true
			continue
		}
		lines, v.Catalog.Cost = append(lines, l), v.Catalog.Cost+codexCost(l.size)
	}
	if !overflows {
		v.codexShare(lines)
	}
	text = append(text, framing("### Available skills\n"))
	for _, l := range lines {
		l.finish(v.Catalog.Budget)
		text = append(append(text, l.Entry...), framing("\n"))
	}
	if name == "gpt-5.5" {
		text = append(text, framing("### How to use skills\n"), prose(2510), framing("\n"))
	}
	v.Catalog.Text = append(text, framing("</skills_instructions>"))
}

func codexDescription(c *Copy) []rune {
	const longest = 1024
	if c.builtin > 0 {
		return make([]rune, c.builtin)
	}
	runes := []rune(c.Description)
	if len(runes) > longest {
		c.shorten(lineOf(c.fields, "description"), "cuts the description at 1,024 characters")
		return append(runes[:longest-3], '.', '.', '.')
	}
	return runes
}

// codexShare gives each line one more character in turn, while that fits.
func (v *View) codexShare(lines []*codexLine) {
	for growing := slices.Clone(lines); len(growing) > 0; {
		growing = slices.DeleteFunc(growing, func(l *codexLine) bool {
			if l.shown == len(l.description) {
				return true
			}
			size := l.size + utf8.RuneLen(l.description[l.shown])
			if l.shown == 0 {
				size++ // the space after it
			}
			more := codexCost(size) - codexCost(l.size)
			if v.Catalog.Cost+more > v.Catalog.Budget {
				return true
			}
			l.shown, l.size, v.Catalog.Cost = l.shown+1, size, v.Catalog.Cost+more
			return false
		})
	}
}

func (l *codexLine) finish(budget int) {
	if l.builtin > 0 {
		l.Entry = preview.Text{builtinText(l.Copy, l.size)}
		return
	}
	l.Entry = preview.Text{framing("- %s: ", l.Name), l.described(string(l.description[:l.shown]))}
	if lost := len(l.description) - l.shown; lost > 0 {
		l.shorten(0, "keeps %d characters of the description: the catalog is over its budget of %s tokens", l.shown, words.Number(budget))
		l.Entry = append(l.Entry, preview.Segment{Origin: preview.Cut, Was: count(lost, "character") + " are not sent"})
	}
	l.Entry = append(l.Entry, framing("%s%s", " "[:min(1, l.shown)], l.location))
}
