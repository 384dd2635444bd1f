package codex

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/model"
)

var fences = work.LazyRegexp(`^[ \t]*---[ \t]*\r?\n((?s:.*?\n)??)[ \t]*---[ \t]*(?:\r?\n|$)`)

func parse(c *survey.Copy, text string) {
	yaml, found := c.RequireFrontmatter(text, fences())
	if !found {
		return
	}
	if !utf8.ValidString(text) {
		c.Drop(1, "the file is not UTF-8")
		return
	}
	fields, err := c.StrictYAML(yaml)
	if err != nil {
		fields, err = c.StrictYAML(survey.Requote(yaml, quote))
	}
	if err != nil {
		c.Refuse(text, err)
		return
	}
	name := fields.Get("name")
	description := fields.Get("description")
	metadata := fields.Get("metadata")
	c.Fields = fields
	c.Description = words.OneLine(description.String())
	c.Name = c.Folder()
	if !name.IsNull() && name.String() != "" {
		c.Name = words.OneLine(name.String())
	}
	switch {
	case description.IsNull() || c.Description == "":
		c.DropForKey("description")
	case !name.IsNull() && !name.IsScalar():
		c.DropForKey("name")
	case !metadata.IsNull() && !metadata.IsMap():
		c.Drop(metadata.Line, fmt.Sprintf("line %d: metadata is not a map", metadata.Line))
	case utf8.RuneCountInString(c.Name) > model.MaxNameLength:
		c.Drop(c.LineOf("name"), "the name has more than 64 characters")
	case !canMention(c.Name):
		c.Notef(survey.Altered, c.LineOf("name"), "does not load the skill when the user types $%s", c.Name)
	}
	readPolicy(c)
}

const policyFile = "agents/openai.yaml"

// readPolicy reads the file beside a skill that can keep the skill from the model.
func readPolicy(c *survey.Copy) {
	data, _ := c.ReadBeside(policyFile)
	fields, _ := frontmatter.ParseYAML(string(data), 1)
	if allowed, given := fields.Get("policy", "allow_implicit_invocation").Bool(); given && !allowed {
		c.MakeManual(0, policyFile)
	}
}

// quote puts quotes around a value that would break the YAML.
func quote(_, _, value string) string {
	scalar, comment, _ := strings.Cut(value, " #")
	startsBadly := strings.ContainsAny(scalar[:1], "[{@`") && !survey.ParsesAlone(scalar)
	if strings.Contains(scalar, ": ") || startsBadly {
		return "'" + strings.ReplaceAll(strings.TrimSpace(scalar), "'", "''") + "' #" + comment
	}
	return value
}
