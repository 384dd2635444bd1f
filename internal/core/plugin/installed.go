package plugin

import (
	"path/filepath"
	"strings"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/tree"
	"skillbench/model"
)

// Installed returns the copies of the plugins that Claude Code has installed in its folder config, and that are turned
// on in a project, in the order of its settings. Their faults are not the user's to mend, so the set has no problems.
func Installed(view tree.Tree, config, project string) *Set {
	return installs{view: view, config: config, project: project, set: &Set{}}.read(ProjectSettings(project))
}

// Loaded is Installed as Claude Code reads it. It takes all the files of settings that beat the user's own. A plugin
// whose marketplace is a local folder is read where it lies there, and not from the copy that installing made.
func Loaded(view tree.Tree, config, project string, stronger []string) *Set {
	return installs{view: view, config: config, project: project, set: &Set{}, inPlace: true}.read(stronger)
}

// Named is Installed for the plugins of one name, whether they are turned on or off.
func Named(view tree.Tree, config, project, name string) *Set {
	in := installs{view: view, config: config, project: project, set: &Set{}}
	records := in.readJSON(RecordsFile(config)).Get("plugins")
	var ids []string
	for _, record := range records.Pairs() {
		if strings.HasPrefix(record.Key, name+"@") {
			ids = append(ids, record.Key)
		}
	}
	return in.readCopies(records, ids)
}

// ProjectSettings returns the project's files of settings for a Claude Code that starts in a folder, the weakest first.
func ProjectSettings(dir string) []string {
	const shared, local = ".claude/settings.json", ".claude/settings.local.json"
	files := []string{filepath.Join(dir, shared), filepath.Join(dir, local)}
	if root, inRepository := paths.GitRoot(dir); inRepository && root != dir {
		files = append(files, filepath.Join(root, local))
	}
	return files
}

// Switch is what the key enabledPlugins says of one plugin.
type Switch struct {
	ID   string
	IsOn bool
	// File is the strongest file of settings that names the plugin.
	File string
}

// Switches merges the key enabledPlugins of Claude Code's files of settings, the weakest first. A plugin keeps the
// place at which it is first named.
func Switches(view tree.Tree, files ...string) (switches []Switch) {
	places := map[string]int{}
	for _, file := range files {
		for _, field := range readJSON(view, file).Get("enabledPlugins").Pairs() {
			isOn, _ := field.Value.Bool()
			said := Switch{ID: field.Key, IsOn: isOn, File: file}
			if at, isKnown := places[said.ID]; isKnown {
				switches[at] = said
			} else {
				places[said.ID] = len(switches)
				switches = append(switches, said)
			}
		}
	}
	return switches
}

// RecordsFile returns the file in which Claude Code, whose own folder is config, lists what it has installed.
func RecordsFile(config string) string {
	return filepath.Join(config, "plugins", "installed_plugins.json")
}

// readJSON returns nil for a file that is missing or broken. For Claude Code, even a comment breaks it.
func readJSON(view tree.Tree, file string) *model.Value {
	data, _ := view.Read(file)
	text, _ := textfile.Decode(data)
	fields, _ := frontmatter.ParseJSON(text)
	return fields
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
	return readJSON(in.view, file)
}

// read adds the plugins that the settings turn on.
func (in installs) read(stronger []string) *Set {
	records := in.readJSON(RecordsFile(in.config)).Get("plugins")
	if len(records.Pairs()) == 0 {
		return in.set
	}
	settings := append([]string{filepath.Join(in.config, "settings.json")}, stronger...)
	in.set.Files = append(in.set.Files, settings...)
	var ids []string
	for _, said := range Switches(in.view, settings...) {
		if said.IsOn {
			ids = append(ids, said.ID)
		}
	}
	return in.readCopies(records, ids)
}

func (in installs) readCopies(records *model.Value, ids []string) *Set {
	known := in.readJSON(in.config, "plugins", "known_marketplaces.json")
	shops := map[string]*model.Value{}
	for _, id := range ids {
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
