package lint

import (
	"errors"
	"path"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/check/calls"
	"skillbench/internal/format/baked"
	"skillbench/layers"
	"skillbench/model"
)

// checkBakes finds the baked skills whose sources are no longer what they were baked from.
func checkBakes(c *collection) []model.Diagnostic {
	var found []model.Diagnostic
	for _, p := range c.parts {
		for _, each := range p.entries {
			skill := each.entry.Skill
			if !baked.Is(skill) || !isUsers(each.entry.Copy) {
				continue
			}
			if message, remedy := staleness(skill, p.snapshot); message != "" {
				at := model.KeyRange(skill.Path, skill.Fields.Field("metadata", baked.MarkKey))
				found = append(found, at.Finding(rule.BakeStale, message).WithRemedy(remedy))
			}
		}
	}
	return found
}

// staleness says why a baked skill is stale, and what to do. Both are empty for a fresh one.
func staleness(skill *model.Skill, s *layers.Snapshot) (message, remedy string) {
	const restore = "restore that file, or delete the skill and bake it again"
	data, err := skill.ReadResource(baked.RecordFile)
	if err != nil {
		return "this baked skill has lost its " + baked.RecordFile + ", so it cannot be renewed", restore
	}
	record, err := baked.Parse(data)
	if err != nil {
		return "this baked skill cannot be renewed: " + err.Error(), restore
	}
	// Sources are not gone or masked otherwise only because lint was asked about a part of the collection.
	var changes []string
	for _, view := range append(calls.Surroundings(s), s) {
		changes, err = record.ChangesIn(view)
		if _, isGone := errors.AsType[baked.GoneError](err); !isGone {
			break
		}
	}
	switch {
	case err != nil:
		return "this baked skill is stale, and cannot be renewed: " + err.Error(),
			"correct that, or bake another expression with --name " + skill.Folder()
	case changes != nil:
		return "this baked skill is stale: " + strings.Join(changes, "; "), "run skillbench bake " + skill.Name
	}
	return "", ""
}

// inBakedSource resolves a path in a baked skill's copy of a source, where it starts from that source's folder.
func (s *subject) inBakedSource(p *page, written string) (relative string, found bool) {
	for dir := path.Dir(p.relative); baked.Is(s.Skill) && dir != "."; dir = path.Dir(dir) {
		if relative = path.Join(dir, written); s.owns(relative) {
			return relative, true
		}
	}
	return "", false
}
