package lint

import (
	"slices"
	"strings"

	"skillbench/internal/base/markdown"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/textfile"
	"skillbench/layers"
	"skillbench/model"
)

// CanFix reports whether a finding is of a kind that Fix or FixResources repairs.
func CanFix(d model.Diagnostic) bool {
	return rule.ID(d.Rule).Definition().Fixable && (!rule.LinkDead.Is(d.Rule) || d.HasOneRepair)
}

// FixResources plans the repair of each of a skill's other pages that has a dead link with one sure match.
func FixResources(skill *model.Skill, manifest *layers.Manifest) []Repair {
	s := subjectToRelink(skill)
	if s == nil {
		return nil
	}
	var repairs []Repair
	for _, resource := range s.files.all {
		if !markdown.IsFile(resource.Path) {
			continue
		}
		p := resourcePage(resource)
		if p == nil || len(s.relinks(p, manifest)) == 0 {
			continue
		}
		data, err := resource.Read()
		if err != nil {
			continue // the file is gone, and its findings with it
		}
		text, _ := textfile.Decode(data)
		r := Repair{Path: p.path, NewPath: p.path, Before: data, After: data}
		r.relink(s, pageOf(resource, text), manifest)
		repairs = append(repairs, r)
	}
	return repairs
}

// subjectToRelink returns nil for a skill whose links cannot be repaired.
func subjectToRelink(skill *model.Skill) *subject {
	contents, err := skill.Contents()
	if err != nil || !skill.Writable() || skill.Dialect == model.IR {
		return nil
	}
	resources, _ := skill.Resources() // without them no link has a match
	return &subject{
		Skill:    skill,
		page:     mainPage(skill, contents),
		contents: contents,
		files:    ownedFiles{all: resources},
		around:   surroundings{seen: new(sightings)},
	}
}

func (s *subject) relinks(p *page, manifest *layers.Manifest) []markdown.Replacement {
	isOff := len(manifest.Grade([]model.Diagnostic{p.atLine(1).Finding(rule.LinkDead, "")})) == 0
	if isOff || p.isSample() {
		return nil
	}
	var changes []markdown.Replacement
	for _, link := range p.refs.Links {
		target, isFile := fileOf(link)
		if !isFile {
			continue
		}
		if _, found := s.reaches(p, target); found && !strings.Contains(target, `\`) {
			continue
		}
		if meant := s.sureMatch(p, target); meant != "" {
			link.Offset += p.bodyOffset
			mention, _ := link.Mention(p.text)
			changes = append(changes, mention.Respell(meant))
		}
	}
	return changes
}

// relink adds the changes to the links of a page, whose text is that of After.
func (r *Repair) relink(s *subject, p *page, manifest *layers.Manifest) {
	changes := s.relinks(p, manifest)
	file, changed := textfile.Open(r.After), false
	for _, change := range slices.Backward(changes) {
		lineStart := strings.LastIndexByte(p.text[:change.Start], '\n') + 1
		line := &file.Lines[strings.Count(p.text[:lineStart], "\n")]
		// A line with invalid bytes differs from its decoded text, and is left alone.
		before := p.text[lineStart:change.Start]
		if after, isThere := strings.CutPrefix(line.Text, p.text[lineStart:change.End]); isThere {
			line.Text, changed = before+change.Text+after, true
		}
	}
	if !changed {
		return
	}
	data, err := file.Encode()
	if err != nil {
		r.Left = append(r.Left, err)
		return
	}
	r.After, r.Rules = data, append(r.Rules, string(rule.LinkDead))
}
