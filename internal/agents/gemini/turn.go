package gemini

import (
	"path/filepath"

	"skillbench/internal/agents/survey"
)

func turn(v *survey.View, c *survey.Copy, t survey.Turn) survey.Switching {
	if t.To == survey.ManualOnly {
		return survey.NoManualSwitch(v, t)
	}
	users := []string{filepath.Join(v.AgentHome(), ".gemini/settings.json")}
	projects := []string{filepath.Join(v.Env.Dir, ".gemini/settings.json")}
	s := survey.Setting{Keys: []string{"skills", "disabled", c.Name}, FoldsCase: true}
	return survey.Switching{Settings: t.InDenyList(s, t.ScopeFor(c), users, projects)}
}
