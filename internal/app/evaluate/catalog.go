package evaluate

import (
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/internal/run/evals"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/preview"
)

// catalogOf returns what a model is offered: the agent's catalog if one is named, and else the user's skills.
func (e *EvalRun) catalogOf(s *layers.Snapshot, agent app.AgentRequest) (*evals.Catalog, error) {
	if agent.ID == "" {
		return referenceCatalog(s), nil
	}
	agent, err := agent.On(s)
	if err != nil {
		return nil, err
	}
	view, err := agent.View()
	if err != nil {
		return nil, err
	}
	e.notes = slices.Concat(e.notes, app.AgentWarnings(view), app.Assumptions(view))
	return agentCatalog(s, view, e.names), nil
}

func referenceCatalog(s *layers.Snapshot) *evals.Catalog {
	var offered []evals.Offered
	var listed []*model.Skill
	for _, skill := range slices.DeleteFunc(inspect.OwnSkills(s), query.IsManual) {
		entry := inspect.RankEntry(skill)
		offered = append(offered, evals.Offered{Entry: entry, Skill: skill})
		// The listing names no path of this machine: a provider has no use for it, and results outlast a moved checkout.
		shown := *skill
		shown.Description, shown.Path = entry.Description, skill.Name+"/"+skill.FileName()
		listed = append(listed, &shown)
	}
	return evals.NewCatalog(survey.ReferenceCatalog(listed).Text.String(), offered, func(skill *model.Skill) string {
		if query.IsManual(skill) {
			return "the skill has disable-model-invocation, so it is never offered to a model"
		}
		return "the skill is not among those that a model is offered"
	})
}

func agentCatalog(s *layers.Snapshot, view *survey.View, names app.OptionNames) *evals.Catalog {
	known := map[string]*model.Skill{}
	for _, skill := range query.Skills(s) {
		known[paths.Real(skill.Path)] = skill
	}
	var offered []evals.Offered
	for _, entry := range inspect.RankEntriesOfAgent(view) {
		skill := known[paths.Real(entry.Path)]
		if skill == nil {
			if data, err := textfile.Read(entry.Path); err == nil {
				skill = model.Parse(model.Source{Path: entry.Path}, data)
			}
		}
		offered = append(offered, evals.Offered{Entry: entry, Skill: skill})
	}
	// The descriptions of an agent's own skills are not known, so their placeholders are left out.
	isUnknown := func(segment preview.Segment) bool { return segment.Origin == preview.Placeholder }
	text := slices.DeleteFunc(slices.Clone(view.Catalog.Text), isUnknown).String()
	return evals.NewCatalog(text, offered, func(skill *model.Skill) string {
		absence := view.Profile.Name + " does not offer this skill to its model"
		if view.Assumed == "" {
			return absence + " from here; try it as if it were installed, with " + names.Of(app.AsIfInstalled)
		}
		why := []string{"skillbench why", skill.Name, names.Of(app.ChooseAgent), view.Profile.ID, names.Of(app.AsIfInstalled)}
		return absence + "; see " + strings.Join(why, " ")
	})
}
