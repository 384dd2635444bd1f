package query

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
	"skillbench/layers"
)

// Twins returns the files to which an edit of a file belongs as well: the same file in each identical copy of its
// skill, as long as that holds the same bytes as the file did.
func Twins(s *layers.Snapshot, file string, held []byte) []string {
	var twins []string
	for _, entry := range s.LayeredEntries() {
		if len(entry.Repeats) == 0 {
			continue
		}
		for _, original := range entry.Copies() {
			twins = append(twins, counterparts(identicalTo(entry, original), file)...)
		}
	}
	return slices.DeleteFunc(twins, func(twin string) bool {
		data, err := textfile.Read(twin)
		return err != nil || !bytes.Equal(data, held) || paths.Real(twin) == paths.Real(file) || !InProject(s, twin)
	})
}

// identicalTo returns the path of a copy, and those of the copies that are identical to it.
func identicalTo(entry *layers.Entry, original layers.Copy) []string {
	group := []string{original.Skill.Path}
	for _, repeat := range entry.Repeats {
		if repeat.Kind == layers.IdenticalCopy && repeat.Of == original.Skill.Path {
			group = append(group, repeat.Skill.Path)
		}
	}
	return group
}

// counterparts returns where each of a group of skill files has a file that belongs to one of them.
func counterparts(group []string, file string) []string {
	if slices.Contains(group, file) {
		return group
	}
	// One copy may lie in the folder of another, so the nearest is the owner.
	nearest := ""
	for _, skillFile := range group {
		relative, inside := paths.Within(filepath.Dir(skillFile), file)
		if inside && (nearest == "" || len(relative) < len(nearest)) {
			nearest = relative
		}
	}
	if nearest == "" {
		return nil
	}
	var files []string
	for _, skillFile := range group {
		files = append(files, filepath.Join(filepath.Dir(skillFile), nearest))
	}
	return files
}

// InProject reports whether a file, with its links followed, lies in the repository or folder in which the user
// works, or in one that the user named. No other file is changed unasked. The home folder is no project,
// and a submodule is no part of one.
func InProject(s *layers.Snapshot, file string) bool {
	options, place := s.Options(), Place(s)
	real := paths.Real(file)
	for _, named := range slices.Concat([]string{options.Path}, options.Projects, options.Packs) {
		if named != "" && LiesIn(place.Abs(named), real) {
			return true
		}
	}
	start := place.Abs(cmp.Or(options.Path, "."))
	if manifest := s.Manifest(); manifest.NamesLayers() {
		start = filepath.Dir(manifest.Path)
	}
	home := paths.Real(place.Home)
	if top, inRepository := paths.GitRoot(start); inRepository && paths.Real(top) != home {
		start = top
	}
	// A CI job may put the home folder inside the repository.
	_, holdsHome := paths.Within(paths.Real(start), home)
	_, isAtHome := paths.Within(home, real)
	return LiesIn(start, real) && (place.Home == "" || !holdsHome || !isAtHome)
}

// LiesIn reports whether a file, with its links followed, lies in a folder and in no submodule below that folder.
// Any repository within another counts as a submodule.
func LiesIn(dir, file string) bool {
	dir, file = paths.Real(dir), paths.Real(file)
	if _, isInside := paths.Within(dir, file); !isInside {
		return false
	}
	top, inRepository := paths.GitRoot(file)
	if _, holdsDir := paths.Within(top, dir); !inRepository || holdsDir {
		return true
	}
	_, isNested := paths.GitRoot(filepath.Dir(top))
	return !isNested
}
