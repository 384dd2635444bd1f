package plugin

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/tree"
	"skillbench/model"
)

const skillFile = "SKILL.md"

// contents finds what one plugin ships.
type contents struct {
	*reader
	plugin *Plugin
	// added holds the paths of the plugin's items.
	added map[string]bool
}

// listedPath is a path that a manifest names, and that exists inside the plugin.
type listedPath struct {
	path  string
	isDir bool
	// written is the path as it stands in the manifest.
	written  *model.Value
	manifest string
}

func (c contents) read(own manifest, listed entry) {
	dir := c.plugin.Dir
	ownSkills, entrySkills := c.skillFolders(own), c.skillFolders(listed.manifest)
	// Entries that share the marketplace's own folder each get only the skills that they list.
	if !listed.atTop || len(entrySkills) == 0 {
		c.addSkillsIn(filepath.Join(dir, "skills"))
	}
	for _, folder := range slices.Concat(ownSkills, entrySkills) {
		if !c.addSkill(folder, "") {
			c.addSkillsIn(folder)
		}
	}
	if len(c.plugin.Skills) == 0 {
		c.addSkill(dir, "")
	}

	if own.fields.Get("commands").IsNull() {
		c.addCommandsIn(filepath.Join(dir, "commands"))
	}
	for _, named := range slices.Concat(c.paths(own, "commands"), c.paths(listed.manifest, "commands")) {
		if named.isDir {
			c.addCommandsIn(named.path)
		} else {
			name := strings.TrimSuffix(filepath.Base(named.path), ".md")
			c.add(&c.plugin.Commands, Item{Path: named.path, Real: c.view.Real(named.path), Name: name})
		}
	}
	if c.plugin.Host == Claude {
		c.checkAgents(own)
		c.checkAgents(listed.manifest)
	}
}

func (c contents) skillFolders(m manifest) []string {
	var folders []string
	for _, named := range c.paths(m, "skills") {
		if named.isDir {
			folders = append(folders, named.path)
			continue
		}
		written := named.written.String()
		const format = "the skills path %q names a file, but it must name a folder, so it loads nothing"
		message := fmt.Sprintf(format, written)
		remedy := fmt.Sprintf("write %q", strings.TrimSuffix(written, "/"+filepath.Base(named.path)))
		c.report(rule.PluginPath, named.manifest, named.written.Line, message, remedy)
	}
	return folders
}

func (c contents) checkAgents(m manifest) {
	for _, named := range c.paths(m, "agents") {
		if !strings.HasSuffix(named.path, ".md") {
			c.refuse(named, "agents", "does not end in .md", "list each agent's file")
		}
	}
}

// paths returns the usable paths under a key, and reports the others.
func (c contents) paths(m manifest, key string) []listedPath {
	var usable []listedPath
	for _, written := range m.fields.Get(key).List() {
		text := written.String()
		if !written.IsScalar() {
			continue // commands may also be defined in the manifest itself, where they have no file
		}
		named := listedPath{path: filepath.Join(c.plugin.Dir, text), written: written, manifest: m.path}
		_, inside := paths.Within(c.plugin.Dir, named.path)
		if !inside || filepath.IsAbs(text) || !c.inBounds(named.path) {
			c.refuse(named, key, "leads out of the plugin", "move the files into the plugin's folder")
			continue
		}
		if c.plugin.Host == Claude && text != "." && !strings.HasPrefix(text, "./") {
			c.refuse(named, key, "does not start with ./", fmt.Sprintf("write %q", "./"+text))
		}
		c.set.Files = append(c.set.Files, named.path)
		info, err := c.view.Stat(named.path)
		if err != nil && c.plugin.Host != Claude && named.path == filepath.Join(c.plugin.Dir, key) {
			continue // generated manifests name the usual folder whether or not a plugin has one
		}
		if err != nil {
			message := fmt.Sprintf("the %s path %q does not exist", key, text)
			c.report(rule.PluginPath, m.path, written.Line, message, "correct the path, or remove it")
			continue
		}
		named.isDir = info.IsDir()
		usable = append(usable, named)
	}
	return usable
}

// refuse reports a path for which the host refuses the whole plugin.
func (c contents) refuse(named listedPath, key, cause, remedy string) {
	c.plugin.Fails = true
	message := fmt.Sprintf("the %s path %q %s, so the plugin does not install", key, named.written.String(), cause)
	c.report(rule.PluginPath, named.manifest, named.written.Line, message, remedy)
}

// addSkillsIn adds the skills that lie directly in a folder.
func (c contents) addSkillsIn(dir string) {
	c.set.Files = append(c.set.Files, dir)
	if !c.inBounds(dir) {
		return
	}
	realDir := c.view.Real(dir)
	entries, _ := c.view.ReadDir(dir) // most plugins lack one of the usual folders
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		switch {
		case entry.Type().IsRegular():
			c.addSkill(c.followPointer(folder), entry.Name())
		case entry.IsDir() && c.isRegular(filepath.Join(folder, skillFile)):
			// No link is on the way, which spares a look at every folder of the path.
			real := filepath.Join(realDir, entry.Name(), skillFile)
			c.add(&c.plugin.Skills, Item{Path: filepath.Join(folder, skillFile), Real: real, Name: entry.Name()})
		default:
			c.addSkill(folder, entry.Name())
		}
	}
}

func (c contents) isRegular(path string) bool {
	info, err := c.view.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

func (c contents) add(items *[]Item, item Item) {
	if !c.added[item.Path] {
		c.added[item.Path] = true
		*items = append(*items, item)
	}
}

// followPointer returns the target of a link that Git wrote as text, and any other path as it is.
func (c contents) followPointer(path string) string {
	data, _ := c.view.ReadLimit(path, tree.LongestPointer) // a longer file is no link
	if target, isPointer := c.view.Pointer(path, data); isPointer {
		return target
	}
	return path
}

// addSkill adds the skill in a folder, and reports whether the folder is one.
func (c contents) addSkill(dir, name string) bool {
	file := filepath.Join(dir, skillFile)
	if !c.view.Exists(file) || !c.inBounds(file) {
		return false
	}
	c.add(&c.plugin.Skills, Item{Path: file, Real: c.view.Real(file), Name: name})
	return true
}

func (c contents) addCommandsIn(dir string) {
	c.set.Files = append(c.set.Files, dir)
	items, folders := Commands(c.view, dir, c.inBounds)
	c.set.Folders = append(c.set.Folders, folders...)
	for _, item := range items {
		c.add(&c.plugin.Commands, item)
	}
}

// Commands lists the slash commands at and below a folder, where group/name.md is group:name, and the folders that it
// read. It follows a link only to a file, and only if allowed says so of the link's path.
func Commands(view tree.Tree, dir string, allowed func(path string) bool) (items []Item, folders []string) {
	var walk func(dir, prefix string)
	walk = func(dir, prefix string) {
		entries, err := view.ReadDir(dir)
		if err != nil || strings.Count(prefix, ":") > paths.MaxDepth {
			return
		}
		folders = append(folders, view.Real(dir))
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			stem, isMarkdown := strings.CutSuffix(entry.Name(), ".md")
			switch {
			case paths.IsSkipped(entry.Name()):
			case entry.IsDir():
				walk(path, prefix+entry.Name()+":")
			case isMarkdown && (entry.Type().IsRegular() || allowed(path)):
				items = append(items, Item{Path: path, Real: view.Real(path), Name: prefix + stem})
			}
		}
	}
	if allowed(dir) {
		walk(dir, "")
	}
	return items, folders
}
