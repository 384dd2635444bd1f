package app

import (
	"slices"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// FittingAgent returns the agent in whose view a workbench opens, or nil for skillbench's own view.
func FittingAgent(s *layers.Snapshot) *survey.Profile {
	own := projectSkills(s)
	deciding := own
	if own == nil {
		deciding = slices.DeleteFunc(query.Skills(s), (*model.Skill).IsProtocol)
	}
	usesSIP := func(skill *model.Skill) bool { return skill.SIP.Domain != "" }
	if s.Manifest().NamesLayers() || slices.ContainsFunc(deciding, usesSIP) {
		return nil
	}
	if len(deciding)+len(s.Documents()) == 0 && agents.UsedBy(s) == nil {
		return nil
	}
	return agents.Main(s, own != nil)
}

func projectSkills(s *layers.Snapshot) []*model.Skill {
	var skills []*model.Skill
	for _, entry := range s.Entries() {
		if entry.Layer == layers.Project && !entry.Skill.IsProtocol() {
			skills = append(skills, entry.Skill)
		}
	}
	return skills
}
