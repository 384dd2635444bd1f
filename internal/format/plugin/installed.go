package plugin

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/model"
)

// Installed returns the plugins that Claude Code has installed in its folder config, and that are turned on in a
// project. Their faults are not the user's to mend, so the set has no problems.
func Installed(view tree.Tree, config, project string) *Set {
	set := &Set{}
	read := func(path ...string) *model.Value {
		set.Files = append(set.Files, filepath.Join(path...))
		data, _ := view.Read(filepath.Join(path...)) // a file that is missing or broken says nothing
		text, _ := textfile.Decode(data)
		fields, _ := frontmatter.ParseJSON(text)
		return fields
	}
	installs := read(config, "plugins", "installed_plugins.json").Get("plugins")
	if len(installs.Pairs()) == 0 {
		return set
	}
	enabled := Enabled(
		read(config, "settings.json"),
		read(project, ".claude", "settings.json"),
		read(project, ".claude", "settings.local.json"),
	)
	marketplaces := read(config, "plugins", "known_marketplaces.json")
	shops := map[string]*model.Value{}
	for _, field := range installs.Pairs() {
		forProject := func(install *model.Value) bool {
			only := install.Get("projectPath").String()
			return only == "" || view.Real(only) == view.Real(project)
		}
		at := slices.IndexFunc(field.Value.List(), forProject)
		if at < 0 || !enabled[field.Key] {
			continue
		}
		dir := filepath.Clean(field.Value.List()[at].Get("installPath").String())
		if !filepath.IsAbs(dir) || !view.IsDir(dir) {
			continue
		}
		name, marketplace, _ := strings.Cut(field.Key, "@")
		place := marketplaces.Get(marketplace, "installLocation").String()
		if place != "" && shops[marketplace] == nil {
			shops[marketplace] = read(place, layouts[0].marketplace)
		}
		r := newReader(view, dir)
		p := r.readPlugin(layouts[0], dir, entryOf(shops[marketplace], marketplace, name))
		p.Installed = true
		set.Plugins = append(set.Plugins, p)
	}
	return set
}

// Enabled merges the key enabledPlugins of Claude Code's settings, the weakest first.
func Enabled(settings ...*model.Value) map[string]bool {
	enabled := map[string]bool{}
	for _, file := range settings {
		for _, field := range file.Get("enabledPlugins").Pairs() {
			enabled[field.Key], _ = field.Value.Bool()
		}
	}
	return enabled
}

// entryOf finds a plugin in a marketplace, which may be gone.
func entryOf(shop *model.Value, marketplace, name string) entry {
	listed := entry{marketplace: marketplace}
	listed.fields = frontmatter.From(map[string]string{"name": name})
	for _, fields := range shop.Get("plugins").List() {
		if fields.Get("name").String() == name {
			local, _ := sourceOf(fields.Get("source"))
			listed.fields, listed.atTop = fields, local != "" && filepath.Clean(local) == "."
		}
	}
	return listed
}
