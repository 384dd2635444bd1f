package lint

import (
	"skillbench/internal/base/revision"
	"skillbench/internal/base/rule"
	"skillbench/internal/check/changes"
	"skillbench/layers"
	"skillbench/model"
)

// Since returns those findings of Check which are new since a revision. The sets are of one revision.
// Both times are graded by the present manifest, so that a change of a rule's severity makes nothing new.
func Since(manifest *layers.Manifest, sets ...*changes.Set) []model.Diagnostic {
	now := &collection{manifest: manifest}
	for _, set := range sets {
		now.inspect(set.Now, manifest)
	}
	now.twins = findTwins(now.entries())
	found := now.everyFinding()
	if len(found) == 0 {
		return nil
	}
	then := &collection{manifest: manifest}
	for _, set := range sets {
		// A skill's tools are judged by the manifest of its own time.
		formerManifest := manifest
		if set.Now.Manifest() != nil {
			formerManifest = set.Then.Manifest()
		}
		then.inspect(set.Then, formerManifest)
	}
	then.twins = findTwins(then.entries())
	return sayOnce(NewAmong(found, then.everyFinding(), sets...))
}

// inspect reads every skill of a snapshot, and makes it a part of the collection.
func (c *collection) inspect(s *layers.Snapshot, manifest *layers.Manifest) {
	entries := make([]*checked, len(s.Entries()))
	checkMissing(entries, s, manifest)
	c.parts = append(c.parts, part{snapshot: s, entries: entries})
}

// Unexamined returns a warning for each changed submodule whose new findings cannot be known.
func Unexamined(opened *revision.Revision) []model.Diagnostic {
	var found []model.Diagnostic
	for _, submodule := range opened.Unexamined {
		message := "this submodule has changed and was not examined, because " + submodule.Cause.Error()
		d := model.Range{Path: submodule.Path}.Finding(rule.FileUnreadable, message)
		found = append(found, d.WithSeverity(model.Warning).WithRemedy("run lint again once the submodule can be read"))
	}
	return found
}
