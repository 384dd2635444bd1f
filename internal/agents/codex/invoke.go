package codex

import (
	"cmp"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/work"
)

var (
	mentionable = work.LazyRegexp(`^[A-Za-z0-9_:-]+$`)
	// After a dollar sign, Codex takes these names for environment variables.
	reserved = []string{
		"path", "home", "user", "shell", "pwd", "tmpdir", "temp", "tmp", "lang", "term", "xdg_config_home",
	}
)

func canMention(name string) bool {
	return mentionable().MatchString(name) && !slices.Contains(reserved, strings.ToLower(name))
}

func invoke(_ *survey.View, c *survey.Copy, text string, call survey.Call) (survey.Invocation, error) {
	file := c.From(text, 0)
	if call.ByModel {
		const note = "Codex has no skill tool: the model reads the file with a command of its own choice"
		return survey.Sends(survey.ToolPart(file)).WithNote(note), nil
	}
	mention := "$" + c.Name
	byPath := call.Name != "" && call.Name != c.Name
	if byPath {
		mention = "[" + mention + "](" + c.Location() + ")"
	}
	prompt := survey.UserPart(survey.Typed(strings.TrimSpace(mention + " " + call.Args)))
	switch {
	case !byPath && c.IsUncallable:
		const note = "no skill is sent, because several skills have this name; give the path of one instead"
		return survey.Sends(prompt).WithNote(note), nil
	case !byPath && !canMention(c.Name):
		return survey.Sends(prompt).WithNote("no skill is sent, because Codex does not take " +
			mention + " for the name of a skill"), nil
	}
	opening := survey.Framef("<skill>\n<name>%s</name>\n<path>%s</path>\n", c.Name, cmp.Or(c.InstalledAt, c.Real))
	return survey.Sends(prompt, survey.UserPart(opening, file, survey.Framef("\n</skill>"))), nil
}
