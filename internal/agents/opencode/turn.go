package opencode

import (
	"path/filepath"
	"slices"

	"skillbench/internal/agents/survey"
)

func turn(v *survey.View, c *survey.Copy, t survey.Turn) survey.Switching {
	var switching survey.Switching
	s := survey.Setting{Syntax: survey.JSONKey, Keys: []string{"permission", skillTool, c.Name}, WordMeansAll: true}
	users, projects := writableSettings(v)
	if t.Insists { // The last rule that matches wins, so the key is taken away and then put at the end.
		switching.Settings = t.Layered(s, t.ScopeFor(c), users, projects)
	}
	if t.To != survey.On {
		s.Value = `"deny"`
	} else if t.Insists {
		s.Value = `"allow"`
	}
	switching.Settings = append(switching.Settings, t.Layered(s, t.ScopeFor(c), users, projects)...)
	if t.To == survey.Off {
		switching.Reaches = survey.ManualOnly
		switching.Note = "OpenCode has no switch that turns a skill off: the model is refused it, but you can type it"
	}
	return switching
}

// writableSettings returns the user's and the project's files of settings. Each list starts with the one to add to.
func writableSettings(v *survey.View) (users, projects []string) {
	existing := func(dirs ...string) (files []string) {
		for _, dir := range dirs {
			files = append(files, filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc"))
		}
		return slices.DeleteFunc(files, func(file string) bool { return !v.Env.Files.Exists(file) })
	}
	config := filepath.Join(v.AgentHome(), "opencode")
	if users = existing(config); len(users) == 0 {
		users = []string{filepath.Join(config, "opencode.json")}
	}
	upward := v.Upward()
	top := v.Env.Dir
	if last := upward[len(upward)-1]; v.Env.Files.Exists(filepath.Join(last, ".git")) {
		top = last
	}
	for _, dir := range slices.Backward(upward[:slices.Index(upward, top)+1]) {
		projects = append(projects, existing(dir, filepath.Join(dir, ".opencode"))...)
	}
	if len(projects) == 0 {
		projects = []string{filepath.Join(top, "opencode.json")}
	}
	return users, projects
}
