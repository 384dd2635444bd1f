package layers

import (
	"slices"
	"strings"

	"skillbench/internal/base/paths"
)

// HomeFolder is what people call a pack in which an agent keeps their own skills, such as ~/.claude/skills.
const HomeFolder = "home folder"

// Origin says in the user's words where a file or a folder of a layer lies: "project", "home folder" or "bundled".
// It says "pack" only of a folder that the user has named as one. JSON keeps the layer's own name.
func (s *Snapshot) Origin(layer Layer, path string) string {
	return Copy{Layer: layer, inHome: s.layout.isInHome(layer, path)}.origin()
}

func (c Copy) origin() string {
	if c.inHome {
		return HomeFolder
	}
	return string(c.Layer)
}

// isInHome reports whether a path of a layer lies in a pack that is one of the agents' own folders.
func (l *layout) isInHome(layer Layer, path string) bool {
	if layer != Pack {
		return false
	}
	if wasFound := l.agentHomes != nil && !l.manifest.NamesLayers(); wasFound {
		return true
	}
	holdsPath := func(dir string) bool {
		_, inside := paths.Within(dir, path)
		return inside
	}
	relative, inside := paths.Within(l.options.Home, path)
	return inside && strings.HasPrefix(relative, ".") || slices.ContainsFunc(l.agentHomes, holdsPath)
}
