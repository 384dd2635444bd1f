package survey

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/base/words"
	"skillbench/internal/core/plugin"
)

// SearchHome is Search for the folder into which an agent's users put skills. If the view is of an installation, its
// skills are found there too, each in a folder of its own name, where it replaces what the user has.
func (v *View) SearchHome(scope Scope, root string, reach Reach) []*Copy {
	copies := v.Search(scope, root, reach)
	if v.Env.Installation == nil {
		return copies
	}
	var added []*Copy
	holders := map[string]*Copy{}
	for _, skill := range v.skillsForHome(root) {
		c := NewCopy(Origin{Scope: scope}, root, skill.path, skill.real)
		c.InstalledAt = filepath.Join(root, filepath.Base(filepath.Dir(skill.path)), SkillFile)
		switch holder := holders[c.InstalledAt]; {
		case filepath.Base(skill.path) != SkillFile:
			c.Drop(0, "its file is not named SKILL.md")
		case holder != nil:
			const format = "%s can hold only one folder of its name, and %s comes first"
			c.Drop(0, fmt.Sprintf(format, v.Env.Short(root), v.Env.Short(holder.Path)))
		default:
			holders[c.InstalledAt] = c
		}
		added = append(added, c)
	}
	isReplaced := func(c *Copy) bool { return holders[c.Path] != nil }
	v.Files = slices.DeleteFunc(v.Files, isReplaced)
	copies = append(slices.DeleteFunc(copies, isReplaced), v.Read(added)...)
	order := reach.Order
	if order == nil {
		order = strings.Compare
	}
	slices.SortStableFunc(copies, func(a, b *Copy) int { return order(topFolder(root, a), topFolder(root, b)) })
	return copies
}

// topFolder returns the name, directly in root, below which a copy lies.
func topFolder(root string, c *Copy) string {
	relative, _ := paths.Within(root, c.Location())
	name, _, _ := strings.Cut(relative, string(filepath.Separator))
	return name
}

// skillsForHome returns the skills of the installation that go into the agent's home folder, and says what is assumed.
func (v *View) skillsForHome(root string) []installable {
	in := v.Env.Installation
	plugins := in.Plugins
	if v.Profile.PluginHost != "" {
		plugins = in.ForHost(v.Profile.PluginHost)
	} else {
		plugins = preferring(v.Profile.host(), plugins)
	}
	shipped, loose, leftOut := in.sortOut(plugins, v.Profile.host())
	for _, command := range in.commands {
		leftOut[command.real] = "it is a slash command that no plugin in the repository ships"
		if v.Profile.PluginHost == "" {
			leftOut[command.real] = "it is a slash command in Claude Code's form"
		}
	}
	v.leftOut = leftOut
	if v.Profile.PluginHost == "" {
		loose = slices.Concat(v.withoutRefused(shipped, plugins), loose)
	} else if len(in.Only) > 0 {
		// A plugin that was asked for may have manifests only for other agents. Its skills are then copied.
		foreign := slices.DeleteFunc(slices.Clone(in.Plugins), func(p *plugin.Plugin) bool {
			return slices.ContainsFunc(plugins, func(own *plugin.Plugin) bool { return own.Name == p.Name })
		})
		loose, _, _ = in.sortOut(foreign, v.Profile.host())
	}
	loose = slices.DeleteFunc(loose, func(skill installable) bool { return v.readInPlace()[skill.real] })
	depth := func(skill installable) int { return strings.Count(skill.path, string(filepath.Separator)) }
	slices.SortStableFunc(loose, func(a, b installable) int { return cmp.Compare(depth(a), depth(b)) })
	v.Assumed = v.assumption(plugins, len(loose), root)
	return loose
}

// preferring leaves out the other hosts' readings of each folder that has a manifest for the given host.
func preferring(host plugin.Host, plugins []*plugin.Plugin) []*plugin.Plugin {
	hasOwn := map[string]bool{}
	for _, p := range plugins {
		hasOwn[p.Dir] = hasOwn[p.Dir] || p.Host == host
	}
	isForOthers := func(p *plugin.Plugin) bool { return hasOwn[p.Dir] && p.Host != host }
	return slices.DeleteFunc(slices.Clone(plugins), isForOthers)
}

// withoutRefused leaves out the skills that only come with plugins that are written for the agent, and that it refuses.
func (v *View) withoutRefused(shipped []installable, plugins []*plugin.Plugin) []installable {
	arrives := map[string]bool{}
	for _, p := range plugins {
		for _, item := range p.Skills {
			if p.Fails && p.Host == v.Profile.host() {
				v.leftOut[item.Real] = "the plugin " + p.Name + " does not install: its manifests have an error"
			} else {
				arrives[item.Real] = true
			}
		}
	}
	return slices.DeleteFunc(shipped, func(skill installable) bool { return !arrives[skill.real] })
}

func (v *View) assumption(plugins []*plugin.Plugin, copied int, root string) string {
	copying := words.Count(copied, "skill") + " copied to " + v.Env.Short(root)
	switch {
	case v.Profile.PluginHost == "" && len(plugins) > 0:
		return copying + ", without plugin names or commands"
	case len(plugins) == 0:
		return copying
	}
	working := slices.DeleteFunc(slices.Clone(plugins), func(p *plugin.Plugin) bool { return p.Fails })
	installing := words.Count(len(working), "plugin") + " installed"
	if refused := len(plugins) - len(working); refused > 0 {
		installing += ", " + words.Number(refused) + " refused"
	}
	if copied == 0 {
		return installing
	}
	return installing + ", and " + copying
}

// PluginManifestDir is the folder, within a plugin, that holds its manifest.
const PluginManifestDir = ".claude-plugin"

// Plugin is a folder of skills that an agent loads under one name.
type Plugin struct {
	Name, Dir string
}

// ReadPlugin returns the plugin in a folder, or nil if no manifest there gives a name.
func ReadPlugin(files tree.Tree, dir string) *Plugin {
	var manifest struct{ Name string }
	data, _ := files.Read(filepath.Join(dir, PluginManifestDir, "plugin.json"))
	_ = json.Unmarshal(data, &manifest) // A missing or invalid manifest leaves the name empty.
	if manifest.Name == "" {
		return nil
	}
	return &Plugin{Name: manifest.Name, Dir: dir}
}

// Adopt makes a copy the plugin's, which puts the plugin's name before the copy's name.
func (p *Plugin) Adopt(c *Copy) {
	c.Plugin = p
	c.Name = p.Name + ":" + c.Name
}
