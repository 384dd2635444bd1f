package changes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/layers"
	"skillbench/model"
)

// off is the severity of a rule that the manifest switches off.
const off model.Severity = "off"

// gradedRule is a rule, for the paths that a glob matches or for all.
type gradedRule struct{ id, glob string }

// grades are the severities that one manifest gives.
type grades map[gradedRule]model.Severity

func gradesOf(manifest *layers.Manifest) grades {
	found := grades{}
	add := func(glob string, rules *model.Value) {
		for _, field := range rules.Pairs() {
			severity := model.Severity(strings.ToLower(field.Value.String()))
			if isOn, isSwitch := field.Value.Bool(); isSwitch && !isOn {
				severity = off
			}
			found[gradedRule{id: field.Key, glob: glob}] = severity
		}
	}
	add("", manifest.Setting("lint", "rules"))
	for _, field := range manifest.Setting("lint", "paths").Pairs() {
		add(field.Key, field.Value)
	}
	return found
}

func (g grades) of(graded gradedRule) model.Severity {
	usual := model.Severity(rule.ID(graded.id).Definition().Severity)
	return cmp.Or(g[graded], g[gradedRule{id: graded.id}], usual)
}

// LoosenedRules names each rule of lint that the manifest now turns off or makes milder. Both times are graded by the
// present manifest, so no new finding tells of that.
func (s *Set) LoosenedRules() (lines []string) {
	manifest := cmp.Or(s.Now.Manifest(), s.Then.Manifest())
	then, now := gradesOf(s.Then.Manifest()), gradesOf(s.Now.Manifest())
	all := maps.Clone(then)
	maps.Copy(all, now)
	for graded := range all {
		var line string
		switch was, is := then.of(graded), now.of(graded); {
		case is == off && was != off:
			line = "turns the rule " + graded.id + " off"
		case was.Outranks(is):
			line = "lowers the rule " + graded.id + " to " + string(is)
		default:
			continue
		}
		if graded.glob != "" {
			line += " for " + graded.glob
		}
		lines = append(lines, s.Place.Short(manifest.Path)+": "+excerpt(line)+", so lint lets more pass")
	}
	slices.Sort(lines)
	return lines
}
