package lint

import (
	"cmp"
	"slices"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/core/plugin"
	"skillbench/layers"
	"skillbench/model"
)

// said is a message about a file, or about a plugin.
type said struct{ about, message string }

// causes sees to it that the findings of agents tell of each cause once.
type causes struct {
	// dollars are the lines at which dollar-digit has spoken.
	dollars map[model.Range]bool
	// refused are the plugins for whose manifests lint has reported an error.
	refused []*plugin.Plugin
	// originals leads from each folded copy to the file that it repeats.
	originals map[string]string
	// shared leads from a finding to the cause that it may have in common with others.
	shared map[said]said
}

func causesAmong(snapshots []*layers.Snapshot, linted []model.Diagnostic) causes {
	c := causes{dollars: map[model.Range]bool{}, originals: map[string]string{}, shared: map[said]said{}}
	var broken []string
	for _, d := range linted {
		switch {
		case rule.DollarDigit.Is(d.Rule):
			for _, place := range append(d.Related.All(), startOf(d)) {
				c.dollars[model.Range{Path: place.Path, Line: place.Line}] = true
			}
		case d.Severity == model.Error && (rule.PluginPath.Is(d.Rule) || rule.PluginManifest.Is(d.Rule)):
			broken = append(broken, d.Path)
		}
	}
	for _, s := range snapshots {
		for _, p := range s.Plugins() {
			if p.Fails && slices.Contains(broken, p.Manifest) {
				c.refused = append(c.refused, p)
			}
		}
		for _, entry := range s.Entries() {
			for _, repeat := range entry.Repeats {
				c.originals[repeat.Skill.Path] = repeat.Of
			}
		}
	}
	return c
}

// admit notes the cause of a finding. It returns false if one of lint's own findings tells of that cause.
func (c causes) admit(d model.Diagnostic, note survey.Note, skill *model.Skill, view *survey.View) bool {
	cause := said{about: cmp.Or(c.originals[d.Path], d.Path), message: d.Message}
	switch {
	case note.State == survey.Altered && c.dollars[model.Range{Path: d.Path, Line: d.Line}]:
		return false
	case note.State == survey.Dropped && note.Line == 0 && skill.Plugin != "": // Such a cause lies outside the file.
		holdsSkill := func(p *plugin.Plugin) bool {
			_, isInside := paths.Within(p.Dir, skill.Path)
			return isInside && p.Name == skill.Plugin && string(p.Host) == view.Profile.ID
		}
		if slices.ContainsFunc(c.refused, holdsSkill) {
			return false
		}
		cause.about = skill.Plugin
	}
	c.shared[said{about: d.Path, message: d.Message}] = cause
	return true
}

// once keeps the first finding of each cause and severity, with its fingerprint, and counts the others in it.
func (c causes) once(found []model.Diagnostic) (kept []model.Diagnostic) {
	firsts := map[said]int{}
	others := map[int][]model.Range{}
	for _, d := range found {
		cause, isKnown := c.shared[said{about: d.Path, message: d.Message}]
		first, isTold := firsts[cause]
		if isKnown && isTold && kept[first].Severity == d.Severity {
			others[first] = append(others[first], startOf(d))
			continue
		}
		firsts[cause], kept = len(kept), append(kept, d)
	}
	for first, places := range others {
		kept[first].Message += " (also in " + words.Count(len(places), "other file") + ")"
		kept[first] = kept[first].WithRelated(places...)
	}
	return kept
}
