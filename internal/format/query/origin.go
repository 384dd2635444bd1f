package query

import (
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/layers"
)

// HomeFolder is what people call a pack in which an agent keeps their own skills, such as ~/.claude/skills.
const HomeFolder = "home folder"

// Origin says in the user's words where a file or a folder of a layer lies: "project", "home folder" or "bundled".
// It says "pack" only of a folder that the user has named as one. JSON keeps the layer's own name.
func Origin(s *layers.Snapshot, layer layers.Layer, path string) string {
	if layer != layers.Pack {
		return string(layer)
	}
	wasFound := s.ReadsHome() && !s.Manifest().NamesLayers()
	relative, inHome := paths.Within(s.Options().Home, path)
	if wasFound || inHome && strings.HasPrefix(relative, ".") {
		return HomeFolder
	}
	return string(layer)
}

// OriginOf is Origin for a copy of a skill.
func OriginOf(s *layers.Snapshot, c layers.Copy) string { return Origin(s, c.Layer, c.Skill.Path) }
