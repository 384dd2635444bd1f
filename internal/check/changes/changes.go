// Package changes says what has happened to the skills since a git revision, in terms of what a model gets.
package changes

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/revision"
	"skillbench/layers"
	"skillbench/model"
)

// Set is the same layers at a revision and now. Any goroutine may use it.
type Set struct {
	Then, Now *layers.Snapshot
	Revision  *revision.Revision
	// Renames gives the present path of each file that has moved.
	Renames func() map[string]string
	// Place shortens paths from the top of the repository, so that a report reads the same wherever it was made.
	Place paths.Place
}

// Since reads the layers of a snapshot at a revision. Layers outside of the repository are the same at both times.
func Since(opened *revision.Revision, now *layers.Snapshot) *Set {
	then := now.At(layers.Revision{Dir: opened.Dir, Files: opened.Files}, opened.Paths()...)
	place := paths.Place{Dir: opened.Dir, Home: now.Options().Home}
	// The user may have come to the repository through a link.
	if dirs, _ := paths.UpToGitRoot(now.Options().Dir); paths.Real(dirs[len(dirs)-1]) == opened.Dir {
		place.Dir = dirs[len(dirs)-1]
	}
	return &Set{Then: then, Now: now, Revision: opened, Renames: sync.OnceValue(opened.Renames), Place: place}
}

// AsKnown returns a real path in the repository as the user knows it.
func (s *Set) AsKnown(real string) string {
	relative, _ := paths.Within(s.Revision.Dir, real)
	return filepath.Join(s.Place.Dir, relative)
}

// Untouched returns the skills of the revision, by path, that cannot own any of the files. It reads nothing.
func (s *Set) Untouched(files []string) map[string]*model.Skill {
	isNamed := make(map[string]bool, len(files))
	for _, file := range files {
		isNamed[file] = true
	}
	untouched := make(map[string]*model.Skill, len(s.Then.Entries()))
	for _, entry := range s.Then.Entries() {
		for _, c := range entry.Copies() {
			if real := realPath(c.Skill); isNamed[real] || isNamed[c.Skill.Path] {
				// A skill's file is no resource of the skills around it.
				isNamed[real], isNamed[c.Skill.Path] = false, false
			} else {
				untouched[c.Skill.Path] = c.Skill
			}
		}
	}
	holdsResource := map[string]bool{}
	for file, isResource := range isNamed {
		if isResource {
			for _, dir := range paths.Ancestors(file) {
				holdsResource[dir] = true
			}
		}
	}
	if len(holdsResource) == 0 {
		return untouched
	}
	for path, skill := range untouched {
		if holdsResource[filepath.Dir(path)] || holdsResource[filepath.Dir(realPath(skill))] {
			delete(untouched, path)
		}
	}
	return untouched
}

// realPath returns where the file of a revision's skill lies, without following links again.
func realPath(skill *model.Skill) string {
	if skill.Kind != model.FromRevision {
		return skill.Path
	}
	return skill.Replaces + string(filepath.Separator) + filepath.FromSlash(skill.File)
}

// Pair is one skill at the revision and now. Then is nil for an added skill, and Now for a removed one.
type Pair struct{ Then, Now *layers.Entry }

// Name returns what the skill is called now, or else what it was called.
func (p Pair) Name() string {
	if p.Now != nil {
		return p.Now.Skill.Name
	}
	return p.Then.Skill.Name
}

// Pairs returns the skills that may have changed, in order of name.
func (s *Set) Pairs() []Pair {
	untouched := s.Untouched(s.Revision.Paths())
	isSettled := map[string]bool{}
	var added, removed []*layers.Entry
	for _, is := range s.Now.Entries() {
		was := s.Then.Entry(is.Skill.Name)
		if was != nil && untouched[is.Skill.Path] == was.Skill && standsAsBefore(was, is) {
			isSettled[is.Skill.Name] = true
		} else {
			added = append(added, is)
		}
	}
	for _, was := range s.Then.Entries() {
		if !isSettled[was.Skill.Name] {
			removed = append(removed, was)
		}
	}
	var pairs []Pair
	fullName, ownName := (*model.Skill).FullName, (*model.Skill).OwnName
	name := func(skill *model.Skill) string { return skill.Name }
	path := func(skill *model.Skill) string { return skill.Path }
	newPath := func(skill *model.Skill) string { return s.Renames()[realPath(skill)] }
	presentPath := func(skill *model.Skill) string { return paths.Real(skill.Path) }
	// The surest sign that two entries are one skill comes first.
	for _, sign := range []struct{ then, now func(*model.Skill) string }{
		{then: fullName, now: fullName},
		{then: name, now: name},
		{then: path, now: path},
		{then: newPath, now: presentPath},
		{then: ownName, now: ownName},
	} {
		unpaired := map[string]*layers.Entry{}
		for _, is := range slices.Backward(added) {
			unpaired[sign.now(is.Skill)] = is
		}
		isPaired := map[*layers.Entry]bool{}
		for _, was := range removed {
			if is := unpaired[sign.then(was.Skill)]; is != nil && !isPaired[is] {
				pairs = append(pairs, Pair{Then: was, Now: is})
				isPaired[was], isPaired[is] = true, true
			}
		}
		added = slices.DeleteFunc(added, func(e *layers.Entry) bool { return isPaired[e] })
		removed = slices.DeleteFunc(removed, func(e *layers.Entry) bool { return isPaired[e] })
	}
	for _, is := range added {
		pairs = append(pairs, Pair{Now: is})
	}
	for _, was := range removed {
		pairs = append(pairs, Pair{Then: was})
	}
	slices.SortStableFunc(pairs, func(a, b Pair) int { return strings.Compare(a.Name(), b.Name()) })
	return pairs
}

// standsAsBefore compares the texts too, since an unsaved buffer changes no file.
func standsAsBefore(was, is *layers.Entry) bool {
	isSameText := was.Skill.SameText(is.Skill) || was.Skill.Size == 0 && is.Skill.Size == 0
	return isSameText && was.Skill.Plugin == is.Skill.Plugin && was.Skill.SIP.Domain == is.Skill.SIP.Domain &&
		len(was.Masked) == len(is.Masked)
}
