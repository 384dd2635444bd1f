package agents

import (
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Instructions returns the instruction files, with their imports and rules, that are in every request of an agent.
// For a nil agent, they are those of the first agent that starts with any, and the project's own agents come first.
func Instructions(s *layers.Snapshot, agent *survey.Profile) []*model.Skill {
	if len(s.Documents()) == 0 {
		return nil
	}
	if agent == nil {
		for _, p := range slices.Concat(UsedBy(s), profiles) {
			if files := Instructions(s, p); files != nil {
				return files
			}
		}
		return nil
	}
	view := survey.View{Profile: agent, Env: envOf(s)}
	view.Env.Dir = query.StartIn(s)
	request, _ := view.FirstRequest(survey.Ask{}) // Only a request for a subagent can fail.
	var files []*model.Skill
	for _, part := range request.Parts {
		document, isDocument := query.DocumentAt(s, part.Path)
		if isDocument && document.Skill.FileKind().Counted == model.ItsText && !slices.Contains(files, document.Skill) {
			files = append(files, document.Skill)
		}
	}
	return files
}
