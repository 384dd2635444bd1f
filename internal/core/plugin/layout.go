package plugin

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/textfile"
)

// These are the manifests of a plugin, from its folder. The one at its root belongs to no single host.
const (
	rootManifest      = "plugin.json"
	claudeManifest    = ".claude-plugin/plugin.json"
	codexManifest     = ".codex-plugin/plugin.json"
	openHandsManifest = ".plugin/plugin.json"
	cursorManifest    = ".cursor-plugin/plugin.json"
	copilotManifest   = ".github/plugin/plugin.json"
)

// layout says where a host keeps its manifests, from the folder of a plugin or a marketplace.
type layout struct {
	host                Host
	plugin, marketplace string
	// tried are the manifests of which the host takes the first, if it takes others than its own.
	tried []string
	// refusal ends a sentence about a fault that stops an install. It is empty for a host that was not measured.
	refusal string
}

// layouts are in the order in which their names count, where one folder has manifests for several hosts.
var layouts = []layout{
	{
		host:        Claude,
		plugin:      claudeManifest,
		marketplace: ".claude-plugin/marketplace.json",
		refusal:     "the plugin does not install",
	},
	{
		host:        Codex,
		plugin:      codexManifest,
		marketplace: ".agents/plugins/marketplace.json",
		tried:       []string{rootManifest, codexManifest, claudeManifest, cursorManifest},
		refusal:     "Codex does not install the plugin",
	},
	{host: OpenHands, plugin: openHandsManifest, marketplace: ".plugin/marketplace.json"},
	{host: Cursor, plugin: cursorManifest, marketplace: ".cursor-plugin/marketplace.json"},
	{
		host:        Copilot,
		plugin:      copilotManifest,
		marketplace: ".github/plugin/marketplace.json",
		tried:       []string{openHandsManifest, rootManifest, copilotManifest, claudeManifest},
		refusal:     "Copilot CLI does not install the plugin",
	},
	{host: Gemini, plugin: "gemini-extension.json"},
}

// manifestPaths are all manifests, with the one whose path ends those of the others last.
var manifestPaths = func() (files []string) {
	for _, l := range layouts {
		files = append(files, l.plugin)
		if l.marketplace != "" {
			files = append(files, l.marketplace)
		}
	}
	return append(files, rootManifest)
}()

var markers = func() (names []string) {
	for _, file := range manifestPaths {
		if first, _, _ := strings.Cut(file, "/"); !slices.Contains(names, first) {
			names = append(names, first)
		}
	}
	return names
}()

// IsMarker reports whether a folder that holds this name may be a plugin or a marketplace.
func IsMarker(name string) bool { return slices.Contains(markers, name) }

// IsManifestName reports whether a file of this name may be a manifest.
func IsManifestName(name string) bool {
	return slices.ContainsFunc(manifestPaths, func(file string) bool { return name == path.Base(file) })
}

// IsManifestPath reports whether a path with forward slashes is that of any host's plugin or marketplace manifest.
// A plugin.json in no host's folder may be another program's, and does not count.
func IsManifestPath(file string) bool {
	endsIn := func(tail string) bool { return tail != rootManifest && strings.HasSuffix("/"+file, "/"+tail) }
	return slices.ContainsFunc(manifestPaths, endsIn)
}

// FolderOf returns the folder of the plugin or marketplace that a manifest describes, or "" for another file.
func FolderOf(file string) string {
	for _, tail := range manifestPaths {
		if strings.HasSuffix(filepath.ToSlash(file), "/"+tail) {
			return filepath.Clean(file[:len(file)-len(tail)])
		}
	}
	return ""
}

// specification is part of the address of the schema that a manifest of the Agent Plugins specification names.
const specification = "agent-plugins.org/schemas/"

// isPortable reports whether the manifest follows the Agent Plugins specification, which fixes where skills lie.
func (m manifest) isPortable() bool {
	isAtRoot := FolderOf(m.path) == filepath.Dir(m.path)
	return isAtRoot && strings.Contains(m.fields.Get("$schema").String(), specification)
}

// isPlugin reports whether a folder that no marketplace lists is a plugin for the host.
func (r *reader) isPlugin(dir string) bool {
	if r.view.Exists(filepath.Join(dir, r.layout.plugin)) {
		return true
	}
	file := filepath.Join(dir, rootManifest)
	// A folder such as .claude-plugin holds the manifest of the folder above it.
	if r.layout.tried == nil || strings.HasPrefix(filepath.Base(dir), ".") || FolderOf(file) != dir {
		return false
	}
	// Many other programs have a file of this name, so it needs a sign that it is meant for agents.
	hasSkills := r.rootManifestHas(dir, `"skills"`) || r.view.Exists(file) && r.view.IsDir(filepath.Join(dir, "skills"))
	return r.rootManifestHas(dir, specification) || r.layout.host == Copilot && hasSkills
}

// rootManifestHas looks at the text, since a manifest that is not valid JSON must be recognised too.
func (r *reader) rootManifestHas(dir, text string) bool {
	file := filepath.Join(dir, rootManifest)
	if !r.view.Exists(file) || !r.inBounds(file) {
		return false
	}
	data, _ := r.view.Read(file) // A file that cannot be read has no text.
	decoded, _ := textfile.Decode(data)
	return strings.Contains(decoded, text)
}

// ownManifest returns the manifest that the host takes for the plugin in a folder.
func (r *reader) ownManifest(dir string) manifest {
	for _, file := range r.layout.tried {
		isPassedOver := file == rootManifest && r.layout.host == Codex && !r.rootManifestHas(dir, specification)
		if path := filepath.Join(dir, file); !isPassedOver && r.view.Exists(path) {
			return r.read(path)
		}
	}
	return r.read(filepath.Join(dir, r.layout.plugin))
}
