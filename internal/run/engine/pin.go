package engine

import (
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
	"skillbench/model"
)

// pin reads a skill once for the whole run, so that a save cannot mix two versions.
func (p *preparation) pin(skill *model.Skill) *model.Skill {
	if skill == nil {
		return nil
	} else if known := p.pinned[skill.Path]; known != nil {
		return known
	}
	if p.order.Admit != nil {
		admitted, err := p.order.Admit(skill)
		p.refuse(skill, err)
		skill = admitted
	}
	loaded, err := skill.Load()
	p.refuse(skill, err)
	p.pinned[skill.Path] = withKnowledge(loaded)
	return p.pinned[skill.Path]
}

// withKnowledge returns a skill that holds the text of its knowledge files, as an IR can.
func withKnowledge(skill *model.Skill) *model.Skill {
	declared := skill.IR().Get("knowledge_sources")
	if declared == nil {
		return skill
	}
	sources := &model.Value{Kind: frontmatter.List}
	for _, source := range declared.List() {
		if source.Get("type").String() == "static_file" && !source.Get("content").IsString() {
			if data, err := skill.ReadResource(source.Get("path").String()); err == nil { // member refuses one that is missing
				source = source.With(frontmatter.From(textfile.Repair(string(data))), "content")
			}
		}
		sources.Items = append(sources.Items, source)
	}
	pinned := *skill
	if skill.Dialect == model.IR {
		pinned.Fields = skill.Fields.With(sources, "knowledge_sources")
	} else {
		pinned.Fields = skill.Fields.With(sources, "ir", "knowledge_sources")
	}
	return &pinned
}
