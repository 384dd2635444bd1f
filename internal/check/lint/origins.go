package lint

import (
	"fmt"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/internal/format/origin"
	"skillbench/internal/format/override"
	"skillbench/internal/format/query"
	"skillbench/model"
)

// checkOrigins finds the skills and plugins that have drifted from what they were copied or installed from.
func checkOrigins(c *collection) []model.Diagnostic {
	var found []model.Diagnostic
	atName := func(skill *model.Skill) model.Range { return model.KeyRange(skill.Path, skill.Field("name")) }
	for _, p := range c.parts {
		for _, sides := range override.Behind(p.snapshot) {
			message := fmt.Sprintf("the original of %s has changed %s since this copy was made or last updated",
				sides.Skill.Name, words.Some(sides.Changed(), 3, "other file"))
			remedy := "run skillbench override " + words.ShellWord(sides.Skill.Name) + " --update"
			found = append(found, atName(sides.Skill).Finding(rule.OverrideBehind, message).WithRemedy(remedy))
		}
		origins := origin.NewFinder(p.snapshot)
		for _, skill := range query.EverySkill(p.snapshot) {
			if !skill.Writable() {
				continue
			}
			if edited := origins.Of(skill).Edited; edited != "" {
				const remedy = "save the edit before you update; it lasts if you make it in an override of the unedited skill"
				finding := atName(skill).Finding(rule.InstalledEdited, skill.Name+" "+edited)
				found = append(found, finding.WithRemedy(remedy))
			}
		}
		for _, plugin := range p.snapshot.Plugins() {
			if outdated := origins.OfPlugin(plugin).Outdated; outdated != "" {
				at := model.Range{Path: plugin.Manifest}
				found = append(found, at.Finding(rule.PluginOutdated, "in the plugin "+plugin.Name+", "+outdated))
			}
		}
	}
	return found
}
