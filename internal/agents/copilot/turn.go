package copilot

import (
	"cmp"
	"path/filepath"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
)

// turn prefers the user's settings, which alone count in every run.
func turn(v *survey.View, c *survey.Copy, t survey.Turn) survey.Switching {
	if t.To == survey.ManualOnly {
		return survey.NoManualSwitch(v, t)
	}
	users := []string{filepath.Join(v.AgentHome(), "settings.json")}
	s := survey.Setting{Keys: []string{"disabledSkills", c.Name}}
	switching := survey.Switching{Settings: t.InDenyList(s, cmp.Or(t.Scope, survey.Home), users, projectSettings(v))}
	if t.Scope == survey.Project {
		switching.Note = "Copilot CLI reads a project's settings only in an interactive run in a trusted folder"
	}
	return switching
}

// projectSettings returns the project's files of settings.
func projectSettings(v *survey.View) []string {
	top := v.Env.Dir
	if root, inRepository := paths.GitRoot(top); inRepository {
		top = root
	}
	dir := filepath.Join(top, ".github/copilot")
	return []string{filepath.Join(dir, "settings.json"), filepath.Join(dir, "settings.local.json")}
}
