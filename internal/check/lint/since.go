package lint

import (
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/revision"
	"skillbench/internal/base/work"
	"skillbench/internal/check/changes"
	"skillbench/layers"
	"skillbench/model"
)

// Since returns those findings of Check which are new since a revision. The sets are of one revision.
// Both times are graded by the present manifest, so that a change of a rule's severity makes nothing new.
//
// It reads only the skills that the change can affect. An edit or an addition within a skill affects that skill, and
// whatever the checks of the collection make of its header. Any other change may affect every skill.
func Since(manifest *layers.Manifest, sets ...*changes.Set) []model.Diagnostic {
	changed := sets[0].Revision.Paths()
	now := &collection{manifest: manifest}
	var touched []*model.Skill
	isNarrow := true
	for _, set := range sets {
		untouched := set.Untouched(changed)
		touched = slices.Concat(touched, winnersBesides(untouched, set.Then), winnersBesides(untouched, set.Now))
		if !staysWithinSkills(set, untouched) {
			untouched, isNarrow = nil, false
		}
		now.parts = append(now.parts, partOf(set.Now, untouched, nil, manifest))
	}
	pairsMatter := !isNarrow || mayBePaired(touched, now.entries())
	if pairsMatter {
		now.twins = findTwins(now.entries())
	}
	found := now.everyFinding()
	if len(found) == 0 {
		return nil
	}

	// Of the revision, only what can account for a present finding matters.
	for _, d := range found {
		changed = append(changed, d.Path)
	}
	then := &collection{manifest: manifest}
	for i, set := range sets {
		// A skill's tools are judged by the manifest of its own time.
		formerManifest := manifest
		if set.Now.Manifest() != nil {
			formerManifest = set.Then.Manifest()
		}
		then.parts = append(then.parts, partOf(set.Then, set.Untouched(changed), now.parts[i].entries, formerManifest))
	}
	if pairsMatter {
		then.twins = findTwins(then.entries())
	}
	return sayOnce(NewAmong(found, then.everyFinding(), sets...))
}

// winnersBesides returns the winning skills of a snapshot whose paths are not among the given ones.
func winnersBesides(paths map[string]*model.Skill, s *layers.Snapshot) []*model.Skill {
	var skills []*model.Skill
	for _, entry := range s.Entries() {
		if paths[entry.Skill.Path] == nil {
			skills = append(skills, entry.Skill)
		}
	}
	return skills
}

// partOf inspects each entry of a snapshot that has a copy which is not spared, and outlines the others.
// Outlined holds the entries of the other time, whose outlines serve again where nothing has changed.
func partOf(
	s *layers.Snapshot, spared map[string]*model.Skill, outlined []*checked, manifest *layers.Manifest,
) part {
	byPath := make(map[string]*checked, len(outlined))
	for _, c := range outlined {
		byPath[c.entry.Skill.Path] = c
	}
	isTouched := func(c layers.Copy) bool { return spared[c.Skill.Path] == nil }
	entries := make([]*checked, len(s.Entries()))
	work.Each(len(entries), func(_ *struct{}, i int) {
		entry := s.Entries()[i]
		switch other := byPath[entry.Skill.Path]; {
		case isTouched(entry.Copy) || slices.ContainsFunc(entry.Masked, isTouched):
			entries[i] = checkEntry(entry, manifest, new(sightings))
		case other != nil && other.entry.Skill.Name == entry.Skill.Name:
			entries[i] = &checked{entry: entry, linked: other.linked, sketch: other.sketch}
		default:
			entries[i] = outline(entry)
		}
	})
	return part{snapshot: s, entries: entries}
}

// staysWithinSkills reports whether the change takes nothing away that an untouched skill may link to or call,
// and adds nothing outside of skills that one may name.
func staysWithinSkills(set *changes.Set, untouched map[string]*model.Skill) bool {
	if mayChangeNames(set.Revision.Paths()) || !keepsEveryName(set, untouched) {
		return false
	}
	skillFolders := map[string]bool{}
	for _, entry := range set.Now.Entries() {
		for _, c := range entry.Copies() {
			if untouched[c.Skill.Path] == nil && !c.Skill.Bundled() {
				skillFolders[c.Skill.Dir()] = true
			}
		}
	}
	isSkillFolder := func(dir string) bool { return skillFolders[dir] }
	// Where only a part of the repository is linted, an edit elsewhere may take a name away.
	hasUnreadNeighbours := set.Now.Options().Path != ""
	manifest := ""
	if set.Now.Manifest() != nil {
		manifest = paths.Real(set.Now.Manifest().Path)
	}
	return !slices.ContainsFunc(set.Revision.Changes, func(change revision.Change) bool {
		if change.Kind == revision.Added || change.Kind == revision.Edited && hasUnreadNeighbours {
			return !slices.ContainsFunc(paths.Ancestors(filepath.Dir(change.Path)), isSkillFolder)
		}
		return change.Kind != revision.Edited || change.Path == manifest
	})
}

// keepsEveryName reports whether each skill of the revision still answers to the same calls.
func keepsEveryName(set *changes.Set, untouched map[string]*model.Skill) bool {
	for _, was := range set.Then.Entries() {
		is := set.Now.Entry(was.Skill.Name)
		switch {
		case is == nil || is.Skill.Path != was.Skill.Path:
			return false
		case untouched[was.Skill.Path] == nil && !(&checked{entry: was}).calledAs(&checked{entry: is}):
			return false
		}
	}
	return true
}
