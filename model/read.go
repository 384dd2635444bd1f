package model

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"unicode/utf8"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/rule"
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
	format, needed := textfile.FormatOf(data), data
	dialect := source.dialect()
	endsAtFence := source.Document == "" && dialect != IR && dialect != Command && format.Encoding == textfile.UTF8
	if endsAtFence && bytes.HasPrefix(data, []byte("---\n")) {
		const closing = "\n---\n"
		if end := bytes.Index(data, []byte(closing)); end >= 0 {
			needed = data[:end+len(closing)] // A copy of each body would be most of what a scan allocates.
		}
	}
	text, _ := textfile.Decode(needed)
	skill, _ := parse(source, data, text, format)
	return skill
}

// Unreadable stands in for a file that could not be read, so that it stays listed.
func Unreadable(source Source, cause error) *Skill {
	cause = textfile.Cause(cause)
	s := &Skill{
		Source:  source,
		Name:    source.Folder(),
		Dialect: source.dialect(),
		Fields:  &Value{Kind: frontmatter.Map},
		SIP:     Declaration{Composable: true},
	}
	id, message, remedy := rule.FileUnreadable, "cannot be read: "+cause.Error(), "check the file's permissions"
	if _, large := errors.AsType[*textfile.TooLargeError](cause); large {
		id, message, remedy = rule.Limit, cause.Error(), "move most of the text into resource files"
	} else if errors.Is(cause, textfile.ErrNotRegular) {
		id, message, remedy = rule.Limit, cause.Error(), "replace it with an ordinary file"
	}
	s.unreadable = fmt.Errorf("%s %s; %s", source.Path, message, remedy)
	s.report(Range{Path: s.Path}.Finding(id, "the file "+message).WithRemedy(remedy))
	s.facts = s.Diagnostics
	return s
}

func parse(source Source, data []byte, text string, format textfile.Format) (*Skill, Contents) {
	s := &Skill{
		Source:      source,
		Dialect:     source.dialect(),
		Size:        len(data),
		fingerprint: maphash.Bytes(fingerprintSeed, data),
	}
	if s.Dialect == "" {
		s.Dialect = Flat
	}
	if source.Document != "" {
		content := s.readDocument(text)
		content.Data, content.Text = data, text
		return s, content
	}
	s.checkEncoding(format, data)
	read := s.readMarkdown
	switch s.Dialect {
	case IR:
		read = s.readIR
	case Command:
		read = s.readCommand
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
		const message = "the file is named %s, but agents look for upper-case SKILL.md " +
			"and miss it on a case-sensitive disk"
		s.report(s.atLine(1).Finding(rule.FileName, fmt.Sprintf(message, name)).WithRemedy("rename it to SKILL.md"))
	}
	s.afterHeader = textPlace{offset: int32(doc.BodyOffset), line: int32(doc.BodyLine)}
	return s.afterHeader.bodyIn(text)
}

func (s *Skill) checkEncoding(format textfile.Format, data []byte) {
	const remedy = "save the file as UTF-8 without a byte order mark"
	switch {
	case format.Encoding == textfile.Legacy:
		const message = "the file is not valid UTF-8, so its odd bytes were read as Windows-1252; " +
			"other readers refuse or garble them"
		s.report(s.atFirstInvalidByte(data).Finding(rule.Encoding, message).WithRemedy(remedy))
	case format.Encoding != textfile.UTF8:
		message := fmt.Sprintf("the file's encoding is %s, but other readers expect UTF-8", format.Encoding)
		s.report(s.atLine(1).Finding(rule.Encoding, message).WithRemedy(remedy))
	case format.BOM:
		const message = "the file starts with a byte order mark (BOM), which makes some agents drop the skill"
		s.report(s.atLine(1).Finding(rule.ByteOrderMark, message).WithRemedy(remedy))
	}
}

func (s *Skill) atFirstInvalidByte(data []byte) Range {
	at := s.atLine(1)
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			break
		}
		at.Column++
		if r == '\n' {
			at = s.atLine(at.Line + 1)
		}
		data = data[size:]
	}
	return at
}

var ruleOfFault = map[frontmatter.Fault]rule.ID{
	frontmatter.Missing:   rule.FrontmatterMissing,
	frontmatter.Unclosed:  rule.FrontmatterUnclosed,
	frontmatter.Misplaced: rule.FrontmatterMisplaced,
	frontmatter.Refused:   rule.Limit,
	frontmatter.Unquoted:  rule.YAMLQuoting,
	frontmatter.Tabs:      rule.YAMLTabs,
	frontmatter.Duplicate: rule.YAMLDuplicateKey,
	frontmatter.Invalid:   rule.YAMLInvalid,
}

// reportProblems returns false if no key could be read, so that none is then missed.
func (s *Skill) reportProblems(problems []frontmatter.Problem) (readable bool) {
	readable = true
	var firsts map[keyPlace]*Field
	for _, problem := range problems {
		at := Range{Path: s.Path, Line: problem.Line, Column: problem.Column}
		finding := at.Finding(ruleOfFault[problem.Fault], problem.Message)
		switch problem.Fault {
		case frontmatter.Missing:
			readable = false
		case frontmatter.Refused:
			readable = false
			finding.Remedy = "keep the frontmatter to a few plain keys, and move data into resource files"
		case frontmatter.Duplicate:
			if firsts == nil {
				firsts = firstOfDuplicates(s.Fields)
			}
			first := firsts[placeOfKey(problem.Field)]
			finding = s.atKey(problem.Field).Finding(rule.YAMLDuplicateKey, problem.Message).WithRelated(s.atKey(first))
		}
		s.report(finding)
	}
	return readable
}

// keyPlace identifies a field, also through a copy of it.
type keyPlace struct {
	key          string
	line, column int
}

func placeOfKey(field *Field) keyPlace {
	return keyPlace{key: field.Key, line: field.Line, column: field.Column}
}

// firstOfDuplicates leads from each key that a map gives again to the field that first gave it.
func firstOfDuplicates(root *Value) map[keyPlace]*Field {
	firsts := map[keyPlace]*Field{}
	var visit func(value *Value)
	visit = func(value *Value) {
		seen := map[string]*Field{}
		for i := range value.Fields {
			field := &value.Fields[i]
			if first := seen[field.Key]; first != nil {
				firsts[placeOfKey(field)] = first
			} else {
				seen[field.Key] = field
			}
			visit(field.Value)
		}
		for _, item := range value.Items {
			visit(item)
		}
	}
	visit(root)
	return firsts
}
