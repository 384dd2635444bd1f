package agents

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/base/work"
	"skillbench/preview"
)

var (
	claudeToken = work.LazyRegexp("(?s:```!\\s*\n.*?\n?```)|!`[^`]+`|\\$\\{CLAUDE_\\w+\\}|\\\\*\\$(?:ARGUMENTS(?:\\[\\d+\\])?|\\w+)")
	// A number is left alone in a price, and in a one-line awk program.
	claudePrice = work.LazyRegexp(`^(?:\.\d|,\d{3})`)
	claudeAwk   = work.LazyRegexp(`\bg?awk(?: +-\S+)* +'\{[^'\n]*\}'`)
)

func invokeClaude(v *View, c *Copy, text string, call Call) (Invocation, error) {
	if allowed, given := c.fields.Get("user-invocable").Bool(); given && !allowed && !call.ByModel {
		return Invocation{}, errors.New("the skill has user-invocable: false, so Claude Code refuses it when it is typed")
	}
	if c.manual && call.ByModel {
		return Invocation{}, errors.New("the skill is manual only (disable-model-invocation), so Claude Code refuses it to the model")
	}
	s := claudeSubstitution{view: v, copy: c, args: call.Args, words: splitArguments(call.Args)}
	body := append(preview.Text{framing("Base directory for this skill: %s\n\n", filepath.Dir(c.Path))}, s.apply(c.from(text, c.bodyOffset))...)
	if call.Args != "" && !s.took {
		body = append(body, framing("\n\nARGUMENTS: "), typed(call.Args))
	}
	lead := preview.Text{framing("<command-message>%s</command-message>\n<command-name>/%[1]s</command-name>\n", c.Name)}
	if call.ByModel {
		lead = preview.Text{framing("Launching skill: %s", cmp.Or(call.name, c.Name))}
	} else if call.Args != "" {
		lead = append(lead, framing("<command-args>"), typed(call.Args), framing("</command-args>\n"))
	}
	invocation := sends("user", lead, body)
	if c.fields.Get("context").String() == "fork" {
		invocation.Parts, invocation.Notes = invocation.Parts[1:], []string{"context: fork sends this to a conversation of its own"}
	}
	return invocation, nil
}

type claudeSubstitution struct {
	view  *View
	copy  *Copy
	args  string
	words []string
	// took is set once a placeholder has taken an argument.
	took bool
}

func (s *claudeSubstitution) apply(source preview.Segment) preview.Text {
	var awk [][]int
	if strings.Contains(source.Text, "awk ") {
		awk = claudeAwk().FindAllStringIndex(source.Text, -1)
	}
	return substitute(source, claudeToken(), func(match string, start int) (preview.Segment, bool) {
		switch {
		case match[0] == '`', match[0] == '!':
			glued := match[0] == '!' && start > 0 && !strings.ContainsAny(source.Text[start-1:start], " \t\r\n")
			return commandOutput(s.apply(preview.Segment{Text: strings.Trim(match, "!`")}).String()), !glued
		case strings.HasPrefix(match, "${"):
			return s.variable(match)
		}
		slashes, name, _ := strings.Cut(match, "$")
		spared := claudePrice().MatchString(source.Text[start+len(match):min(len(source.Text), start+len(match)+4)]) ||
			slices.ContainsFunc(awk, func(at []int) bool { return at[0] < start && start < at[1] })
		value, isPlaceholder, found := s.argument(name, spared)
		if slashes == `\` {
			return framing("%s", match[1:]), isPlaceholder
		}
		s.took = s.took || found
		return typed(slashes + value), found
	})
}

// argument looks up what follows a dollar sign. Numbers count from 0.
func (s *claudeSubstitution) argument(name string, spared bool) (value string, isPlaceholder, found bool) {
	declared := strings.Fields(strings.Join(s.copy.fields.Get("arguments").Strings(), " "))
	digits, indexed := strings.CutPrefix(strings.TrimSuffix(name, "]"), "ARGUMENTS[")
	switch n, err := strconv.Atoi(digits); {
	case name == "ARGUMENTS":
		return s.args, true, true
	case err == nil && (indexed || !spared && strconv.Itoa(n) == digits) && n < len(s.words):
		return s.words[n], true, true
	case err == nil:
		return "", true, false
	}
	if n := slices.Index(declared, name); n >= 0 {
		return strings.Join(s.words[min(n, len(s.words)):min(n+1, len(s.words))], ""), true, true
	}
	return "", false, false
}

func (s *claudeSubstitution) variable(match string) (preview.Segment, bool) {
	if match == "${CLAUDE_SESSION_ID}" {
		return preview.Segment{Text: "<UUID>", Origin: preview.Placeholder, Size: 36}, true
	}
	value := map[string]string{
		"${CLAUDE_SKILL_DIR}": filepath.Dir(s.copy.Path), "${CLAUDE_PROJECT_DIR}": s.view.Env.Dir,
		"${CLAUDE_EFFORT}": s.view.option("effort", ""), "${CLAUDE_PLUGIN_ROOT}": s.copy.plugin,
	}[match]
	return framing("%s", value), value != ""
}
