package claude

import (
	"cmp"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/work"
	"skillbench/model"
)

var (
	// The frontmatter ends at the first --- anywhere, even within a line.
	fences  = work.LazyRegexp(`^\x{feff}?---\s*\n((?s).*?)---\s*`)
	special = work.LazyRegexp("[{}\\[\\]*&#!|>%@`]|: ")
)

func parse(c *survey.Copy, text string) {
	c.Name = c.Folder()
	if yaml, found := c.FindFrontmatter(text, fences()); found {
		c.Fields = parseLeniently(c, yaml)
	}
	if name := c.Fields.Get("name"); !name.IsNull() && name.String() != c.Name {
		c.Alias = name.String()
	}
	if description := c.Fields.Get("description"); !description.IsNull() {
		c.Description = description.String()
	}
	if c.Description == "" {
		c.Description = describeByFirstLine(text[c.BodyOffset:])
	}
	if manual, _ := c.Fields.Get(survey.ManualKey).Bool(); manual {
		c.MakeManual(c.LineOf(survey.ManualKey), survey.ManualKey)
	}
}

// parseLeniently tries invalid YAML again with quotes. If that fails too, the skill has no keys.
func parseLeniently(c *survey.Copy, yaml string) *model.Value {
	fields, err := c.ParseYAML(yaml)
	if err != nil {
		fields, _ = c.ParseYAML(survey.Requote(survey.Untab(yaml), quote))
	}
	return fields
}

func quote(_, _, value string) string {
	isList := value[0] == '[' && survey.ParsesAlone(value)
	if special().MatchString(value) && !isList {
		return frontmatter.DoubleQuote(value)
	}
	return value
}

func describeByFirstLine(body string) string {
	const longest = 100
	first, _, _ := strings.Cut(strings.TrimSpace(body), "\n")
	description := cmp.Or(strings.TrimSpace(strings.TrimLeft(first, "#")), "Skill")
	if runes := []rune(description); len(runes) > longest {
		return string(runes[:longest-len("...")]) + "..."
	}
	return description
}
