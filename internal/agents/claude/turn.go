package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/core/plugin"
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
		stronger := files[slices.Index(files, settings[len(settings)-1].File)+1:]
		for _, said := range plugin.Switches(v.Env.Files, stronger...) {
			if said.ID == id && said.IsOn != (t.To == survey.On) {
				switching.OverruledBy = said.File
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
func (l place) installedAs(name string) (ids []string) {
	for _, record := range l.view.Blank().SettingsIn(plugin.RecordsFile(l.config)).Get("plugins").Pairs() {
		if record.Key == name || strings.HasPrefix(record.Key, name+"@") {
			ids = append(ids, record.Key)
		}
	}
	slices.Sort(ids)
	return ids
}
