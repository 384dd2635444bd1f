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

// Installed returns the copies of the plugins that Claude Code has installed in its folder config, and that are turned
// on in a project, in the order of its settings. Their faults are not the user's to mend, so the set has no problems.
func Installed(view tree.Tree, config, project string) *Set {
	return installs{view: view, config: config, project: project, set: &Set{}}.read()
}

// Loaded is Installed as Claude Code reads it: a plugin whose marketplace is a local folder is read where it lies
// there, and not from the copy that installing made.
func Loaded(view tree.Tree, config, project string) *Set {
	return installs{view: view, config: config, project: project, set: &Set{}, inPlace: true}.read()
}

// installs reads Claude Code's records of the plugins that it has installed.
type installs struct {
	view            tree.Tree
	config, project string
	inPlace         bool
	set             *Set
}

func (in installs) readJSON(path ...string) *model.Value {
	file := filepath.Join(path...)
	in.set.Files = append(in.set.Files, file)
	data, _ := in.view.Read(file) // A file that is missing or broken says nothing.
	text, _ := textfile.Decode(data)
	fields, _ := frontmatter.ParseJSON(text)
	return fields
}

func (in installs) read() *Set {
	records := in.readJSON(in.config, "plugins", "installed_plugins.json").Get("plugins")
	if len(records.Pairs()) == 0 {
		return in.set
	}
	enabled := turnedOn(
		in.readJSON(in.config, "settings.json"),
		in.readJSON(in.project, ".claude", "settings.json"),
		in.readJSON(in.project, ".claude", "settings.local.json"),
	)
	known := in.readJSON(in.config, "plugins", "known_marketplaces.json")
	shops := map[string]*model.Value{}
	for _, id := range enabled {
		dir := in.copyOf(records.Get(id))
		if dir == "" {
			continue
		}
		name, marketplace, _ := strings.Cut(id, "@")
		place := known.Get(marketplace, "installLocation").String()
		if place != "" && shops[marketplace] == nil {
			shops[marketplace] = in.readJSON(place, layouts[0].marketplace)
		}
		listed := entryOf(shops[marketplace], marketplace, name)
		r := newReader(in.view, dir)
		if in.inPlace && known.Get(marketplace, "source", "source").String() == "directory" {
			if source := sourceIn(in.view, place, shops[marketplace], listed); source != "" {
				dir, r = source, newReader(in.view, place)
			}
		}
		p := r.readPlugin(dir, listed)
		p.Installed = true
		in.set.Plugins = append(in.set.Plugins, p)
		if in.inPlace {
			in.set.Files = append(in.set.Files, r.set.Files...)
			in.set.Folders = append(in.set.Folders, r.set.Folders...)
		}
	}
	return in.set
}

// copyOf returns the folder of the first of a plugin's records that counts in the project, or "".
func (in installs) copyOf(records *model.Value) string {
	for _, record := range records.List() {
		only := record.Get("projectPath").String()
		dir := filepath.Clean(record.Get("installPath").String())
		forProject := only == "" || in.view.Real(only) == in.view.Real(in.project)
		if forProject && filepath.IsAbs(dir) && in.view.IsDir(dir) {
			return dir
		}
	}
	return ""
}

// sourceIn returns the folder of an entry in the marketplace at dir, or "" if it has none there.
func sourceIn(view tree.Tree, dir string, shop *model.Value, listed entry) string {
	local, _ := sourceOf(listed.fields.Get("source"))
	if local == "" {
		return ""
	}
	pluginRoot := shop.Get("metadata", "pluginRoot").String()
	folder, _ := newReader(view, dir).findSource(dir, pluginRoot, local, listed)
	return folder
}

// turnedOn merges the key enabledPlugins of Claude Code's settings, the weakest first. A plugin keeps the place
// at which it is first named.
func turnedOn(settings ...*model.Value) []string {
	var ids []string
	isOn := map[string]bool{}
	for _, file := range settings {
		for _, field := range file.Get("enabledPlugins").Pairs() {
			if _, seen := isOn[field.Key]; !seen {
				ids = append(ids, field.Key)
			}
			isOn[field.Key], _ = field.Value.Bool()
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return !isOn[id] })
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
