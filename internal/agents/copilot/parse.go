package copilot

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/work"
	"skillbench/model"
)

// Lengths are in UTF-16 units.
const (
	longestName        = 64
	longestDescription = 1024
)

const userKey = "user-invocable"

var (
	fences    = work.LazyRegexp(`^\x{feff}?---[ \t]*\r?\n(|(?s:.*?)\r?\n)---[ \t]*(?:\r?\n|$)`)
	validName = work.LazyRegexp(`^[A-Za-z0-9][A-Za-z0-9._: -]*$`)
	// Copilot CLI reads YAML 1.2, in which dates and numbers with underscores are text.
	textInNewerYAML = work.LazyRegexp(`^(?:\d{4}-\d\d?-\d\d?|[-+]?\d+_)`)
)

func parse(c *survey.Copy, text string) {
	isCommand := filepath.Base(c.Path) != survey.SkillFile && filepath.Base(filepath.Dir(c.Path)) == "commands"
	if !isCommand || strings.HasPrefix(strings.TrimLeft(text, "\ufeff \t\r\n"), "---") {
		readFrontmatter(c, text)
	}
	if c.IsDropped() {
		return
	}
	name := filepath.Base(filepath.Dir(c.Path))
	if isCommand {
		name = strings.TrimSuffix(filepath.Base(c.Path), filepath.Ext(c.Path))
	}
	if declared := c.Fields.Get("name"); declared != nil {
		name = declared.Text
	}
	setName(c, strings.TrimSpace(name))
	setDescription(c, text[c.BodyOffset:])
	if isManual, _ := c.Fields.Get(survey.ManualKey).Bool(); isManual {
		c.MakeManual(c.LineOf(survey.ManualKey), survey.ManualKey)
	}
}

// readFrontmatter repairs nothing, and drops the copy if a known key has a value of the wrong type.
func readFrontmatter(c *survey.Copy, text string) {
	yaml, found := c.RequireFrontmatter(text, fences())
	if !found {
		return
	}
	// The closing fence takes the last line feed, so a block scalar before it ends without one.
	trimmed := strings.TrimSuffix(yaml, "\n")
	lastLine := trimmed[strings.LastIndexByte(trimmed, '\n')+1:]
	mayEndInBlock := (lastLine == "" || lastLine[0] == ' ') && strings.ContainsAny(yaml, "|>")
	if mayEndInBlock { // Other YAML keeps its line feed, which the quick parser needs.
		yaml = trimmed
	}
	fields, err := c.StrictYAML(yaml)
	if err != nil {
		c.Refuse(text, err)
		return
	}
	c.Fields = fields
	for _, key := range typedKeys {
		value := fields.Get(key.name)
		if value == nil || key.accepts(value) {
			continue
		}
		if key.wanted == "" {
			c.DropForKey(key.name)
			return
		}
		line := c.LineOf(key.name)
		c.Drop(line, fmt.Sprintf("line %d: %s must be %s", line, key.name, key.wanted))
		return
	}
}

var typedKeys = []struct {
	name    string
	accepts func(*model.Value) bool
	// wanted is empty for the keys that every agent reads.
	wanted string
}{
	{name: "name", accepts: isText},
	{name: "description", accepts: isText},
	{name: "allowed-tools", accepts: isTextOrTexts, wanted: "text, or a list of texts"},
	{name: "argument-hint", accepts: isTextOrNull, wanted: "text; put it in quotes"},
	{name: userKey, accepts: isFlag, wanted: "true or false, without quotes"},
	{name: survey.ManualKey, accepts: isFlag, wanted: "true or false, without quotes"},
}

func isText(value *model.Value) bool {
	return value.IsString() || textInNewerYAML().MatchString(value.String())
}

func isTextOrNull(value *model.Value) bool { return value.IsNull() || isText(value) }

func isTextOrTexts(value *model.Value) bool {
	isOther := func(item *model.Value) bool { return !isText(item) }
	return isText(value) || value.IsList() && !slices.ContainsFunc(value.Items, isOther)
}

func isFlag(value *model.Value) bool {
	word := strings.ToLower(value.String())
	return !value.IsString() && (word == "true" || word == "false")
}

func setName(c *survey.Copy, name string) {
	line := c.LineOf("name")
	c.Name = strings.Join(strings.Fields(name), "-")
	switch {
	case !validName().MatchString(name):
		c.Drop(line, "the skill's name must start with an ASCII letter or digit, and contain only letters, digits, "+
			"spaces and . _ : -")
	case len(name) > longestName:
		c.Drop(line, "its name has more than 64 characters")
	case c.Name != name:
		c.Notef(survey.Altered, line, "renames the skill to %s", c.Name)
	}
}

func setDescription(c *survey.Copy, body string) {
	declared := c.Fields.Get("description")
	if declared == nil {
		c.Description = openingOf(body)
		return
	}
	c.Description = declared.Text
	if lengthOf(c.Description) > longestDescription {
		c.Drop(c.LineOf("description"), "its description has more than 1,024 characters")
	}
}

// openingOf stands in for a description. It joins the first three lines that are neither empty nor headings.
func openingOf(body string) string {
	const mostLines = 3
	var lines []string
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
		if len(lines) == mostLines {
			break
		}
	}
	units := utf16.Encode([]rune(strings.Join(lines, " ")))
	return string(utf16.Decode(units[:min(len(units), longestDescription)]))
}

// lengthOf counts as Copilot CLI does, in UTF-16 units.
func lengthOf(text string) (units int) {
	for _, character := range text {
		units += utf16.RuneLen(character)
	}
	return units
}
