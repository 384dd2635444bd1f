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
// It takes the survey of the files where they lie only if it needs one.
func FittingAgent(s *layers.Snapshot, inPlace func() *survey.Survey) *survey.Profile {
	all := slices.DeleteFunc(query.Skills(s), (*model.Skill).IsProtocol)
	deciding := projectSkills(s)
	if len(deciding) == 0 {
		deciding = all
	}
	usesSIP := func(skill *model.Skill) bool { return skill.SIP.Domain != "" }
	if s.Manifest().NamesLayers() || slices.ContainsFunc(deciding, usesSIP) {
		return nil
	}
	if used := agents.Main(s); used != nil || len(all)+len(s.Documents()) == 0 {
		return used
	}
	return firstReader(inPlace(), deciding)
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

// firstReader returns the agent whose folders hold most of the skills, or the first agent if none holds any. Several
// agents also read the folders of others, so a skill counts for the first that reads it, whose folder it is.
func firstReader(taken *survey.Survey, skills []*model.Skill) *survey.Profile {
	held := make([]int, len(taken.Views))
	for _, skill := range skills {
		row, _ := taken.RowOf(skill.Path)
		if i := slices.IndexFunc(row.Cells, func(c *survey.Copy) bool { return c != nil }); i >= 0 {
			held[i]++
		}
	}
	return taken.Views[slices.Index(held, slices.Max(held))].Profile
}
