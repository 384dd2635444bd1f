package baked

import (
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// inProject starts the place of each of the project's copies.
const inProject = "./"

// placeOf tells a copy from the others of its name, in words that hold on every machine and after a rename.
func placeOf(s *layers.Snapshot, c layers.Copy) string {
	folder := filepath.Dir(c.Skill.Path)
	if c.Skill.OwnsFolder() {
		folder = filepath.Dir(folder)
	}
	switch {
	case c.Skill.Bundled():
		return "the bundle"
	case c.Skill.Kind == model.FromPlugin:
		return "an installed plugin" // Its folder changes with each version.
	case c.Layer == layers.Project:
		top, inRepository := paths.GitRoot(folder)
		if !inRepository {
			top = query.Root(s)
		}
		if below, isInside := paths.Within(top, folder); isInside {
			return inProject + filepath.ToSlash(below)
		}
		return inProject
	}
	if below, isAtHome := paths.Within(s.Options().Home, folder); isAtHome && s.Options().Home != "" {
		return "~/" + filepath.ToSlash(below)
	}
	return "a pack"
}

// Arrange returns a snapshot in which each copy that was baked wins. It fails with a GoneError if a skill that the
// expression calls is not found, or if only another copy of a source is.
func (r Record) Arrange(s *layers.Snapshot) (*layers.Snapshot, error) {
	var entries []*layers.Entry
	var gone []string
	for _, source := range r.Sources {
		winner := findAgain(s, source.Name)
		if winner == nil {
			if len(source.CalledAs) > 0 {
				gone = append(gone, source.Name)
			}
			continue
		}
		copies := s.Entry(winner.Name).EveryCopy()
		switch at := source.indexIn(s, copies); {
		case at < 0:
			gone = append(gone, source.Name+" from "+source.From)
		case at > 0:
			named := *copies[at].Skill
			named.Name = winner.Name
			copies[at].Skill = &named
			entries = append(entries, &layers.Entry{Copy: copies[at]})
		}
	}
	if gone != nil {
		return nil, GoneError{Names: gone}
	}
	return s.Rearranged(entries...), nil
}

// indexIn finds the copy that was baked: the one at its place, or else one that has been moved.
func (f Fingerprint) indexIn(s *layers.Snapshot, copies []layers.Copy) int {
	isAtPlace := func(c layers.Copy) bool { return placeOf(s, c) == f.From }
	hasText := func(c layers.Copy) bool {
		contents, err := c.Skill.Contents()
		return err == nil && Hash([]byte(contents.Text)) == f.Text
	}
	mayBeMoved := func(c layers.Copy) bool {
		return f.From == "" || strings.HasPrefix(f.From, inProject) && c.Layer == layers.Project
	}
	isUntouched := func(c layers.Copy) bool { return isAtPlace(c) && hasText(c) }
	for _, fits := range []func(layers.Copy) bool{isUntouched, isAtPlace, hasText, mayBeMoved} {
		if at := slices.IndexFunc(copies, fits); at >= 0 {
			return at
		}
	}
	return -1
}
