package authoring

import (
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/plugin"
	"skillbench/layers"
)

// PluginFolder returns the folder in which a plugin of the project keeps its skills.
func PluginFolder(s *layers.Snapshot, name string) (root layers.Root, isPlugin bool) {
	for _, p := range ownPlugins(s) {
		if p.Name == name {
			return layers.Root{Layer: layers.Project, Path: skillFolderOf(p)}, true
		}
	}
	return root, false
}

// PluginOfFolder returns the name of the only plugin of the project that keeps its skills in a folder, or "".
func PluginOfFolder(s *layers.Snapshot, folder string) (name string) {
	for _, p := range ownPlugins(s) {
		switch {
		case skillFolderOf(p) != folder:
		case name != "" && name != p.Name:
			return ""
		default:
			name = p.Name
		}
	}
	return name
}

func ownPlugins(s *layers.Snapshot) []*plugin.Plugin {
	return slices.DeleteFunc(slices.Clone(s.Plugins()), func(p *plugin.Plugin) bool { return p.Installed || p.Dir == "" })
}

// skillFolderOf goes by where the plugin's skills lie, because a manifest may name another folder than the usual one.
func skillFolderOf(p *plugin.Plugin) string {
	for _, skill := range p.Skills {
		folder := filepath.Dir(filepath.Dir(skill.Path))
		if _, isInside := paths.Within(p.Dir, folder); isInside {
			return folder
		}
	}
	return filepath.Join(p.Dir, "skills")
}
