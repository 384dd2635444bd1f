package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/work"
)

// IRVersion is the one version of the IR that is known.
const IRVersion = "v0.4.0"

// IR returns the skill's IR fields: the whole of an IR file, or else its ir key.
func (s *Skill) IR() *Value {
	if s.Dialect == IR {
		return s.Fields
	}
	return s.Fields.Get("ir")
}

// ID returns the IR's skill_id, or "".
func (s *Skill) ID() string { return s.IR().Get("skill_id").String() }

func (s *Skill) readIR(text string) Contents {
	s.Name, s.Fields = s.Folder(), &Value{Kind: frontmatter.Map}
	fields, slips, err := frontmatter.RecoverJSON(text)
	switch {
	case err != nil:
		s.report(s.atLine(err.Line).Finding(rule.JSONInvalid, "invalid JSON: "+err.Message))
		s.recoverIdentity(text)
		return Contents{BodyLine: 1}
	case !fields.IsMap():
		finding := s.atLine(1).Finding(rule.JSONInvalid, "the file is not a JSON object")
		s.report(finding.WithRemedy("run skillbench ir schema to see the form that the file must have"))
		return Contents{BodyLine: 1}
	}
	s.Fields = fields
	for _, slip := range slips {
		s.report(s.atLine(slip.Line).Finding(rule.JSONInvalid, "invalid JSON: "+slip.Message).WithRemedy(slip.Remedy))
	}
	s.reportDuplicatesInIR()
	s.readIRIdentity()
	s.Tools = readTools(s)
	s.Metadata = Metadata{
		Author:  fields.Get("provenance", "author").String(),
		License: s.Lookup("license").String(),
		Version: fields.Get("skill_version").String(),
		Origin:  fields.Get("provenance", "source_repo").String(),
	}
	prompt := cmp.Or(fields.Get("system_prompt"), &Value{Line: 1})
	// The body is kept on demand, like any other.
	s.Fields = fields.With(nil, "system_prompt")
	body, _ := frontmatter.TrimBody(textfile.ToLF(prompt.Text))
	return Contents{Body: body, BodyLine: prompt.Line}
}

func (s *Skill) reportDuplicatesInIR() {
	duplicates := s.Fields.Duplicates()
	if len(duplicates) == 0 {
		return
	}
	firsts := firstOfDuplicates(s.Fields)
	for _, field := range duplicates {
		finding := s.atKey(&field).Finding(rule.JSONInvalid, fmt.Sprintf("the key %q is given twice", field.Key))
		first := s.atKey(firsts[placeOfKey(&field)])
		s.report(finding.WithRemedy("delete one of the two keys").WithRelated(first))
	}
}

// readIRIdentity reads the name, the IR's version and the description.
func (s *Skill) readIRIdentity() {
	if id := s.ID(); id != "" {
		s.Name = nameInID(id)
		s.checkName(s.atKey(s.Fields.Field("skill_id")))
	} else {
		finding := s.atLine(1).Finding(rule.NameMissing,
			"there is no skill_id, so the skill is named after its folder or file")
		s.report(finding.WithRemedy("add a skill_id such as general." + s.Name))
	}
	if version := s.Fields.Get("ir_version"); version != nil && version.String() != IRVersion {
		message := fmt.Sprintf("the IR version %q is not known", version.String())
		s.report(s.atLine(version.Line).Finding(rule.IR, message).WithRemedy("only " + IRVersion + " is"))
	}
	description := s.Fields.Get("description")
	s.Description = description.String()
	line := cmp.Or(description, s.Fields).Line
	s.checkDescription(s.atLine(max(1, line)), "")
}

func nameInID(id string) string {
	_, name, _ := strings.Cut(id, ".")
	return cmp.Or(name, id)
}

var writtenID = work.LazyRegexp(`"skill_id"\s*:\s*"([\w.-]+)"`)

// recoverIdentity keeps the name of an IR file through a broken save, so that asking for it shows the fault.
func (s *Skill) recoverIdentity(text string) {
	if match := writtenID().FindStringSubmatch(text); match != nil {
		id := strings.Clone(match[1]) // a header keeps no part of the text
		s.Name, s.Fields = nameInID(id), s.Fields.With(frontmatter.From(id), "skill_id")
	}
}

// VisibleTo reports whether a role may see the skill. One that names no roles is for all.
func (s *Skill) VisibleTo(archetype string) bool {
	admits := func(list *Value) bool {
		roles := list.Strings()
		return len(roles) == 0 || slices.Contains(roles, archetype)
	}
	return admits(s.IR().Get("archetypes")) && admits(s.IR().Get("rbac", "default_archetypes"))
}

// Lifecycle is where a skill stands. A skill that says nothing is published.
type Lifecycle struct {
	Draft, Deprecated bool
	// Since is the deprecation date, if there is one.
	Since time.Time
	// Links are the ids under successor_skill_id and deprecates. Which way they point follows from the states.
	Links []string
}

// Lifecycle reads the IR's section of that name.
func (s *Skill) Lifecycle() Lifecycle {
	section := s.IR().Get("lifecycle")
	state, date := section.Get("state").String(), section.Get("deprecation_date").String()
	since, err := time.Parse(time.RFC3339, date)
	if err != nil {
		since, _ = time.Parse(time.DateOnly, date) // ir validate reports a bad date
	}
	return Lifecycle{
		Draft:      state == "draft",
		Deprecated: state == "deprecated",
		Since:      since,
		Links:      slices.Concat(section.Get("successor_skill_id").Strings(), section.Get("deprecates").Strings()),
	}
}
