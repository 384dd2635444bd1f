package codex

import (
	"path/filepath"

	"skillbench/internal/agents/survey"
)

func turn(v *survey.View, c *survey.Copy, t survey.Turn) survey.Switching {
	if t.Scope == survey.Project && c.Origin.Scope != survey.Project {
		const reason = "Codex ignores the switches in a project's settings"
		return survey.Switching{Lack: &survey.Lack{Reason: reason, Nearest: survey.Turn{To: t.To, Scope: survey.Home}}}
	}
	home := v.AgentHome()
	entry := survey.Setting{File: filepath.Join(home, "config.toml"), Syntax: survey.CodexEntry}
	if t.To == survey.Off {
		entry.Value = "false"
	}
	var switching survey.Switching
	for _, config := range readSettings(v.Blank(), home).Skills.Config {
		if config.fits(v)(c) {
			entry.Keys = []string{"name", config.Name}
			if config.Path != "" {
				entry.Keys = []string{"path", config.Path}
			}
			switching.Settings = append(switching.Settings, entry)
		}
	}
	if t.To == survey.Off && switching.Settings == nil {
		entry.Keys = []string{"name", c.Name}
		if c.Origin.Scope == survey.Project {
			entry.Keys = []string{"path", c.Real} // A name would reach the skills of other projects too.
			switching.Note = "Codex ignores the switches in a project's settings, so yours name the skill by its path"
		}
		switching.Settings = append(switching.Settings, entry)
	}
	if t.To == survey.ManualOnly && !c.Manual || t.To == survey.On && c.Manual {
		switching.Settings = append(switching.Settings, v.Profile.Policy(c.Path, t.To))
	}
	return switching
}
