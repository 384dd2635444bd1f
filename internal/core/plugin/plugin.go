// Package plugin reads the manifests in which skills are published: plugins, and the marketplaces that list them.
// It follows what Claude Code, Codex and Copilot CLI were measured to do. It fetches nothing, and no manifest can lead
// it out of its bounds.
package plugin

import (
	"skillbench/internal/base/tree"
	"skillbench/model"
)

// Host is the agent that a manifest is written for.
type Host string

// The hosts whose manifests are read.
const (
	Claude    Host = "claude-code"
	Codex     Host = "codex"
	OpenHands Host = "openhands"
	Cursor    Host = "cursor"
	Copilot   Host = "copilot-cli"
	Gemini    Host = "gemini-cli"
)

// Plugin is a set of skills that is installed as one, as one host reads it.
type Plugin struct {
	// Name is the prefix of its skills, as in NAME:SKILL.
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Host    Host   `json:"agent"`
	// Marketplace is the name of the marketplace that lists it, if any, and Entry is its name there.
	Marketplace string `json:"marketplace,omitempty"`
	Entry       string `json:"entry,omitempty"`
	// Manifest is the path of its own manifest, or else of the marketplace's.
	Manifest string `json:"manifest"`
	// Dir is its folder. A plugin that lies elsewhere has none, and Remote says where it is.
	Dir    string `json:"path,omitempty"`
	Remote string `json:"remote,omitempty"`
	// Installed is set for a copy in the user's home folder.
	Installed bool `json:"installed"`
	// Fails is set if the host refuses the whole plugin. Its items then are those that it was meant to ship.
	Fails bool `json:"fails"`
	// Commands and Skills are what it ships, in the order in which the host finds them.
	Commands []Item `json:"-"`
	Skills   []Item `json:"-"`
	// Subagents are the paths that its manifests list under agents. If it is nil, the folder agents holds them.
	Subagents []string `json:"-"`
	// Hooks and Servers are where Claude Code looks for its hooks and its MCP servers.
	Hooks   []Component `json:"-"`
	Servers []Component `json:"-"`

	// TOMLCommands are the commands of a Gemini extension. They are counted, and not read.
	TOMLCommands []Item `json:"-"`
	// Inline are the commands that a manifest spells out, and that have no file.
	Inline []InlineCommand `json:"-"`
	// Outside are the paths out of its folder that its manifests name, and for which it fails.
	Outside []string `json:"-"`
	// Needs names the plugins without which it does not load, as NAME or NAME@MARKETPLACE.
	Needs []string `json:"-"`
	// OffByDefault is set if installing it does not turn it on.
	OffByDefault bool `json:"-"`

	// marketDir is the folder of the marketplace that lists it, and marketFile the manifest.
	marketDir, marketFile string
}

// MarketplaceFile returns the folder and the manifest of the marketplace that lists the plugin, if one does.
func (p *Plugin) MarketplaceFile() (dir, manifest string) { return p.marketDir, p.marketFile }

// ID returns the key of the plugin in Claude Code's settings, such as kit@shop. A plugin in no marketplace has none.
func (p *Plugin) ID() string {
	if p.Marketplace == "" {
		return ""
	}
	return p.Entry + "@" + p.Marketplace
}

// Component is a file of hooks or servers, which need not exist.
type Component struct {
	Path string
	// Inline is set if they stand in a manifest, which Path then names.
	Inline *model.Value
}

// InlineCommand is a slash command whose text stands in a manifest.
type InlineCommand struct {
	Name, Description, Content string
	Manifest                   string
	// After is how many of the plugin's Commands come before it.
	After int
}

// Item is the file of a skill or a slash command.
type Item struct {
	// Real is Path with its links followed.
	Path, Real string
	// Name is what the host calls it after the prefix. It is empty for a skill that goes by the name in its file.
	Name string
	// From is the folder in which the host came across it. It is empty if a manifest names the item itself.
	From string
	// Description is set if a manifest gives a command one, which replaces that in its file.
	Description string
}

// Set is the plugins that were found, and what finding them depended on.
type Set struct {
	Plugins  []*Plugin
	Problems []model.Diagnostic
	// Files are the paths whose change alters the set, and Folders those in which any change may.
	Files, Folders []string
}

// Find reads the manifests in the given folders, and those that they lead to. It reads nothing outside bounds.
func Find(view tree.Tree, bounds string, dirs []string) *Set {
	r := newReader(view, bounds)
	type place struct {
		host Host
		dir  string
	}
	listed := map[place]bool{}
	for _, l := range layouts {
		r.layout = l
		first := len(r.set.Plugins)
		for _, dir := range dirs {
			r.readMarketplace(dir)
		}
		for _, p := range r.set.Plugins[first:] {
			listed[place{host: l.host, dir: p.Dir}] = true
		}
		for _, dir := range dirs {
			if !listed[place{host: l.host, dir: dir}] && r.isPlugin(dir) {
				r.add(r.readPlugin(dir, entry{}))
			}
		}
	}
	r.checkVersionsAgree()
	return r.set
}

// InFolder reads a folder as the one plugin that Claude Code's --plugin-dir takes it for. It needs no manifest.
func InFolder(view tree.Tree, dir string) *Set {
	r := newReader(view, dir)
	r.add(r.readPlugin(dir, entry{}))
	return r.set
}
