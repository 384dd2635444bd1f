package opencode

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/preview"
)

func invoke(_ *survey.View, c *survey.Copy, text string, call survey.Call) (survey.Invocation, error) {
	dir := filepath.Dir(c.Location())
	base := survey.Framef("\n\nBase directory for this skill: %s\n", dir)
	if !call.ByModel {
		message := asCommand(c.BodyFromFirstWord(text), base, call)
		return survey.Sends(survey.UserPart(message...)), nil
	}
	files := listFiles(filepath.Dir(c.Path), dir)
	result := preview.Text{
		survey.Framef("<skill_content name=\"%s\">\n# Skill: %[1]s\n\n", c.Name),
		c.TrimmedBody(text),
		base,
		survey.Prose(122),
		survey.Framef("\n\n<skill_files>\n%s\n</skill_files>\n</skill_content>", files),
	}
	if _, kept, all := survey.FitToolOutput(result); !all {
		notice := survey.Framef("\n\n...%d bytes truncated...\n\n", survey.SizeOf(result)-kept)
		result = append(survey.Truncate(result, kept), notice, survey.Prose(315))
	}
	invocation := survey.Sends(survey.ToolPart(result...))
	return invocation.WithNote("the agent lists only ten of the skill's files, and their choice and order vary"), nil
}

var placeholders = survey.NewPlaceholders("\\$\\d+|\\$ARGUMENTS|!`[^`]+`")

// asCommand replaces every $N, counting from 1. The highest number takes all arguments that are left.
func asCommand(body, base preview.Segment, call survey.Call) preview.Text {
	highest := -1
	takesArguments := false
	for _, at := range placeholders.In(body.Text) {
		match := body.Text[at[0]:at[1]]
		if n, err := strconv.Atoi(match[1:]); err == nil {
			highest = max(highest, n)
		}
		takesArguments = takesArguments || strings.Contains(match, "$")
	}
	words := call.Words()
	text := survey.Substitute(body, placeholders, func(match string, _ int) (preview.Segment, bool) {
		n, _ := strconv.Atoi(match[1:])
		switch {
		case match[0] == '!':
			return survey.CommandOutput(strings.Trim(match, "!`")), true
		case match == "$ARGUMENTS":
			return survey.Typed(call.Args), true
		case n == 0:
			return survey.Framef("undefined"), true
		case n > len(words):
			return survey.Typed(""), true
		case n == highest:
			return survey.Typed(strings.Join(words[n-1:], " ")), true
		default:
			return survey.Typed(words[n-1]), true
		}
	})
	if body.Text == "" {
		base.Text = strings.TrimLeft(base.Text, "\n")
	}
	text = append(text, base, survey.Prose(95))
	if args := strings.TrimSpace(call.Args); !takesArguments && args != "" {
		text = append(text, survey.Framef("\n\n"), survey.Typed(args))
	}
	return text
}

// listFiles lists the files in dir as if they lay in shown.
func listFiles(dir, shown string) string {
	const most = 10
	var files []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if len(files) == most {
			return fs.SkipAll
		}
		if err == nil && entry.Type().IsRegular() && entry.Name() != survey.SkillFile {
			files = append(files, "<file>"+filepath.Join(shown, name)+"</file>")
		}
		return nil
	})
	return strings.Join(files, "\n")
}
