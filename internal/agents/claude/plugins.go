package claude

import (
	"path/filepath"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/core/plugin"
)

// candidate is a plugin that Claude Code knows of. Its refusal says why it does not load, if it does not.
type candidate struct {
	*plugin.Plugin
	refusal string
}

// addPlugins adds the commands of every plugin, and then the skills of every plugin.
func (l *loader) addPlugins() {
	candidates := slices.Concat(l.givenPlugins(), l.installedPlugins(), l.pluginsAmongSkills())
	var commands, skills []*survey.Copy
	for _, p := range candidates {
		if p.refusal == "" {
			l.view.Plugins = append(l.view.Plugins, p.Plugin)
		}
		commands = append(commands, l.readCommands(p)...)
		skills = append(skills, l.readSkills(p)...)
	}
	// A skill's file that several plugins ship loads once. A command loads for each of them.
	l.copies = slices.Concat(l.copies, commands, l.view.Distinct(skills))
}

// givenPlugins returns the plugins that are given with --plugin-dir.
func (l *loader) givenPlugins() []candidate {
	var candidates []candidate
	for _, dir := range l.view.Options("plugin-dir") {
		candidates = append(candidates, l.follow(plugin.InFolder(l.view.Env.Files, l.view.Env.Abs(dir)))...)
	}
	return candidates
}

// pluginsAmongSkills returns the folders in the user's skills folder that have a plugin's manifest.
func (l *loader) pluginsAmongSkills() []candidate {
	root := filepath.Join(l.config, "skills")
	entries, _ := l.view.Env.Files.ReadDir(root) // A folder that cannot be read has no plugins.
	var candidates []candidate
	for _, entry := range entries {
		dir := filepath.Join(root, entry.Name())
		if l.view.Env.Files.Exists(filepath.Join(dir, survey.PluginManifestDir)) {
			// The search of the home folder has dropped these files as too deep.
			l.view.Forget(filepath.Join(dir, "skills"))
			found := l.follow(plugin.InFolder(l.view.Env.Files, dir))
			// A SKILL.md at the plugin's root has loaded as a plain skill.
			isAtRoot := func(item plugin.Item) bool { return filepath.Dir(item.Path) == dir }
			found[0].Skills = slices.DeleteFunc(found[0].Skills, isAtRoot)
			candidates = append(candidates, found...)
		}
	}
	return candidates
}

// installedPlugins returns the user's plugins, and then those of the installation, which replace their namesakes.
func (l *loader) installedPlugins() []candidate {
	stronger := l.settingsAboveUser()
	candidates := l.follow(plugin.Loaded(l.view.Env.Files, l.config, l.view.Env.Dir, stronger))
	in := l.view.Env.Installation
	if in == nil {
		return candidates
	}
	plugins := in.ForHost(plugin.Claude)
	candidates = slices.DeleteFunc(candidates, func(had candidate) bool {
		return slices.ContainsFunc(plugins, func(p *plugin.Plugin) bool { return p.Name == had.Name })
	})
	// The user's own settings do not count, since installing a plugin rewrites them.
	switches := map[string]bool{}
	for _, said := range plugin.Switches(l.view.Env.Files, stronger...) {
		switches[said.ID] = said.IsOn
	}
	for _, p := range plugins {
		next := candidateOf(p)
		isOn, isSet := switches[p.ID()]
		switch {
		case next.refusal != "":
		case in.Lacks(p) != "":
			next.refusal = "the plugin " + p.Name + " depends on " + in.Lacks(p) + ", which its marketplace lacks"
		case isSet && !isOn:
			next.refusal = "the setting enabledPlugins switches the plugin " + p.ID() + " off here"
		case p.OffByDefault && !isOn && !in.Names(p):
			next.refusal = "the plugin " + p.Name + ` has "defaultEnabled": false, so it is off once it is installed`
		}
		candidates = append(candidates, next)
	}
	return candidates
}

// follow returns the plugins of a set, and records the files and folders that they depend on.
func (l *loader) follow(set *plugin.Set) []candidate {
	l.view.SettingsFiles = append(l.view.SettingsFiles, slices.Concat(set.Files, set.Folders)...)
	var candidates []candidate
	for _, p := range set.Plugins {
		for _, item := range slices.Concat(p.Commands, p.Skills) {
			l.view.SettingsFiles = append(l.view.SettingsFiles, item.Path)
		}
		candidates = append(candidates, candidateOf(p))
	}
	return candidates
}

func candidateOf(p *plugin.Plugin) candidate {
	if p.Fails {
		return candidate{Plugin: p, refusal: "the plugin " + p.Name +
			" does not install, because of an error in its manifests"}
	}
	return candidate{Plugin: p}
}
