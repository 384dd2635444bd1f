package copilot

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

var (
	errModelOnly = errors.New("the skill has user-invocable: false, so Copilot CLI refuses it when it is typed")
	errUserOnly  = errors.New(
		"the skill is manual only (disable-model-invocation), so Copilot CLI refuses it to the model")
)

// now stands for the time that opens each of the user's messages.
var now = preview.Text{
	survey.Framef("<current_datetime>"),
	{Text: "<TIME>", Origin: preview.Placeholder, Size: len("2006-01-02T15:04:05.000+07:00")},
	survey.Framef("</current_datetime>\n\n"),
}

func invoke(v *survey.View, c *survey.Copy, text string, call survey.Call) (survey.Invocation, error) {
	allowed, isRestricted := c.Fields.Get(userKey).Bool()
	switch {
	case call.ByModel && c.Manual:
		return survey.Invocation{}, errUserOnly
	case !call.ByModel && v.Option("mode") == "headless":
		prompt := survey.Typed(strings.TrimSpace("/" + c.Name + " " + call.Args))
		return survey.Sends(survey.UserPart(append(slices.Clip(now), prompt)...)), nil
	case !call.ByModel && isRestricted && !allowed:
		return survey.Invocation{}, errModelOnly
	}
	files, isWhole := relatedFiles(c)
	var invocation survey.Invocation
	if call.ByModel {
		context := inContext(c, files, preview.Text{bodyOf(c, text)})
		invocation = survey.Sends(survey.ToolPart(survey.Prose(75+len(c.Name))), survey.UserPart(context...))
	} else {
		request := preview.Text{survey.Prose(71 + len(c.Name)), survey.Framef("\n\n")}
		context := inContext(c, files, withArguments(bodyOf(c, text), call))
		invocation = survey.Sends(survey.UserPart(slices.Concat(now, request, context)...))
	}
	if !isWhole {
		return invocation.WithNote("the agent lists only 100 of the skill's files, and which ones it lists varies"), nil
	}
	return invocation, nil
}

func inContext(c *survey.Copy, files string, body preview.Text) preview.Text {
	const opening = "<skill-context name=\"%s\">\nBase directory for this skill: %s\n\n%s"
	text := preview.Text{survey.Framef(opening, c.Name, filepath.Dir(c.Location()), files)}
	return slices.Concat(text, body, preview.Text{survey.Framef("\n</skill-context>")})
}

var blankLines = work.LazyRegexp(`^(?:[ \t]*\r?\n)*`)

func bodyOf(c *survey.Copy, text string) preview.Segment {
	body := c.From(text, c.BodyOffset+len(blankLines().FindString(text[c.BodyOffset:])))
	body.Text = strings.ReplaceAll(body.Text, "\r\n", "\n")
	return body
}

var placeholders = survey.NewPlaceholders(`\\?\$(?:ARGUMENTS(?:\[\d+\]|\b)|\d+)`)

// withArguments replaces every $N, counting from 0. A number that has no argument gives nothing.
func withArguments(body preview.Segment, call survey.Call) preview.Text {
	words := call.Words()
	tookArguments := false
	text := survey.Substitute(body, placeholders, func(match string, _ int) (preview.Segment, bool) {
		if literal, isEscaped := strings.CutPrefix(match, `\`); isEscaped {
			return survey.Framef("%s", literal), true
		}
		tookArguments = true
		if match == "$ARGUMENTS" {
			return survey.Typed(call.Args), true
		}
		digits := strings.Trim(strings.TrimPrefix(match, "$ARGUMENTS"), "$[]")
		if n, err := strconv.Atoi(digits); err == nil && n < len(words) {
			return survey.Typed(words[n]), true
		}
		return survey.Typed(""), true
	})
	if call.Args != "" && !tookArguments {
		text = append(text, survey.Framef("\n\nARGUMENTS: "), survey.Typed(call.Args))
	}
	return text
}

// unlistedFolders are not searched for related files.
var unlistedFolders = []string{
	".cache", ".git", ".next", ".venv", "__pycache__", "bin", "build", "coverage", "dist", "node_modules", "obj", "out",
	"target", "vendor", "venv",
}

// relatedFiles returns the paragraph that lists the files beside a skill, and whether it has all of them.
func relatedFiles(c *survey.Copy) (paragraph string, isWhole bool) {
	const most = 100
	var lines []string
	isWhole = true
	_ = fs.WalkDir(os.DirFS(filepath.Dir(c.Path)), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // What cannot be read is not listed.
		case entry.IsDir() && slices.Contains(unlistedFolders, entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || strings.EqualFold(entry.Name(), survey.SkillFile):
		case len(lines) == most:
			lines = append(lines, "  ...and more files (listing truncated)\n")
			isWhole = false
			return fs.SkipAll
		default:
			lines = append(lines, "  - "+filepath.Join(filepath.Dir(c.Location()), name)+"\n")
		}
		return nil
	})
	if len(lines) == 0 {
		return "", true
	}
	return "Related files (use view tool to read):\n" + strings.Join(lines, "") + "\n", isWhole
}
