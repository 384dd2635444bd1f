package app

import (
	"fmt"
	"slices"

	"skillbench/internal/agents"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// WhyReport is the copy of a skill that wins, with every copy that it masks.
type WhyReport struct {
	Summary
	// Namesakes are the other plugins' skills of the same name, which stay usable under their full names.
	Namesakes   []Summary          `json:"namesakes"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	// Disagreements says which agents would load another copy, or drop this one.
	Disagreements []string `json:"disagreements"`
	// Match is set once the name is resolved, even if the request then fails.
	Match Match `json:"-"`
}

// Why explains the winner of a name, and asks the agents which copy they would load.
func Why(s *layers.Snapshot, name string, request AgentRequest) (WhyReport, error) {
	match, err := Find(s, name)
	if err != nil {
		return WhyReport{}, err
	}
	report := WhyReport{Summary: summarize(match.Entry), Diagnostics: findings(s, match.Entry), Match: match}
	for _, other := range s.Namesakes(match.Skill.OwnName()) {
		if other != match.Entry {
			report.Namesakes = append(report.Namesakes, summarize(other))
		}
	}
	profiles, err := request.Profiles()
	if err == nil {
		request, err = request.On(s)
	}
	if err == nil {
		report.Disagreements = agents.TakeSurvey(request.Env, nil, profiles...).Disagreements(match.Skill)
	}
	return report, err
}

// AgentWhyReport is one agent's verdict on each file that a name may mean, the best first.
type AgentWhyReport struct {
	SeenBy
	Name   string           `json:"name"`
	Copies []agents.Verdict `json:"copies"`
}

// WhyForAgent explains why an agent loads or misses a skill.
func WhyForAgent(s *layers.Snapshot, name string, request AgentRequest) (AgentWhyReport, error) {
	profiles, err := request.Profiles()
	if err != nil {
		return AgentWhyReport{}, err
	}
	if len(profiles) != 1 {
		return AgentWhyReport{}, BadRequest("this command takes only one agent")
	}
	if request, err = request.On(s); err != nil {
		return AgentWhyReport{}, err
	}
	survey := surveyWith(name, s, request.Env)
	column := slices.Index(agents.IDs(), request.ID)
	report := AgentWhyReport{SeenBy: seenBy(survey.Views[column]), Name: name}
	for _, row := range survey.Named(name) {
		report.Copies = append(report.Copies, survey.Verdict(row, column))
	}
	if len(report.Copies) == 0 {
		const notFound = "no file of a skill named %q was found in any agent's folders, or below this one"
		return report, fmt.Errorf(notFound, name)
	}
	slices.SortStableFunc(report.Copies, func(a, b agents.Verdict) int {
		return slices.Index(agents.States(), a.State) - slices.Index(agents.States(), b.State)
	})
	return report, nil
}

// surveyWith looks widely for a skill, which may lie in a folder that only another agent reads, or that none does.
func surveyWith(name string, s *layers.Snapshot, env agents.Env) *agents.Survey {
	survey := agents.TakeSurvey(env, surveyed(s), agents.Profiles()...)
	if len(survey.Named(name)) > 0 || env.Dir == env.Home {
		return survey
	}
	below, err := layers.Load(layers.Options{Projects: []string{env.Dir}, NoBundled: true})
	if err != nil {
		return survey
	}
	return agents.TakeSurvey(env, query.Skills(below), agents.Profiles()...)
}
