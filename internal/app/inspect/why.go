package inspect

import (
	"fmt"
	"slices"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// WhyReport is the copy of a skill that wins, with every copy that it masks.
type WhyReport struct {
	Summary
	Provenance
	// Namesakes are the other plugins' skills of the same name, which stay usable under their full names.
	Namesakes   []Summary          `json:"namesakes"`
	Diagnostics []model.Diagnostic `json:"diagnostics"`
	// Disagreements says which agents would load another copy or none, hide this one, or have a command of its name.
	Disagreements []string `json:"disagreements"`
	// InBrief says the same in fewer sentences.
	InBrief []string `json:"-"`
	// Match is set once the name is resolved, even if the request then fails.
	Match app.Match `json:"-"`
}

// Why explains the winner of a name, and asks the agents which copy they would load.
func Why(s *layers.Snapshot, name string, request app.AgentRequest) (WhyReport, error) {
	match, err := app.Find(s, name)
	if err != nil {
		return WhyReport{}, err
	}
	report := WhyReport{Summary: summarize(match.Entry), Diagnostics: findings(s, match.Entry), Match: match}
	report.Provenance = ProvenanceOf(s, match.Skill)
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
		taken := survey.Take(request.Env, nil, profiles...)
		report.Disagreements, report.InBrief = taken.Disagreements(match.Skill), taken.BriefDisagreements(match.Skill)
	}
	return report, err
}

// AgentWhyReport is one agent's verdict on each file that a name may mean, the best first.
type AgentWhyReport struct {
	app.SeenBy
	Name   string           `json:"name"`
	Copies []survey.Verdict `json:"copies"`
	// Provenance is that of the first copy.
	Provenance
}

// WhyForAgent explains why an agent loads or misses a skill.
func WhyForAgent(s *layers.Snapshot, name string, request app.AgentRequest) (AgentWhyReport, error) {
	profiles, err := request.Profiles()
	if err != nil {
		return AgentWhyReport{}, err
	}
	if len(profiles) != 1 {
		return AgentWhyReport{}, app.BadRequest("this command takes only one agent")
	}
	if request, err = request.On(s); err != nil {
		return AgentWhyReport{}, err
	}
	taken := surveyWith(name, s, request.Env)
	column := slices.Index(agents.IDs(), request.ID)
	report := AgentWhyReport{SeenBy: app.SeenIn(taken.Views[column]), Name: name}
	for _, row := range taken.Named(name) {
		report.Copies = append(report.Copies, taken.Verdict(row, column))
	}
	if len(report.Copies) == 0 {
		const notFound = "no file of a skill named %q was found in any agent's folders, or below this one"
		return report, fmt.Errorf(notFound, name)
	}
	slices.SortStableFunc(report.Copies, func(a, b survey.Verdict) int {
		return slices.Index(survey.States(), a.State) - slices.Index(survey.States(), b.State)
	})
	first := paths.Real(report.Copies[0].Path)
	for _, skill := range query.EverySkill(s) {
		if paths.Real(skill.Path) == first {
			report.Provenance = ProvenanceOf(s, skill)
		}
	}
	return report, nil
}

// surveyWith looks widely for a skill, which may lie in a folder that only another agent reads, or that none does.
func surveyWith(name string, s *layers.Snapshot, env survey.Env) *survey.Survey {
	taken := survey.Take(env, app.Surveyed(s), agents.Profiles()...)
	if len(taken.Named(name)) > 0 || env.Dir == env.Home {
		return taken
	}
	below, err := layers.Load(layers.Options{Projects: []string{env.Dir}, NoBundled: true})
	if err != nil {
		return taken
	}
	return survey.Take(env, query.Skills(below), agents.Profiles()...)
}
