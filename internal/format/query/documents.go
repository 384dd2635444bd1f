package query

import (
	"cmp"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/layers"
)

// DocumentAt finds the instruction file or the subagent at an absolute path, through whichever links that leads.
func DocumentAt(s *layers.Snapshot, path string) (layers.Copy, bool) {
	if document, isDocument := s.Document(path); isDocument || path == "" {
		return document, isDocument
	}
	return s.Document(paths.Real(path))
}

// FindDocument finds an instruction file or a subagent by its path, or else by its exact name.
func FindDocument(s *layers.Snapshot, name string) (layers.Copy, bool) {
	if document, isDocument := DocumentAt(s, Place(s).Abs(name)); isDocument {
		return document, true
	}
	isNamed := func(c layers.Copy) bool { return c.Skill.Name == name || c.Skill.FullName() == name }
	if at := slices.IndexFunc(s.Documents(), isNamed); at >= 0 {
		return s.Documents()[at], true
	}
	return layers.Copy{}, false
}

// StartIn returns the folder in which an agent would be started: the current one, unless that is outside the project.
func StartIn(s *layers.Snapshot) string {
	dir := s.Options().Dir
	if _, inside := paths.Within(s.Top(), dir); inside {
		return dir
	}
	return cmp.Or(s.Top(), dir)
}
