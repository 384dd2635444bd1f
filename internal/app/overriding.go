package app

import (
	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/format/override"
	"skillbench/model"
)

// SilencedBy returns the agents in which a skill's name loads a copy today, and would load none if the skill were
// copied to a file. It writes nothing.
func SilencedBy(copyFile string, skill *model.Skill, env survey.Env) (silenced []*survey.Profile, err error) {
	data, err := override.AsCopy(skill, skill.OwnName())
	if err != nil {
		return nil, err
	}
	answers := func(view *survey.View) bool {
		c := view.Called(skill.OwnName())
		return c != nil && !c.IsUncallable
	}
	today := survey.Take(env, nil, agents.Profiles()...)
	copyFile = paths.Real(copyFile)
	env.Files = tree.WithTexts(copyFile, map[string][]byte{copyFile: data})
	for i, view := range survey.Take(env, nil, agents.Profiles()...).Views {
		if answers(today.Views[i]) && !answers(view) {
			silenced = append(silenced, view.Profile)
		}
	}
	return silenced, nil
}
