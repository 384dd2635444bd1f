package lint

import (
	"slices"
	"sync"

	"skillbench/internal/base/words"
	"skillbench/internal/base/work"
	"skillbench/internal/check/calls"
	"skillbench/layers"
	"skillbench/model"
)

// Check returns every finding in the snapshots, graded by the manifest, which may be nil.
func Check(manifest *layers.Manifest, snapshots ...*layers.Snapshot) []model.Diagnostic {
	return CheckOnly(everyEntry, manifest, snapshots...)
}

// CheckOnly is Check, but reads the files of only the wanted entries. The others still
// count as rivals and as targets, so a finding that two entries share may lie in either.
func CheckOnly(
	wanted func(*layers.Entry) bool, manifest *layers.Manifest, snapshots ...*layers.Snapshot,
) []model.Diagnostic {
	c := &collection{manifest: manifest}
	for _, snapshot := range snapshots {
		c.parts = append(c.parts, part{snapshot: snapshot, entries: outlines(snapshot)})
	}
	entries := c.entries()
	// The search for twins needs only the headers and uses one core, so it runs beside the reading of the files.
	var search sync.WaitGroup
	search.Go(func() { c.twins = findTwins(entries) })
	for i, snapshot := range snapshots {
		search.Go(func() { c.parts[i].surprises = surprisesIn(snapshot) })
		c.parts[i].documents = checkDocuments(snapshot, manifest, wanted, nil)
	}
	work.Each(len(entries), func(seen *sightings, i int) {
		if wanted(entries[i].entry) {
			entries[i].inspectCopies(manifest, seen)
		}
	})
	search.Wait()
	for _, p := range c.parts {
		opposeAll(p.entries, standingIn(p.snapshot), wanted)
	}
	return c.conclude()
}

// Skill returns the findings in one skill's own file, which may be an unsaved buffer. Those of agents, if any,
// are graded and ordered with the rest. None has a fingerprint, as that depends on the project.
func Skill(skill *model.Skill, manifest *layers.Manifest, ofAgents ...model.Diagnostic) []model.Diagnostic {
	var found []model.Diagnostic
	for _, f := range inspect(skill, manifest, new(sightings)).found {
		if f.Path == skill.Path {
			found = append(found, f.Diagnostic)
		}
	}
	found = manifest.Grade(append(found, ofAgents...))
	model.SortDiagnostics(found)
	return found
}

// Merge adds the findings of agents to those of Check or Spec for the same snapshots.
// It grades them, gives them fingerprints and puts them in their places.
func Merge(
	manifest *layers.Manifest, found, ofAgents []model.Diagnostic, snapshots ...*layers.Snapshot,
) []model.Diagnostic {
	added := manifest.Grade(identify(knownByMessage(ofAgents), projectOf(snapshots...)))
	merged := slices.Concat(found, added)
	model.SortDiagnostics(merged)
	return merged
}

// Tally counts findings by severity.
type Tally struct{ Errors, Warnings, Hints int }

// Count tallies findings.
func Count(found []model.Diagnostic) Tally {
	var t Tally
	for _, d := range found {
		switch d.Severity {
		case model.Error:
			t.Errors++
		case model.Warning:
			t.Warnings++
		default:
			t.Hints++
		}
	}
	return t
}

func (t Tally) String() string {
	errors, warnings := words.Count(t.Errors, "error"), words.Count(t.Warnings, "warning")
	return errors + ", " + warnings + ", " + words.Count(t.Hints, "hint")
}

// File returns the findings in one of a skill's files: its own, or a resource. They include stale calls and links to
// other skills, and none of the work grows with the collection. The skill may read its files from an editor.
func File(path string, skill *model.Skill, s *layers.Snapshot, resolver *calls.Resolver) []model.Diagnostic {
	learnt := inspect(skill, s.Manifest(), new(sightings))
	made := callers{pages: slices.DeleteFunc(learnt.calls, func(p pageCalls) bool { return p.path != path })}
	made.resolve(resolver, skill)

	own := outline(&layers.Entry{Copy: layers.Copy{Skill: skill, Layer: layers.Project}})
	found := checkHandoffs(&collection{parts: []part{{snapshot: s, entries: []*checked{own}}}})
	for _, f := range forItsAgents(s, slices.Concat(learnt.found, made.stale)) {
		found = append(found, f.Diagnostic)
	}
	return s.Manifest().Grade(slices.DeleteFunc(found, func(d model.Diagnostic) bool { return d.Path != path }))
}

// RuleNames returns a finding for each rule that a manifest grades and that does not exist.
func RuleNames(manifest *layers.Manifest) []model.Diagnostic {
	return checkRuleNames(&collection{manifest: manifest})
}

// Compared returns the findings that come from the layers, from the project's agents, and from comparing the headers
// of all skills.
func Compared(w Witnesses) []model.Diagnostic {
	whole := part{snapshot: w.Snapshot, entries: outlines(w.Snapshot), surprises: w.Surprises()}
	c := collection{manifest: w.Snapshot.Manifest(), parts: []part{whole}, twins: findTwins(whole.entries)}
	return c.conclude()
}
