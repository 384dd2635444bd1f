package plugin

import (
	"cmp"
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
	switch c.plugin.Host {
	case Gemini:
		c.readExtension()
		return
	case Codex:
		c.readCodexSkills(own)
	case Copilot:
		c.readCopilotSkills(own, listed)
	default:
		c.readSkills(own, listed)
	}
	if !own.isPortable() {
		c.readCommands(own, listed)
	}
	if c.plugin.Host == Claude {
		c.checkComponents(own)
		c.checkComponents(listed.manifest)
		c.plugin.Hooks = c.components("hooks", "hooks/hooks.json", own, listed.manifest)
		c.plugin.Servers = c.components("mcpServers", ".mcp.json", own, listed.manifest)
	}
}

// readSkills follows Claude Code, for which the listed folders add to the usual one.
func (c contents) readSkills(own manifest, listed entry) {
	dir := c.plugin.Dir
	usual := filepath.Join(dir, "skills")
	ownSkills, entrySkills := c.skillFolders(own), c.skillFolders(listed.manifest)
	folders := slices.Concat([]string{usual}, ownSkills, entrySkills)
	// Entries that share the marketplace's own folder each get only the skills that they list.
	if listed.atTop && len(entrySkills) > 0 {
		folders = entrySkills
	}
	for _, folder := range folders {
		if !c.addSkill(folder, Item{}) {
			c.addSkillsIn(folder)
		}
	}
	namesSkills := !own.fields.Get("skills").IsNull() || !listed.fields.Get("skills").IsNull()
	isOneSkill := !namesSkills && !c.view.Exists(usual)
	if c.plugin.Host != Claude {
		isOneSkill = len(c.plugin.Skills) == 0
	}
	if isOneSkill {
		c.addSkill(dir, Item{})
	}
}

func (c contents) readCommands(own manifest, listed entry) {
	dir := c.plugin.Dir
	if own.fields.Get("commands").IsNull() {
		c.addCommandsIn(filepath.Join(dir, "commands"))
	}
	c.addNamedCommands(own)
	for _, named := range slices.Concat(c.paths(own, "commands"), c.paths(listed.manifest, "commands")) {
		if named.isDir {
			c.addCommandsIn(named.path)
		} else {
			name := strings.TrimSuffix(filepath.Base(named.path), ".md")
			c.add(&c.plugin.Commands, Item{Path: named.path, Real: c.view.Real(named.path), Name: name})
		}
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

// checkComponents looks at the paths of what Claude Code loads besides skills and commands.
func (c contents) checkComponents(m manifest) {
	for _, key := range []string{"hooks", "mcpServers", "lspServers", "outputStyles"} {
		for _, written := range m.fields.Get(key).List() {
			text, named := written.String(), listedPath{written: written, manifest: m.path}
			isBundleAddress := key == "mcpServers" && strings.Contains(text, "://")
			switch {
			case !written.IsString() || isBundleAddress: // The settings may also stand in the manifest itself.
			case !strings.HasPrefix(text, "./"):
				c.refuse(named, key, "does not start with ./", fmt.Sprintf("write %q", "./"+text))
			case key == "hooks" && !strings.HasSuffix(text, ".json"):
				c.refuse(named, key, "does not end in .json", "give the path of the file of hooks")
			}
		}
	}
	for _, written := range m.fields.Get("agents").List() {
		if written.IsScalar() && !strings.HasSuffix(written.String(), ".md") {
			named := listedPath{written: written, manifest: m.path}
			c.refuse(named, "agents", "does not end in .md", "give the path of each agent's .md file")
		} else if named, isUsable := c.path(m, "agents", written); isUsable {
			c.plugin.Subagents = append(c.plugin.Subagents, named.path)
		}
	}
}

// components returns the usual file of a kind, and what the manifests add to it under a key.
func (c contents) components(key, usual string, manifests ...manifest) []Component {
	found := []Component{{Path: filepath.Join(c.plugin.Dir, usual)}}
	for _, m := range manifests {
		for _, written := range m.fields.Get(key).List() {
			named := Component{Path: filepath.Join(c.plugin.Dir, written.String())}
			if written.IsMap() {
				found = append(found, Component{Path: cmp.Or(m.path, c.plugin.Dir), Inline: written})
			} else if written.IsString() && filepath.IsLocal(written.String()) && !slices.Contains(found, named) {
				found = append(found, named)
			}
		}
	}
	return found
}

// paths returns the usable paths under a key, and reports the others.
func (c contents) paths(m manifest, key string) []listedPath {
	var usable []listedPath
	for _, written := range m.fields.Get(key).List() {
		if named, isUsable := c.path(m, key, written); isUsable {
			usable = append(usable, named)
		}
	}
	return usable
}

// path reads one path that stands under a key, and reports it if it is not usable.
func (c contents) path(m manifest, key string, written *model.Value) (named listedPath, usable bool) {
	if !written.IsScalar() {
		return listedPath{}, false // Commands may also be given as an object.
	}
	text := written.String()
	named = listedPath{path: filepath.Join(c.plugin.Dir, text), written: written, manifest: m.path}
	_, inside := paths.Within(c.plugin.Dir, named.path)
	leaves := !inside || paths.IsRooted(text) || !c.inBounds(named.path)
	if c.plugin.Host == Codex && (leaves || !codexFollows(text)) {
		message := fmt.Sprintf("Codex ignores the %s path %q", key, text)
		c.report(rule.PluginPath, m.path, written.Line, message, "name a folder inside the plugin, starting with ./")
		return listedPath{}, false
	}
	if leaves {
		c.plugin.Outside = append(c.plugin.Outside, named.path)
		c.refuse(named, key, "leads out of the plugin", "move the files into the plugin's folder")
		return listedPath{}, false
	}
	if c.plugin.Host == Claude && text != "." && !strings.HasPrefix(text, "./") {
		c.refuse(named, key, "does not start with ./", fmt.Sprintf("write %q", "./"+text))
	}
	c.set.Files = append(c.set.Files, named.path)
	info, err := c.view.Stat(named.path)
	if err != nil && c.plugin.Host != Claude && named.path == filepath.Join(c.plugin.Dir, key) {
		return listedPath{}, false // Generated manifests name the usual folder whether or not a plugin has one.
	}
	if err != nil {
		message := fmt.Sprintf("the %s path %q does not exist", key, text)
		c.report(rule.PluginPath, m.path, written.Line, message, "correct the path, or remove it")
		return listedPath{}, false
	}
	named.isDir = info.IsDir()
	return named, true
}

// refuse reports a path for which the host refuses the whole plugin.
func (c contents) refuse(named listedPath, key, cause, remedy string) {
	c.plugin.Fails = true
	cause = fmt.Sprintf("the %s path %q %s", key, named.written.String(), cause)
	c.reportRefusal(rule.PluginPath, named.manifest, named.written.Line, cause, remedy)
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
		item := Item{Name: entry.Name(), From: dir}
		switch {
		case entry.Type().IsRegular():
			c.addSkill(c.followPointer(folder), item)
		case entry.IsDir() && c.isRegular(filepath.Join(folder, skillFile)):
			// No link is on the way, which spares a look at every folder of the path.
			item.Path = filepath.Join(folder, skillFile)
			item.Real = filepath.Join(realDir, entry.Name(), skillFile)
			c.add(&c.plugin.Skills, item)
		default:
			c.addSkill(folder, item)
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
func (c contents) addSkill(dir string, item Item) bool {
	file := filepath.Join(dir, skillFile)
	if !c.view.Exists(file) || !c.inBounds(file) {
		return false
	}
	item.Path, item.Real = file, c.view.Real(file)
	c.add(&c.plugin.Skills, item)
	return true
}
