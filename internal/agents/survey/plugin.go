package survey

import (
	"encoding/json"
	"path/filepath"

	"skillbench/internal/base/tree"
)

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
