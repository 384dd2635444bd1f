package claude

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

var (
	errModelOnly = errors.New("the skill has user-invocable: false, so Claude Code refuses it when it is typed")
	errUserOnly  = errors.New(
		"the skill is manual only (disable-model-invocation), so Claude Code refuses it to the model")
)

func invoke(v *survey.View, c *survey.Copy, text string, call survey.Call) (survey.Invocation, error) {
	if allowed, given := c.Fields.Get("user-invocable").Bool(); given && !allowed && !call.ByModel {
		return survey.Invocation{}, errModelOnly
	}
	if c.Manual && call.ByModel {
		return survey.Invocation{}, errUserOnly
	}
	s := substitution{view: v, skill: c, args: call.Args, words: call.Words()}
	var body preview.Text
	if dir := folderOf(c); dir != "" {
		body = append(body, survey.Framef("Base directory for this skill: %s\n\n", dir))
	}
	body = append(body, s.apply(c.From(text, c.BodyOffset))...)
	if call.Args != "" && !s.took {
		body = append(body, survey.Framef("\n\nARGUMENTS: "), survey.Typed(call.Args))
	}
	if c.Fields.Get("context").String() == "fork" {
		const note = "the skill has context: fork, so this text is sent to a separate conversation"
		return survey.Sends(survey.UserPart(body...)).WithNote(note), nil
	}
	return survey.Sends(announcement(c, call), survey.UserPart(body...)), nil
}

// folderOf returns a skill's own folder. A command has none, unless its file is a SKILL.md.
func folderOf(c *survey.Copy) string {
	if c.Origin.Kind == survey.Command && !isSkillFile(c.Path) {
		return ""
	}
	return filepath.Dir(c.Location())
}

// announcement returns the part that goes before the skill.
func announcement(c *survey.Copy, call survey.Call) survey.Part {
	if call.ByModel {
		return survey.UserPart(survey.Framef("Launching skill: %s", cmp.Or(call.Name, c.Name)))
	}
	command := survey.Framef("<command-message>%s</command-message>\n<command-name>/%[1]s</command-name>\n", c.Name)
	if call.Args == "" {
		return survey.UserPart(command)
	}
	args := survey.Typed(call.Args)
	return survey.UserPart(command, survey.Framef("<command-args>"), args, survey.Framef("</command-args>\n"))
}

const (
	commandPattern  = "(?s:```!\\s*\n.*?\n?```)|!`[^`]+`"
	variablePattern = `\$\{CLAUDE_\w+\}`
	argumentPattern = `\\*\$(?:ARGUMENTS(?:\[\d+\])?|\w+)`
)

var (
	placeholders = survey.NewPlaceholders(commandPattern + "|" + variablePattern + "|" + argumentPattern)
	// A number is left alone in a price, and in a one-line awk program.
	restOfPrice = work.LazyRegexp(`^(?:\.\d|,\d{3})`)
	awkProgram  = work.LazyRegexp(`\bg?awk(?: +-\S+)* +'\{[^'\n]*\}'`)
)

type substitution struct {
	view  *survey.View
	skill *survey.Copy
	args  string
	words []string
	// took is set once a placeholder has taken an argument.
	took bool
}

func (s *substitution) apply(source preview.Segment) preview.Text {
	text := source.Text
	programs := awkProgramsIn(text)
	return survey.Substitute(source, placeholders, func(match string, start int) (preview.Segment, bool) {
		switch {
		case match[0] == '`', match[0] == '!':
			command, isRun := commandIn(text, match, start)
			return survey.CommandOutput(s.apply(preview.Segment{Text: command}).String()), isRun
		case strings.HasPrefix(match, "${"):
			return s.variable(match)
		}
		inPrice := restOfPrice().MatchString(text[start+len(match):])
		inProgram := slices.ContainsFunc(programs, func(at []int) bool { return at[0] < start && start < at[1] })
		slashes, name, _ := strings.Cut(match, "$")
		value, isPlaceholder, found := s.argument(name, inPrice || inProgram)
		if slashes == `\` {
			return survey.Framef("%s", match[1:]), isPlaceholder
		}
		s.took = s.took || found
		return survey.Typed(slashes + value), found
	})
}

// awkProgramsIn tries the slow pattern only on the lines that name awk.
func awkProgramsIn(text string) (programs [][]int) {
	if !strings.Contains(text, "awk ") {
		return nil
	}
	offset := 0
	for line := range strings.Lines(text) {
		if strings.Contains(line, "awk ") {
			for _, at := range awkProgram().FindAllStringIndex(line, -1) {
				programs = append(programs, []int{offset + at[0], offset + at[1]})
			}
		}
		offset += len(line)
	}
	return programs
}

// argument looks up what follows a dollar sign. Numbers count from 0, and a spared number is not replaced.
func (s *substitution) argument(name string, spared bool) (value string, isPlaceholder, found bool) {
	if name == "ARGUMENTS" {
		return s.args, true, true
	}
	digits, indexed := strings.CutPrefix(strings.TrimSuffix(name, "]"), "ARGUMENTS[")
	if n, err := strconv.Atoi(digits); err == nil {
		isPlainNumber := !spared && strconv.Itoa(n) == digits
		if (indexed || isPlainNumber) && n < len(s.words) {
			return s.words[n], true, true
		}
		return "", true, false
	}
	declared := strings.Fields(strings.Join(s.skill.Fields.Get("arguments").Strings(), " "))
	n := slices.Index(declared, name)
	if n < 0 {
		return "", false, false
	}
	if n < len(s.words) {
		value = s.words[n]
	}
	return value, true, true
}

func (s *substitution) variable(match string) (preview.Segment, bool) {
	var value string
	switch match {
	case "${CLAUDE_SESSION_ID}":
		return preview.Segment{Text: "<UUID>", Origin: preview.Placeholder, Size: 36}, true
	case "${CLAUDE_SKILL_DIR}":
		value = folderOf(s.skill)
	case "${CLAUDE_PROJECT_DIR}":
		value = s.view.Env.Dir
	case "${CLAUDE_EFFORT}":
		value = s.view.Option("effort")
	case "${CLAUDE_PLUGIN_ROOT}":
		if s.skill.Plugin != nil {
			value = s.skill.Plugin.Dir
		}
	}
	return survey.Framef("%s", value), value != ""
}
