package claude

import (
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
	"skillbench/preview"
)

const mostTypedSkills = 6

func (b *builder) isHeadless() bool { return b.view.Option("mode") == "headless" }

// leadingName splits a text that starts with /name.
func leadingName(text string) (name, rest string) {
	if !strings.HasPrefix(text, "/") {
		return "", text
	}
	end := strings.IndexFunc(text+" ", isSpace)
	return text[1:end], strings.TrimSpace(text[end:])
}

// addTyped adds the skills that a prompt starts with, or else the prompt itself. It reports whether it was a command.
func (b *builder) addTyped(prompt string) (isCommand bool) {
	var skills []*survey.Copy
	args := strings.TrimSpace(prompt)
	for len(skills) < mostTypedSkills && (len(skills) == 0 || !b.isHeadless()) {
		name, rest := leadingName(args)
		c := b.view.Called(name)
		if c == nil {
			break
		}
		skills, args = append(skills, c), rest
	}
	if len(skills) == 0 {
		return b.addPlainPrompt(prompt)
	}
	hasBody := false
	for _, c := range skills {
		invocation, err := b.view.Invoke(c, c.Name, survey.Call{Args: args})
		switch {
		case err != nil:
			b.Leave(c.Path, "The prompt does not load it: "+err.Error())
		case len(invocation.Notes) > 0:
			b.Leave(c.Path, "The prompt names it, but "+invocation.Notes[0])
		default:
			if hasBody {
				b.Append(survey.Framef("\n"))
			}
			hasBody = true
			b.Add(survey.LoadedSkill, c.Path)
			for _, part := range invocation.Parts {
				b.Append(part.Text...)
			}
		}
	}
	for word := range strings.FieldsSeq(args) {
		if name, _ := leadingName(word); b.view.Called(name) != nil {
			b.Leave(b.view.Called(name).Path, "Claude Code takes /"+name+" at this place in the prompt for an argument")
		}
	}
	return true
}

func (b *builder) addPlainPrompt(prompt string) (isCommand bool) {
	name, _ := leadingName(strings.TrimSpace(prompt))
	at := slices.IndexFunc(b.view.Files, func(c *survey.Copy) bool { return c.Name == name && c.IsDropped() })
	switch {
	case name != "" && at >= 0:
		b.Leave(b.view.Files[at].Path, "The prompt is refused, because Claude Code "+b.view.Files[at].Reason())
	case slices.Contains(facts.Commands, name):
		b.Uncount("built-in command", "/"+name, "")
	case prompt != "":
		b.Add(survey.Prompt, "", survey.Typed(prompt))
		return false
	}
	return true
}

var nameInProse = work.LazyRegexp(`(?:^|\s)/([\w:-]*\w)`)

// addHints adds a hint for each skill that a sentence names. None of them loads.
func (b *builder) addHints(prompt string) {
	var hinted []*survey.Copy
	for _, match := range nameInProse().FindAllStringSubmatch(prompt, -1) {
		name := match[1]
		c := b.view.Called(name)
		if c == nil || slices.Contains(hinted, c) {
			continue
		}
		hinted = append(hinted, c)
		b.Leave(c.Path, "A skill loads only if its name starts the prompt")
		if !b.isHeadless() {
			hint := survey.Framef("contains /%s, which is the name of a skill", name)
			b.Add(survey.OwnWording, "", survey.Prose(19), hint, survey.Prose(152+len(name)))
		}
	}
}

var attached = work.LazyRegexp(`(?:^|\s)@(?:"([^"]+)"|(\S+))`)

// addAttachments adds the files that a prompt names with @, and the instructions that they bring.
func (b *builder) addAttachments(prompt string) {
	var files []string
	for _, match := range attached().FindAllStringSubmatch(prompt, -1) {
		written, lines, _ := strings.Cut(match[1]+strings.TrimRight(match[2], sentenceMarks), "#")
		file := b.view.Env.Abs(written)
		if b.IsFile(file) && !slices.Contains(files, file) {
			files = append(files, file)
			b.addAttachment(file, lines == "")
		}
	}
	for _, file := range files {
		b.addNested(file, false)
	}
}

// addAttachment shows a whole text file with numbered lines. Any other attachment is only named.
func (b *builder) addAttachment(file string, isWhole bool) {
	const mostBytes, mostLines = 64 << 10, 2000
	b.Follow(file)
	data, err := b.files.ReadLimit(file, mostBytes)
	text, isText := textfile.AsText(data)
	lines := strings.Split(textfile.ToLF(text), "\n")
	if err != nil || !isText || !isWhole || text == "" || len(lines) > mostLines {
		b.Uncount("attachment", b.ShortPath(file), "")
		return
	}
	between := reminderEnd + reminderStart
	if slices.ContainsFunc(b.Parts, func(p survey.RequestPart) bool { return p.Kind == survey.Attachment }) {
		between = reminderEnd + "\n" + reminderStart
	}
	b.Add(survey.Attachment, file, survey.Framef(reminderStart), survey.Prose(47))
	b.Append(survey.Framef(`{"file_path":%s}%s`, strconv.Quote(file), between), survey.Prose(32))
	for i, line := range lines {
		b.Append(survey.Framef("\n%d\t", i+1))
		b.Append(preview.Segment{Text: line, Origin: preview.FromFile, Path: file, Line: i + 1})
	}
	b.Append(survey.Framef(reminderEnd + "\n"))
}
