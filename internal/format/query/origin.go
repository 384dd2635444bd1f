package query

import "skillbench/layers"

// OriginOf says in the user's words where a copy of a skill lies.
func OriginOf(s *layers.Snapshot, c layers.Copy) string { return s.Origin(c.Layer, c.Skill.Path) }
