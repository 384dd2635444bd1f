package model

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
)

func placeOf(field *Field) place { return place{field.Line, field.Column} }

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
			s.report(Warning, "name-missing", at, fmt.Sprintf("there is no name key%s, so the skill is called %q after its place; some agents drop it", hint, s.Name),
				"add name: "+frontmatter.Quote(s.Name))
		}
		return
	}
	s.checkName(placeOf(field))
	if folder := s.Folder(); s.Name != folder && s.Dialect == AgentSkills && !s.Bundled() {
		s.report(Warning, "name-folder", placeOf(field), fmt.Sprintf("the name %q does not match its folder %q, and agents disagree on which counts", s.Name, folder),
			"rename the skill or the folder")
	}
}

func (s *Skill) checkName(at place) {
	if n := utf8.RuneCountInString(s.Name); n > MaxNameLength {
		s.report(Error, "name-length", at, fmt.Sprintf("the name has %d characters; the limit is %d", n, MaxNameLength), "shorten the name")
	}
	if !WellFormedName(s.Name) {
		s.report(Warning, "name-style", at, fmt.Sprintf("the name %q is not lower-case words joined by single hyphens, which some agents require", s.Name),
			"use only lower-case letters, digits and hyphens")
	}
}

// WellFormedName reports whether name is lower-case words joined by single hyphens.
func WellFormedName(name string) bool {
	for word := range strings.SplitSeq(name, "-") {
		if word == "" || strings.ContainsFunc(word, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsNumber(r) || unicode.ToLower(r) != r
		}) {
			return false
		}
	}
	return true
}

func (s *Skill) readDescription(doc *frontmatter.Document, readable bool) {
	field := s.Field("description")
	var at place
	var hint string
	if field != nil {
		s.Description, at = s.readText(doc, field), placeOf(field)
	} else {
		at, hint = s.nearKey("description")
	}
	if readable && (s.Dialect != Claw || field != nil) { // claw asks for none
		s.checkDescription(at, hint)
	}
}

func (s *Skill) checkDescription(at place, hint string) {
	if s.Description == "" {
		s.report(Error, "description-missing", at, "there is no description"+hint+", so no model can tell when to use the skill",
			"add description: with what the skill does and when to use it")
	} else if n := utf8.RuneCountInString(s.Description); n > MaxDescriptionLength {
		s.report(Error, "description-length", at, fmt.Sprintf("the description is too long: it has %s characters, and the limit is 1,024", words.Number(n)),
			"shorten it, and move the detail into the body")
	}
}

// nearKey looks for a misspelling of a key that is missing.
func (s *Skill) nearKey(want string) (place, string) {
	for i, field := range s.Fields.Pairs() {
		if field.Key != want && len(words.Near(field.Key, []string{want})) > 0 {
			return placeOf(&s.Fields.Fields[i]), fmt.Sprintf(" (%q looks like a misspelling)", field.Key)
		}
	}
	return fileStart, ""
}

var windowsPath = work.LazyRegexp(`\b[A-Z]:\\[a-z]`)

// readText reads a name or description as its author meant it, where valid
// YAML would quietly read something else.
func (s *Skill) readText(doc *frontmatter.Document, field *Field) string {
	value := field.Value
	text := value.String()
	warn := func(severity Severity, cause string) {
		s.report(severity, "yaml-misread", placeOf(field), cause, "put the "+field.Key+" in double quotes")
	}
	switch {
	case value.Style == frontmatter.Raw || value.Style == frontmatter.Block:
		return text
	case value.Style == frontmatter.Quoted:
		if strings.ContainsFunc(text, unicode.IsControl) && windowsPath().MatchString(strings.Join(doc.Source(field), "")) {
			s.report(Warning, "yaml-misread", placeOf(field), "YAML reads the backslashes of this path as escapes", "double each backslash, or use single quotes")
		}
		return text
	case value.IsScalar() && !strings.ContainsAny(doc.YAML, "#!&"):
		return text
	}
	written, ok := doc.Written(field)
	switch {
	case !ok || written == text || written == "":
		return text
	case value.Kind > frontmatter.Scalar:
		warn(Error, fmt.Sprintf("YAML reads the %s as a list or map, not as text, so agents drop it", field.Key))
	case field.Key != "description":
		return text
	case (written[0] == '!' || written[0] == '&') && !strings.HasPrefix(written, "!!") && !strings.Contains(doc.YAML, "*"+strings.Fields(written)[0][1:]+"\n"):
		warn(Warning, fmt.Sprintf("YAML takes %s for a tag or anchor and drops it from the description", strings.Fields(written)[0]))
	case strings.HasPrefix(strings.TrimSpace(strings.TrimPrefix(written, text)), "#"):
		warn(Warning, fmt.Sprintf("YAML takes %s for a comment, so other readers cut the description there", strings.Fields(strings.TrimPrefix(written, text))[0]))
	default:
		return text
	}
	return written
}
