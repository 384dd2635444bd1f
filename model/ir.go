package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/frontmatter"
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
		s.report(Error, "json-invalid", place{err.Line, 1}, "invalid JSON: "+err.Message, "mend the file")
		s.recoverIdentity(text)
		return Contents{BodyLine: 1}
	case !fields.IsMap():
		s.report(Error, "json-invalid", fileStart, "the file is not a JSON object", "skillbench ir schema shows its shape")
		return Contents{BodyLine: 1}
	}
	s.Fields = fields
	for _, slip := range slips {
		s.report(Error, "json-invalid", place{slip.Line, 1}, "invalid JSON: "+slip.Message, slip.Remedy)
	}
	for _, field := range fields.Duplicates() {
		s.report(Error, "json-invalid", placeOf(&field), fmt.Sprintf("the key %q is given twice", field.Key), "keep one of the two")
	}
	if id := s.ID(); id != "" {
		s.Name = nameInID(id)
		s.checkName(placeOf(fields.Field("skill_id")))
	} else {
		s.report(Warning, "name-missing", fileStart, "there is no skill_id, so the skill is named after its place", "add a skill_id such as general."+s.Name)
	}
	if version := fields.Get("ir_version"); version != nil && version.String() != IRVersion {
		s.report(Error, "ir", place{version.Line, 1}, fmt.Sprintf("the IR version %q is not known", version.String()), "only "+IRVersion+" is")
	}
	s.Description = fields.Get("description").String()
	s.checkDescription(place{max(1, cmp.Or(fields.Get("description"), fields).Line), 1}, "")
	s.Tools = readTools(s)
	s.Metadata = Metadata{fields.Get("provenance", "author").String(), s.Lookup("license").String(), fields.Get("skill_version").String(), fields.Get("provenance", "source_repo").String()}
	prompt := cmp.Or(fields.Get("system_prompt"), &Value{Line: 1})
	// The body is kept on demand, like any other.
	s.Fields = fields.With(nil, "system_prompt")
	body, _ := frontmatter.TrimBody(textfile.ToLF(prompt.Text))
	return Contents{Body: body, BodyLine: prompt.Line}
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
	for _, roles := range [][]string{s.IR().Get("archetypes").Strings(), s.IR().Get("rbac", "default_archetypes").Strings()} {
		if len(roles) > 0 && !slices.Contains(roles, archetype) {
			return false
		}
	}
	return true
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
	return Lifecycle{state == "draft", state == "deprecated", since, slices.Concat(section.Get("successor_skill_id").Strings(), section.Get("deprecates").Strings())}
}
