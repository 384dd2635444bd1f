// Package changes says what has happened to the skills since a git revision, in terms of what a model gets.
package changes

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skillbench/internal/base/diff"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/revision"
	"skillbench/internal/base/tree"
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
	// touched holds the real path of each changed file, of each link to a change, and of each folder above those.
	touched map[string]bool
	diffs   sync.Map
}

// Since reads the layers of a snapshot at a revision. Layers outside of the repository are the same at both times.
// For a range, the snapshot must be that of its head.
func Since(opened *revision.Revision, now *layers.Snapshot) *Set {
	then := now.At(layers.Revision{Dir: opened.Dir, Files: opened.Files}, opened.Paths()...)
	place := paths.Place{Dir: opened.Dir, Home: now.Options().Home}
	// The user may have come to the repository through a link.
	if dirs, _ := paths.UpToGitRoot(now.Options().Dir); paths.Real(dirs[len(dirs)-1]) == opened.Dir {
		place.Dir = dirs[len(dirs)-1]
	}
	return &Set{
		Then:     then,
		Now:      now,
		Revision: opened,
		Renames:  sync.OnceValue(opened.Renames),
		Place:    place,
		touched:  touchedIn(opened),
	}
}

func touchedIn(opened *revision.Revision) map[string]bool {
	touched := map[string]bool{}
	touch := func(path string) {
		for ; !touched[path]; path = filepath.Dir(path) {
			touched[path] = true
		}
	}
	for _, change := range opened.Changes {
		touch(change.Path)
	}
	leadsToNoChange := func(link string) bool {
		target := opened.HeadView().Real(link)
		return !touched[target] || !isInside(opened.Dir, target) || isInside(target, link)
	}
	for _, link := range slices.DeleteFunc(slices.Clone(opened.Links), leadsToNoChange) {
		touch(link)
	}
	return touched
}

// head returns the files of Now.
func (s *Set) head() tree.Tree { return s.Revision.HeadView() }

// unified returns a diff whose heading names both times.
func (s *Set) unified(oldName, name, from, to string) string {
	when := " now"
	if head := s.Revision.Head; head != nil {
		when = " at " + head.Hash[:7]
	}
	return diff.Unified(oldName+" at "+s.Revision.Hash[:7], name+when, from, to)
}

// AsKnown returns a real path in the repository as the user knows it.
func (s *Set) AsKnown(real string) string {
	relative, _ := paths.Within(s.Revision.Dir, real)
	return filepath.Join(s.Place.Dir, relative)
}

// short returns a real path as a report names it.
func (s *Set) short(real string) string { return filepath.ToSlash(s.Place.Short(s.AsKnown(real))) }

// realPath returns where a skill's file lies.
func realPath(skill *model.Skill) string { return cmp.Or(skill.Real, skill.Path) }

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
	isSettled := map[string]bool{}
	var added, removed []*layers.Entry
	for _, is := range s.Now.Entries() {
		was := s.Then.Entry(is.Skill.Name)
		if was != nil && s.standsAsBefore(was, is) {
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
	presentPath := func(skill *model.Skill) string { return s.head().Real(skill.Path) }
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

// standsAsBefore reports, without reading a file, that nothing can have happened to any copy of a skill.
func (s *Set) standsAsBefore(was, is *layers.Entry) bool {
	isSame := func(then, now layers.Copy) bool {
		a, b := then.Skill, now.Skill
		// The texts are compared too, since an unsaved buffer changes no file.
		isSameText := a.SameText(b) || a.Size == 0 && b.Size == 0
		isInPlace := a.Path == b.Path && realPath(a) == realPath(b)
		return isSameText && isInPlace && a.Plugin == b.Plugin && a.SIP.Domain == b.SIP.Domain &&
			!s.touched[filepath.Dir(realPath(b))]
	}
	return slices.Equal(was.Places, is.Places) && slices.EqualFunc(was.EveryCopy(), is.EveryCopy(), isSame)
}
