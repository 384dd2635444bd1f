package claude

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
)

func turn(v *survey.View, c *survey.Copy, t survey.Turn) survey.Switching {
	if c.Plugin != nil {
		lack := &survey.Lack{Reason: "Claude Code has no switch for one skill of a plugin"}
		if t.To != survey.On && len(placeOf(v).installedAs(c.Plugin.Name)) > 0 {
			lack.Plugin, lack.Nearest = c.Plugin.Name, survey.Turn{To: survey.Off, Scope: t.Scope}
		}
		return survey.Switching{Lack: lack}
	}
	s := survey.Setting{Syntax: survey.JSONKey, Keys: []string{"skillOverrides", c.Name}}
	switch {
	case t.To == survey.Off:
		s.Value = `"off"`
	case t.To == survey.ManualOnly:
		s.Value = `"user-invocable-only"`
	case t.Insists:
		s.Value = `"on"`
	}
	users, projects := placeOf(v).writableSettings()
	return survey.Switching{Settings: t.Layered(s, t.ScopeFor(c), users, projects)}
}

func turnPlugin(v *survey.View, name string, t survey.Turn) survey.Switching {
	l := placeOf(v)
	ids := l.installedAs(name)
	if len(ids) == 0 {
		return survey.Switching{Lack: &survey.Lack{Reason: "Claude Code has installed no plugin of that name"}}
	}
	if t.To == survey.ManualOnly {
		const reason = "Claude Code has no setting that makes a plugin manual-only"
		nearest := survey.Turn{To: survey.Off, Scope: t.Scope}
		return survey.Switching{Lack: &survey.Lack{Reason: reason, Plugin: name, Nearest: nearest}}
	}
	users, projects := l.writableSettings()
	value := strconv.FormatBool(t.To == survey.On)
	switching := survey.Switching{Note: "the plugin's commands, subagents, hooks and servers follow it"}
	for _, id := range ids {
		s := survey.Setting{Syntax: survey.JSONKey, Keys: []string{"enabledPlugins", id}, Value: value}
		settings := t.Layered(s, cmp.Or(t.Scope, survey.Home), users, projects)
		switching.Settings = append(switching.Settings, settings...)
		files := l.settingsAboveUser()
		for _, stronger := range files[slices.Index(files, settings[len(settings)-1].File)+1:] {
			var file struct{ EnabledPlugins map[string]json.RawMessage }
			survey.ReadSettings(v.Quiet(), &file, survey.FromJSON, stronger)
			if said, isSet := file.EnabledPlugins[id]; isSet && string(said) != value {
				switching.OverruledBy = stronger
			} else if isSet {
				switching.OverruledBy = ""
			}
		}
	}
	return switching
}

// writableSettings returns the user's and the project's files of settings, the weakest first.
func (l place) writableSettings() (users, projects []string) {
	isManaged := func(file string) bool {
		_, inside := paths.Within(l.managed, file)
		return inside
	}
	return []string{filepath.Join(l.config, "settings.json")}, slices.DeleteFunc(l.settingsAboveUser(), isManaged)
}

// installedAs returns the IDs of the installed plugins that have a name or an ID, whether they are on or off.
func (l place) installedAs(name string) []string {
	var records struct{ Plugins map[string]json.RawMessage }
	file := filepath.Join(l.config, "plugins", "installed_plugins.json")
	survey.ReadSettings(l.view.Quiet(), &records, survey.FromJSON, file)
	isOther := func(id string) bool { return id != name && !strings.HasPrefix(id, name+"@") }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(records.Plugins)), isOther)
}
