package app

import (
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// FittingAgent returns the agent in whose view a workbench opens, or nil for skillbench's own view.
// It takes the survey of the files where they lie only if it needs one.
func FittingAgent(s *layers.Snapshot, inPlace func() *survey.Survey) *survey.Profile {
	all := slices.DeleteFunc(query.Skills(s), (*model.Skill).IsProtocol)
	ofProject := projectSkills(s)
	deciding := ofProject
	if len(deciding) == 0 {
		deciding = all
	}
	usesSIP := func(skill *model.Skill) bool { return skill.SIP.Domain != "" }
	if s.Manifest() != nil || slices.ContainsFunc(deciding, usesSIP) {
		return nil
	}
	taken := inPlace()
	if len(all) == 0 {
		return mostInstructed(taken)
	}
	if taken.ReadsFewOf(s) {
		all = ofProject // What a publisher has at home says nothing of the repository.
	}
	held := heldByEach(s, taken, all)
	return taken.Views[slices.Index(held, slices.Max(held))].Profile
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

// heldByEach counts the skills in each agent's folders or plugins. Several agents also read the folders of others, so
// a skill counts for the first agent that has it, which is the one whose folder it is.
func heldByEach(s *layers.Snapshot, taken *survey.Survey, skills []*model.Skill) []int {
	type shipment struct{ host, real string }
	isShipped := map[shipment]bool{}
	for _, p := range s.Plugins() {
		for _, item := range slices.Concat(p.Skills, p.Commands) {
			isShipped[shipment{host: string(p.Host), real: item.Real}] = true
		}
	}
	held := make([]int, len(taken.Views))
	for _, skill := range skills {
		row, _ := taken.RowOf(skill.Path)
		for i, c := range row.Cells {
			if c != nil || isShipped[shipment{host: taken.Views[i].Profile.ID, real: row.Real}] {
				held[i]++
				break
			}
		}
	}
	return held
}

// mostInstructed returns the first agent that sends most of the user's files, or nil if none sends any.
func mostInstructed(taken *survey.Survey) (agent *survey.Profile) {
	most := 0
	for _, view := range taken.Views {
		request, _ := view.FirstRequest(survey.Ask{}) // It fails only for a subagent or a skill that is asked for.
		files := map[string]bool{}
		for _, part := range request.Parts {
			if part.Path != "" {
				files[part.Path] = true
			}
		}
		if len(files) > most {
			agent, most = view.Profile, len(files)
		}
	}
	return agent
}
