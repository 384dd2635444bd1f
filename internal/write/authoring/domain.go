package authoring

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
	"skillbench/model"
)

var sipKeys = []string{"composable", "yields_to", "scope", "handoff", "consults"}

// declareInSkill writes under metadata, which the specification allows, unless the skill has SIP keys at its top.
func declareInSkill(data []byte, listed *model.Skill, domain model.Domain) ([]byte, error) {
	skill := model.Parse(listed.Source, data)
	if skill.Field("domain") != nil && skill.Field("domain") != skill.Fields.Field("domain") {
		return setInFrontmatter(data, string(domain), "skill", "domain")
	}
	top, under := skill.Fields.Get("domain"), skill.Fields.Get("metadata", "domain")
	topIsKnown := model.Domain(strings.ToLower(top.String())).Known()
	hasTopKeys := slices.ContainsFunc(sipKeys, func(key string) bool { return skill.Fields.Field(key) != nil })
	underIsRead := skill.SIP.Declared && under != nil && !topIsKnown
	topIsLabel := !top.IsNull() && !skill.SIP.Declared
	if topIsKnown || hasTopKeys && !underIsRead && !topIsLabel {
		return setInFrontmatter(data, string(domain), "domain")
	}
	if !skill.SIP.Declared && !under.IsNull() && !model.Domain(strings.ToLower(under.String())).Known() {
		return nil, fmt.Errorf("line %d already has a domain key with another meaning; rename that key, "+
			"or declare the domain in the manifest", under.Line)
	}
	data, err := setInFrontmatter(data, string(domain), "metadata", "domain")
	if err != nil || skill.SIP.Declared {
		return data, err
	}
	// Many skills use metadata.domain for their subject, so it counts only beside another key of SIP.
	return setInFrontmatter(data, "true", "metadata", "composable")
}

func setInFrontmatter(data []byte, value string, path ...string) ([]byte, error) {
	text, _ := textfile.Decode(data)
	doc := frontmatter.Parse(text)
	if slices.ContainsFunc(doc.Problems, func(p frontmatter.Problem) bool {
		return p.Fault != frontmatter.Misplaced && p.Fault != frontmatter.Unquoted
	}) {
		return nil, errors.New("the frontmatter is broken; correct the errors that skillbench lint reports, " +
			"and try again")
	}
	return set(doc, data, value, path)
}

func set(doc *frontmatter.Document, data []byte, value string, path []string) ([]byte, error) {
	file := textfile.Open(data)
	if err := doc.Set(&file, value, path...); err != nil {
		return nil, err
	}
	return file.Encode()
}
