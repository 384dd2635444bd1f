package lint

import (
	"slices"

	"skillbench/internal/format/calls"
	"skillbench/layers"
	"skillbench/model"
)

// File returns the findings in one of a skill's files: its own, or a resource. They include stale calls and links to
// other skills, and none of the work grows with the collection. The skill may read its files from an editor.
func File(path string, skill *model.Skill, s *layers.Snapshot, resolver *calls.Resolver) []model.Diagnostic {
	learnt := inspect(skill, s.Manifest(), new(sightings))
	made := callers{pages: slices.DeleteFunc(learnt.calls, func(p pageCalls) bool { return p.path != path })}
	made.resolve(resolver, skill)

	own := outline(&layers.Entry{Copy: layers.Copy{Skill: skill, Layer: layers.Project}})
	found := checkHandoffs(&collection{parts: []part{{snapshot: s, entries: []*checked{own}}}})
	for _, f := range slices.Concat(learnt.found, made.stale) {
		found = append(found, f.Diagnostic)
	}
	return s.Manifest().Grade(slices.DeleteFunc(found, func(d model.Diagnostic) bool { return d.Path != path }))
}

// RuleNames returns a finding for each rule that a manifest grades and that does not exist.
func RuleNames(manifest *layers.Manifest) []model.Diagnostic {
	return checkRuleNames(&collection{manifest: manifest})
}

// Compared returns the findings that come from the layers, and from comparing the headers of all skills.
func Compared(s *layers.Snapshot) []model.Diagnostic {
	entries := outlines(s)
	c := collection{manifest: s.Manifest(), parts: []part{{snapshot: s, entries: entries}}, twins: findTwins(entries)}
	return c.conclude()
}
