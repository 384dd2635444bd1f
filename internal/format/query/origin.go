package query

import "skillbench/layers"

// HomeFolder is the origin of what lies in an agent's own folders, such as ~/.claude/skills.
const HomeFolder = layers.HomeFolder

// Origin says in the user's words where a file or a folder of a layer lies.
func Origin(s *layers.Snapshot, layer layers.Layer, path string) string {
	return s.Origin(layer, path)
}

// OriginOf is Origin for a copy of a skill.
func OriginOf(s *layers.Snapshot, c layers.Copy) string { return s.Origin(c.Layer, c.Skill.Path) }
