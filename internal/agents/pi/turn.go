package pi

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
)

func turn(v *survey.View, c *survey.Copy, t survey.Turn) survey.Switching {
	if t.To == survey.ManualOnly {
		return survey.NoManualSwitch(v, t)
	}
	if c.Origin.Scope == survey.Added {
		return survey.Switching{Lack: &survey.Lack{Reason: "pi has no switch for a skill that its command line adds"}}
	}
	if t.ScopeFor(c) != c.Origin.Scope {
		const reason = "in pi, the project's settings reach only its skills, and the user's settings only the user's"
		return survey.Switching{Lack: &survey.Lack{Reason: reason, Nearest: survey.Turn{To: t.To}}}
	}
	dir := v.AgentHome()
	if c.Origin.Scope == survey.Project {
		dir = filepath.Join(v.Env.Dir, ".pi")
	}
	// An entry's path starts at the folder that holds the folder of skills, so a project's settings can be shared.
	base := dir
	if parent := filepath.Dir(c.Root); filepath.Base(parent) == ".agents" {
		base = parent
	}
	own := c.Location()
	if relative, inside := paths.Within(base, own); inside {
		own = relative
	}
	own = filepath.ToSlash(own)

	var switching survey.Switching
	file := filepath.Join(dir, "settings.json")
	set := func(entry, value string) {
		s := survey.Setting{File: file, Syntax: survey.JSONItem, Keys: []string{"skills", entry}, Value: value}
		switching.Settings = append(switching.Settings, s)
	}
	if t.To == survey.Off {
		set("-"+own, survey.Listed)
		return switching
	}
	var written struct{ Skills []string }
	survey.ReadSettings(v.Blank(), &written, survey.FromJSON, file)
	places, _ := spellings(c.Location(), base)
	for _, entry := range written.Skills {
		isByPath := strings.HasPrefix(entry, "-") && slices.Contains(places, pathOf(v, entry))
		if isByPath || entry == "!"+c.Folder() {
			set(entry, "")
		}
	}
	if t.Insists {
		set("+"+own, survey.Listed)
	}
	return switching
}
