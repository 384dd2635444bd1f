package model

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
)

func (s *Skill) readName(doc *frontmatter.Document, readable bool) {
	nested := s.Dialect == Engine && s.Fields.Get("skill").IsMap()
	field := s.Field("name")
	if id := s.Fields.Field("skill", "id"); nested && id != nil && id.Value.String() != "" {
		field = id
	}
	if field != nil {
		s.Name = s.readText(doc, field)
	}
	if s.Name == "" {
		s.Name = s.Folder()
		if readable && !nested {
			at, hint := s.nearKey("name")
			const format = "there is no name key%s, so the skill is called %q after its folder or file; " +
				"some agents drop a skill without a name"
			remedy := "add name: " + frontmatter.Quote(s.Name)
			s.report(at.Finding(rule.NameMissing, fmt.Sprintf(format, hint, s.Name)).WithRemedy(remedy))
		}
		return
	}
	s.checkName(s.atKey(field))
	if folder := s.Folder(); s.Name != folder && s.Dialect == AgentSkills && !s.Bundled() {
		const format = "the name %q does not match its folder %q, and agents disagree on which of the two " +
			"to use"
		finding := s.atKey(field).Finding(rule.NameFolder, fmt.Sprintf(format, s.Name, folder))
		s.report(finding.WithRemedy("rename the skill or the folder"))
	}
}

func (s *Skill) checkName(at Range) {
	if length := utf8.RuneCountInString(s.Name); length > MaxNameLength {
		message := fmt.Sprintf("the name has %d characters; the limit is %d", length, MaxNameLength)
		s.report(at.Finding(rule.NameLength, message))
	}
	if !WellFormedName(s.Name) && (s.isForAgents() || !WellFormedName(otherJoins.Replace(s.Name))) {
		const format = "the name %q is not lower-case words joined by single hyphens, which some agents require"
		finding := at.Finding(rule.NameStyle, fmt.Sprintf(format, s.Name))
		s.report(finding.WithRemedy("use only lower-case letters, digits and hyphens"))
	}
}

// otherJoins turns my_skill and domain.skill-name, which the other dialects allow, into names with hyphens.
var otherJoins = strings.NewReplacer("_", "-", ".", "-")

// inAgentFolder matches a path in a folder of skills that an agent reads, such as .agents/skills or .pi/agent/skills.
var inAgentFolder = work.LazyRegexp(
	`/(\.(agents|claude|codex|copilot|cursor|gemini|github|opencode|pi|pi/agent)|\.config/opencode)/skills?/`)

// isForAgents reports whether a skill lies where agents that go by the Agent Skills specification load it.
func (s *Skill) isForAgents() bool {
	return s.dialect() == AgentSkills && (s.Plugin != "" || inAgentFolder().MatchString(filepath.ToSlash(s.Path)))
}

// WellFormedName reports whether name is lower-case words joined by single hyphens.
func WellFormedName(name string) bool {
	isForeign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) || unicode.ToLower(r) != r }
	for word := range strings.SplitSeq(name, "-") {
		if word == "" || strings.ContainsFunc(word, isForeign) {
			return false
		}
	}
	return true
}

func (s *Skill) readDescription(doc *frontmatter.Document, readable bool) {
	field := s.Field("description")
	at, hint := s.atKey(field), ""
	if field != nil {
		s.Description = s.readText(doc, field)
	} else {
		at, hint = s.nearKey("description")
	}
	isOptional := s.Dialect == Claw && field == nil
	if readable && !isOptional {
		s.checkDescription(at, hint)
	}
}

func (s *Skill) checkDescription(at Range, hint string) {
	switch length := utf8.RuneCountInString(s.Description); {
	case length == 0:
		message := "there is no description" + hint + ", so no model can tell when to use the skill"
		const remedy = "add a description: line that says what the skill does and when to use it"
		s.report(at.Finding(rule.DescriptionMissing, message).WithRemedy(remedy))
	case length > MaxDescriptionLength:
		message := "the description is too long: it has " + words.Number(length) + " characters, and the limit is 1,024"
		const remedy = "shorten the description, and move the detail into the body"
		s.report(at.Finding(rule.DescriptionLength, message).WithRemedy(remedy))
	}
}

// nearKey looks for a misspelling of a key that is missing.
func (s *Skill) nearKey(want string) (at Range, hint string) {
	for i, field := range s.Fields.Pairs() {
		if field.Key != want && len(words.Near(field.Key, []string{want})) > 0 {
			return s.atKey(&s.Fields.Fields[i]), fmt.Sprintf(" (%q looks like a misspelling)", field.Key)
		}
	}
	return s.atLine(1), ""
}

var windowsPath = work.LazyRegexp(`\b[A-Z]:\\[a-z]`)

// readText reads a name or description as its author meant it, where valid
// YAML would quietly read something else.
func (s *Skill) readText(doc *frontmatter.Document, field *Field) string {
	value := field.Value
	text := value.String()
	warn := func(severity Severity, cause string) {
		remedy := "put the " + field.Key + " in double quotes"
		s.report(s.atKey(field).Finding(rule.YAMLMisread, cause).WithSeverity(severity).WithRemedy(remedy))
	}
	switch {
	case value.Style == frontmatter.Raw || value.Style == frontmatter.Block:
		return text
	case value.Style == frontmatter.Quoted:
		hasEscapes := strings.ContainsFunc(text, unicode.IsControl)
		if hasEscapes && windowsPath().MatchString(strings.Join(doc.Source(field), "")) {
			finding := s.atKey(field).Finding(rule.YAMLMisread, "YAML reads the backslashes of this path as escapes")
			s.report(finding.WithRemedy("double each backslash, or use single quotes"))
		}
		return text
	case value.IsScalar() && !strings.ContainsAny(doc.YAML, "#!&"):
		return text
	}
	written, ok := doc.Written(field)
	lost := strings.TrimSpace(strings.TrimPrefix(written, text))
	switch {
	case !ok || written == text || written == "":
		return text
	case value.Kind > frontmatter.Scalar:
		warn(Error, fmt.Sprintf("YAML reads the %s as a list or map, not as text, so agents drop the skill", field.Key))
	case field.Key != "description":
		return text
	case startsWithStrayTag(written, doc.YAML):
		tag := strings.Fields(written)[0]
		warn(Warning, "YAML takes "+tag+" for a tag or anchor and drops it from the description")
	case strings.HasPrefix(lost, "#"):
		comment := strings.Fields(lost)[0]
		warn(Warning, "YAML takes "+comment+" for a comment, so other readers cut the description there")
	default:
		return text
	}
	return written
}

// startsWithStrayTag reports whether a value starts with a tag that is not standard, or an anchor that no alias uses.
func startsWithStrayTag(written, yaml string) bool {
	if written[0] != '!' && written[0] != '&' || strings.HasPrefix(written, "!!") {
		return false
	}
	alias := "*" + strings.Fields(written)[0][1:]
	return !strings.Contains(yaml, alias+"\n")
}
