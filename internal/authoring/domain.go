package authoring

import (
	"errors"
	"fmt"
	"slices"

	"skillbench/internal/frontmatter"
	"skillbench/internal/textfile"
	"skillbench/internal/workspace"
	"skillbench/layers"
	"skillbench/model"
)

// Declare gives a skill a domain: in its own file, or in the manifest if
// inManifest is set, the skill is bundled or an IR, or the manifest declares it already.
func Declare(s *layers.Snapshot, skill *model.Skill, domain model.Domain, inManifest bool) (Outcome, error) {
	if err := CheckDomain(domain); err != nil {
		return Outcome{}, err
	}
	if skill.IsProtocol() {
		return Outcome{}, errors.New("the protocol owns no domain")
	}
	path, declare := skill.Path, declareInSkill
	if inManifest || skill.FS != nil || skill.SIP.FromManifest || skill.Dialect == model.IR {
		if s.Manifest() == nil {
			return Outcome{}, fmt.Errorf("there is no manifest in which to declare a domain for %s; write one with init, or override the skill", skill.Name)
		}
		path, declare = s.Manifest().Path, declareInManifest
	}
	data, err := textfile.Read(path)
	if err != nil {
		return Outcome{}, err
	}
	edit, err := declare(data, skill, domain)
	if err != nil {
		return Outcome{}, fmt.Errorf("%s: %w", path, err)
	}
	file := textfile.Open(data)
	file.Splice(edit.From-1, edit.To-1, edit.Lines...)
	if err := textfile.Replace(path, data, file.Bytes()); err != nil {
		return Outcome{}, err
	}
	return Outcome{Name: skill.Name, Path: path, Message: fmt.Sprintf("%s now declares %s, in %s", skill.Name, domain, workspace.Place(s).Short(path))}, nil
}

func declareInSkill(data []byte, skill *model.Skill, domain model.Domain) (frontmatter.Edit, error) {
	text, _ := textfile.Decode(data)
	doc := frontmatter.Parse(text)
	if slices.ContainsFunc(doc.Problems, func(p frontmatter.Problem) bool {
		return p.Fault != frontmatter.Misplaced && p.Fault != frontmatter.Unquoted
	}) {
		return frontmatter.Edit{}, errors.New("the frontmatter is broken; mend it first")
	}
	top := doc.Fields.Get("domain")
	if top != nil && !top.IsNull() && !skill.SIP.Declared {
		return frontmatter.Edit{}, fmt.Errorf("line %d already has a domain of another meaning; rename that key, or declare it in the manifest", top.Line)
	}
	if top == nil && skill.SIP.Declared && doc.Fields.Get("metadata", "domain") != nil {
		return doc.Set(string(domain), "metadata", "domain")
	}
	return doc.Set(string(domain), "domain")
}

func declareInManifest(data []byte, skill *model.Skill, domain model.Domain) (frontmatter.Edit, error) {
	text, _ := textfile.Decode(data)
	doc, err := frontmatter.AsDocument(text)
	if err != nil {
		return frontmatter.Edit{}, err
	}
	path := []string{"extensions", "skillbench", "domains", skill.Name}
	if doc.Fields.Get(path...).IsMap() {
		path = append(path, "domain")
	}
	return doc.Set(string(domain), path...)
}
