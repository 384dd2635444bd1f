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
	if len(s.Documents()) == 0 && s.Top() == "" {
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
	isStarted := func(document *model.Skill) bool { return document.FileKind().Counted != model.ItsText }
	if files := slices.DeleteFunc(Sent(s, &survey.View{Profile: agent, Env: envOf(s)}), isStarted); len(files) > 0 {
		return files
	}
	return nil
}

// Sent returns the instruction files and the subagents that are in an agent's first request, in the order sent.
// The request decides what is an instruction file, since the agent's settings can make any file one.
func Sent(s *layers.Snapshot, view *survey.View) []*model.Skill {
	started := *view
	started.Env.Dir = query.StartIn(s)
	request, _ := started.FirstRequest(survey.Ask{}) // Only a request for a subagent can fail.
	var documents []*model.Skill
	for _, part := range request.Parts {
		if part.Kind == survey.SkillCatalog {
			continue
		}
		instructs := part.Kind == survey.Instructions || part.Kind == survey.Rule || part.Kind == survey.Import
		for _, file := range part.Files() {
			document, isListed := query.DocumentAt(s, file)
			if !isListed && instructs {
				document.Skill = s.AsInstructions(file)
			}
			if document.Skill != nil && !slices.Contains(documents, document.Skill) {
				documents = append(documents, document.Skill)
			}
		}
	}
	return documents
}
