package lint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
)

// inspectCopies reads the files of each copy that is the user's, and of each file that was folded into one.
func (c *checked) inspectCopies(manifest *layers.Manifest, seen *sightings) {
	for _, each := range c.entry.Copies() {
		if !isUsers(each) {
			continue
		}
		learnt := inspect(each.Skill, manifest, seen)
		c.asked = append(c.asked, learnt.asked...)
		if len(c.entry.Repeats) == 0 {
			c.found = append(c.found, learnt.found...)
			c.calls.pages = append(c.calls.pages, learnt.calls...)
			continue
		}
		all := pool{source: c.entry.Source(each).Skill, byKind: map[sameFault][]*sharedFinding{}}
		all.add(each.Skill, learnt)
		for _, repeat := range c.entry.Repeats {
			if repeat.Of == each.Skill.Path {
				learnt := inspectRepeat(repeat, each.Skill, manifest, seen)
				c.asked = append(c.asked, learnt.asked...)
				all.add(repeat.Skill, learnt)
			}
		}
		c.keep(all)
	}
}

// inspectRepeat inspects a folded copy with its own files.
func inspectRepeat(repeat layers.Repeat, of *model.Skill, manifest *layers.Manifest, seen *sightings) inspection {
	learnt := inspect(repeat.Skill, manifest, seen)
	if repeat.Kind != layers.Translation {
		learnt.found = slices.Concat(learnt.found, driftedPowers(repeat, of), driftedResources(repeat, of))
		return learnt
	}
	// People read a translation, and no agent loads it where it lies. Only what breaks it or harms is more than a hint.
	for i, f := range learnt.found {
		harms := slices.ContainsFunc(harmfulAnywhere, func(id rule.ID) bool { return id.Is(f.Rule) })
		if f.Severity == model.Warning && !harms {
			learnt.found[i].Severity = model.Info
		}
	}
	for i := range learnt.calls {
		learnt.calls[i].isTranslated = true
	}
	return learnt
}

var harmfulAnywhere = []rule.ID{rule.Secret, rule.HiddenCharacter, rule.PipeToShell}

// driftedPowers reports the first key on what a skill may do that a copy and its original set differently.
func driftedPowers(repeat layers.Repeat, of *model.Skill) []finding {
	var drifted []finding
	for _, key := range slices.Concat(restrictingKeys, []string{"hooks"}) {
		own, original := repeat.Skill.Field(key), of.Field(key)
		if powerOf(repeat.Skill, key) == powerOf(of, key) {
			continue
		}
		message := fmt.Sprintf("the copies of %s have the same instructions, but they differ in the key %s", of.Name, key)
		d := model.KeyRange(repeat.Skill.Path, own).Finding(rule.NameClash, message).
			WithRelated(model.KeyRange(of.Path, original)).
			WithRemedy(layers.SyncRemedy(of.Name))
		if own != nil && original != nil {
			return []finding{{Diagnostic: d, about: key}}
		}
		// A copy may lack a key that its agent does not know.
		drifted = append(drifted, finding{Diagnostic: d.WithSeverity(model.Info), about: key})
	}
	return drifted[:min(len(drifted), 1)]
}

// powerOf returns a key's value in a form that is the same however it is written, or "" if the key is not set.
func powerOf(skill *model.Skill, key string) string {
	field := skill.Field(key)
	switch {
	case field == nil:
		return ""
	case key == "allowed-tools":
		return strings.Join(slices.Sorted(slices.Values(skill.Tools)), " ")
	}
	data, _ := field.Value.MarshalJSON() // Every value has a JSON form.
	return string(data)
}

// driftedResources reports the first text file that a copy and its original both have, and in which they differ.
func driftedResources(repeat layers.Repeat, of *model.Skill) []finding {
	// The inspections report a folder that cannot be listed.
	own, _ := repeat.Skill.Resources()
	originals, _ := of.Resources()
	var drifted [][2]model.Resource
	for _, resource := range own {
		at := slices.IndexFunc(originals, func(other model.Resource) bool { return other.Path == resource.Path })
		if at < 0 || resource.Size > largestPage || isFoundByAgents(resource.Path) {
			continue
		}
		text, _ := resource.Text()
		if original, _ := originals[at].Text(); text != original {
			drifted = append(drifted, [2]model.Resource{resource, originals[at]})
		}
	}
	if drifted == nil {
		return nil
	}
	resource, original := drifted[0][0], drifted[0][1]
	const format = "the copies of %s have the same instructions, but they differ in %s%s"
	message := fmt.Sprintf(format, of.Name, resource.Path, andMore(len(drifted)-1))
	d := model.Range{Path: resource.File(), Line: 1, Column: 1}.Finding(rule.NameClash, message).
		WithRelated(model.Range{Path: original.File(), Line: 1, Column: 1}).
		WithRemedy(layers.SyncRemedy(of.Name))
	if repeat.Kind == layers.Mirror {
		d = d.WithSeverity(model.Info) // A mirror is made for its agent, and so may its files be.
	}
	return []finding{{Diagnostic: d}}
}

// pool gathers what was learnt of a copy and of its repeats, so that a fault that they share is reported once.
type pool struct {
	// source is the copy at which a shared fault is reported.
	source *model.Skill
	found  []*sharedFinding
	byKind map[sameFault][]*sharedFinding
	calls  []pageCalls
}

// sameFault is what two findings in two copies agree in if they are one fault.
type sameFault struct{ relative, rule, about, message string }

// sharedFinding is one fault in several copies. The first copy gives it its fingerprint.
type sharedFinding struct {
	finding
	atSource model.Diagnostic
	places   []model.Range
}

func (p *pool) add(skill *model.Skill, learnt inspection) {
	counts := map[sameFault]int{}
	for _, f := range learnt.found {
		relative, _ := paths.Within(filepath.Dir(skill.Path), f.Path)
		kind := sameFault{relative: relative, rule: f.Rule, about: f.about, message: f.Message}
		if counts[kind] == len(p.byKind[kind]) {
			first := &sharedFinding{finding: f, atSource: f.Diagnostic}
			p.found, p.byKind[kind] = append(p.found, first), append(p.byKind[kind], first)
		}
		shared := p.byKind[kind][counts[kind]]
		counts[kind]++
		shared.places = append(shared.places, startOf(f.Diagnostic))
		if skill == p.source {
			shared.atSource = f.Diagnostic
		}
	}
	for _, page := range learnt.calls {
		at := slices.IndexFunc(p.calls, page.makesSameCalls)
		if at < 0 {
			p.calls = append(p.calls, page)
		} else if skill == p.source {
			p.calls[at].source = page.path
		}
	}
}

func startOf(d model.Diagnostic) model.Range {
	return model.Range{Path: d.Path, Line: d.Line, Column: d.Column}
}

// keep takes in a pool's findings, and notes how each that several copies share is shown.
func (c *checked) keep(all pool) {
	c.calls.pages = append(c.calls.pages, all.calls...)
	for _, shared := range all.found {
		c.found = append(c.found, shared.finding)
		if len(shared.places) == 1 {
			continue
		}
		shown := shared.atSource
		others := slices.DeleteFunc(shared.places, func(place model.Range) bool { return place.Path == shown.Path })
		shown = shown.WithRelated(append(shown.Related.All(), others...)...)
		if shown.Severity != model.Info { // A hint is counted by its message, over all skills.
			shown.Message += " (also in " + words.Count(len(others), "other copy") + " of the skill)"
		}
		c.shown = append(c.shown, showing{found: shared.Diagnostic, as: shown})
	}
}

// showing says how a finding is reported once it has its fingerprint, which must not depend on the skill's copies.
type showing struct{ found, as model.Diagnostic }

func showAll(found []model.Diagnostic, showings []showing) []model.Diagnostic {
	if len(showings) == 0 {
		return found
	}
	shownAs := make(map[model.Diagnostic]model.Diagnostic, len(showings))
	for _, s := range showings {
		shownAs[s.found] = s.as
	}
	for i, d := range found {
		d.Fingerprint = ""
		if shown, isShared := shownAs[d]; isShared {
			shown.Fingerprint = found[i].Fingerprint
			found[i] = shown
		}
	}
	model.SortDiagnostics(found)
	return found
}
