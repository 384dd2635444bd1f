package model

import (
	"errors"
	"fmt"
	"hash/maphash"
	"unicode/utf8"
	"unsafe"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
)

var fingerprintSeed = maphash.MakeSeed()

// Parse reads a skill from the bytes of its file, which it keeps: the result
// no longer depends on the file.
func Parse(source Source, data []byte) *Skill {
	text, format := textfile.Decode(data)
	skill, content := parse(source, data, text, format)
	skill.content = &content
	return skill
}

// ParseHeader is like Parse, but keeps nothing of data. The text is read again
// from source when it is asked for.
func ParseHeader(source Source, data []byte) *Skill {
	// Saves a copy of every body in a scan; parse keeps no part of its text.
	text, format := unsafe.String(unsafe.SliceData(data), len(data)), textfile.Format{Encoding: textfile.UTF8}
	if !textfile.IsPlain(data) {
		text, format = textfile.Decode(data)
	}
	skill, _ := parse(source, data, text, format)
	return skill
}

// Unreadable stands in for a file that could not be read, so that it stays listed.
func Unreadable(source Source, cause error) *Skill {
	cause = textfile.Cause(cause)
	s := &Skill{Source: source, Name: source.Folder(), Dialect: DialectOf(source.FileName()), Fields: &Value{Kind: frontmatter.Map}}
	s.SIP.Composable = true
	rule, message, remedy := "file-unreadable", "cannot be read: "+cause.Error(), "check the file's permissions"
	if _, large := errors.AsType[*textfile.TooLargeError](cause); large {
		rule, message, remedy = "limit", cause.Error(), "move most of the text into resource files"
	} else if errors.Is(cause, textfile.ErrNotRegular) {
		rule, message, remedy = "limit", cause.Error(), "replace it with an ordinary file"
	}
	s.unreadable = fmt.Errorf("%s %s; %s", source.Path, message, remedy)
	s.report(Error, rule, place{}, "the file "+message, remedy)
	s.facts = s.Diagnostics
	return s
}

func parse(source Source, data []byte, text string, format textfile.Format) (*Skill, Contents) {
	s := &Skill{Source: source, Dialect: DialectOf(source.FileName()), Size: len(data), fingerprint: maphash.Bytes(fingerprintSeed, data)}
	if s.Dialect == "" {
		s.Dialect = Flat
	}
	s.checkEncoding(format, data)
	read := s.readMarkdown
	if s.Dialect == IR {
		read = s.readIR
	}
	content := read(text)
	s.checkInputs()
	content.Data, content.Text = data, text
	s.readDeclaration()
	SortDiagnostics(s.Diagnostics)
	s.facts = s.Diagnostics
	return s, content
}

func (s *Skill) readMarkdown(text string) Contents {
	doc := frontmatter.Parse(text)
	s.Fields = doc.Fields
	if s.Dialect != Claw && usesEngineKeys(s.Fields) && (s.IsSkill() || s.Fields.Get("skill").IsMap()) {
		s.Dialect = Engine
	}
	readable := s.reportProblems(doc.Problems)
	s.readName(doc, readable)
	s.readDescription(doc, readable)
	s.Tools = readTools(s)
	s.Metadata = Metadata{
		Author:  s.Lookup("author").String(),
		License: s.Lookup("license", "licence").String(),
		Version: s.Lookup("version").String(),
		Origin:  s.Lookup("origin", "source", "homepage").String(),
	}
	if name := s.FileName(); s.Dialect == AgentSkills && name != "SKILL.md" {
		s.report(Warning, "file-name", fileStart, fmt.Sprintf("the file is named %s, but agents look for upper-case SKILL.md and miss it on a case-sensitive disk", name),
			"rename it to SKILL.md")
	}
	body, blankLines := frontmatter.TrimBody(text[doc.BodyOffset:])
	return Contents{Body: body, BodyLine: doc.BodyLine + blankLines}
}

func (s *Skill) checkEncoding(format textfile.Format, data []byte) {
	const remedy = "save the file as UTF-8 without a byte order mark"
	switch {
	case format.Encoding == textfile.Legacy:
		s.report(Warning, "encoding", firstInvalidByte(data), "the file is not valid UTF-8, so its odd bytes were read as Windows-1252; other readers refuse or garble them", remedy)
	case format.Encoding != textfile.UTF8:
		s.report(Warning, "encoding", fileStart, fmt.Sprintf("the file's encoding is %s, but other readers expect UTF-8", format.Encoding), remedy)
	case format.BOM:
		s.report(Info, "byte-order-mark", fileStart, "the file starts with a byte order mark (BOM), which makes some agents drop the skill", remedy)
	}
}

func firstInvalidByte(data []byte) place {
	at := fileStart
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			break
		}
		at.column++
		if r == '\n' {
			at = place{at.line + 1, 1}
		}
		data = data[size:]
	}
	return at
}

var faults = map[frontmatter.Fault]struct {
	severity     Severity
	rule, remedy string
}{
	frontmatter.Missing:   {Error, "frontmatter-missing", "start the file with a --- line, then name: and description:, then another --- line"},
	frontmatter.Unclosed:  {Error, "frontmatter-unclosed", "add a --- line after the last key"},
	frontmatter.Misplaced: {Warning, "frontmatter-misplaced", "make --- the first line, with nothing before it"},
	frontmatter.Refused:   {Error, "limit", "keep the frontmatter to a few plain keys, and move data into resource files"},
	frontmatter.Unquoted:  {Error, "yaml-quoting", `write it as key: "value", with \" for a quote and \\ for a backslash`},
	frontmatter.Tabs:      {Error, "yaml-tabs", "indent with spaces"},
	frontmatter.Duplicate: {Error, "yaml-duplicate-key", "keep one of the two; skillbench uses the last"},
	frontmatter.Invalid:   {Error, "yaml-invalid", "write each line as key: value, with top-level keys and --- at the left edge"},
}

// reportProblems returns false if no key could be read, so that none is then missed.
func (s *Skill) reportProblems(problems []frontmatter.Problem) (readable bool) {
	readable = true
	for _, p := range problems {
		fault := faults[p.Fault]
		s.report(fault.severity, fault.rule, place{p.Line, p.Column}, p.Message, fault.remedy)
		readable = readable && p.Fault != frontmatter.Missing && p.Fault != frontmatter.Refused
	}
	return readable
}
