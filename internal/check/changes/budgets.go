package changes

import (
	"cmp"
	"fmt"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/words"
	"skillbench/layers"
)

// Budget is what a change does to the catalog of an agent that has too little room for it, now or before.
type Budget struct {
	Agent     string `json:"agent"`
	AgentName string `json:"-"`
	// CostBefore, Cost and Budget are in Unit.
	CostBefore int    `json:"cost_before"`
	Cost       int    `json:"cost"`
	Budget     int    `json:"budget"`
	Unit       string `json:"unit"`
	// PushedOut are the skills whose descriptions the catalog cuts or loses and did not before.
	// Restored are those of which the reverse is true.
	PushedOut []string `json:"pushed_out"`
	Restored  []string `json:"restored"`
}

// mostNamed bounds the names that one sentence lists.
const mostNamed = 4

func (b Budget) String() string {
	text := fmt.Sprintf("With these skills installed, the uncut catalog of %s goes from %s to %s %s, of a budget of %s.",
		b.AgentName, words.Number(b.CostBefore), words.Number(b.Cost), b.Unit, words.Number(b.Budget))
	if len(b.PushedOut) > 0 {
		text += " Descriptions that no longer fit: " + words.Some(b.PushedOut, mostNamed, "other") + "."
	}
	if len(b.Restored) > 0 {
		text += " Descriptions that fit again: " + words.Some(b.Restored, mostNamed, "other") + "."
	}
	return text
}

// Budgets compares each agent's catalog as if the skills were installed, or only the given plugins.
// Changed is what has happened to the skills.
func (s *Set) Budgets(changed []Skill, env survey.Env, of []*survey.Profile, plugins ...string) ([]Budget, error) {
	installation, err := survey.NewInstallation(plugins, s.Now)
	if err != nil {
		return nil, err
	}
	present, past := env, env
	present.Installation = installation
	past.Installation, _ = survey.NewInstallation(plugins, s.Then) // A plugin that is new was not installed.
	if s.Revision.Head != nil {
		present.Files = s.head()
	}
	past.Files = s.Revision.View()
	presentNames := map[string]string{}
	for _, skill := range changed {
		if skill.then.skill != nil {
			presentNames[skill.then.skill.Name] = skill.Name
		}
	}
	var budgets []Budget
	for _, profile := range of {
		now := profile.Load(present)
		if now.Catalog.Budget == 0 {
			continue
		}
		then := profile.Load(past)
		before, after := cutIn(then, s.Then, presentNames), cutIn(now, s.Now, nil)
		isGone := func(name string) bool { return s.Now.Entry(name) == nil }
		budget := Budget{
			Agent:      profile.ID,
			AgentName:  profile.Name,
			CostBefore: then.Catalog.Needed(),
			Cost:       now.Catalog.Needed(),
			Budget:     now.Catalog.Budget,
			Unit:       now.Catalog.Unit,
			PushedOut:  missingFrom(before, after),
			Restored:   slices.DeleteFunc(missingFrom(after, before), isGone),
		}
		if len(budget.PushedOut)+len(budget.Restored) > 0 {
			budgets = append(budgets, budget)
		}
	}
	return budgets, nil
}

// cutIn returns the skills of a snapshot whose descriptions a view's catalog cuts, by their present names.
func cutIn(view *survey.View, s *layers.Snapshot, presentNames map[string]string) []string {
	isCut := map[string]bool{}
	for _, c := range view.Skills {
		if slices.ContainsFunc(c.Notes, func(note survey.Note) bool { return note.InCatalog }) {
			isCut[c.Path], isCut[c.Real] = true, true
		}
	}
	var names []string
	for _, entry := range s.Entries() {
		skill := entry.Skill
		if isCut[skill.Path] || len(isCut) > 0 && isCut[view.Env.Files.Real(skill.Path)] {
			names = append(names, cmp.Or(presentNames[skill.Name], skill.Name))
		}
	}
	return names
}
