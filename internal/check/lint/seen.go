package lint

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/layers"
	"skillbench/model"
)

// Seen is some skills as some agents see them. The screen and the commands both get an agent's findings from it.
type Seen struct {
	Survey *survey.Survey
	// Views are some of the survey's.
	Views     []*survey.View
	Snapshots []*layers.Snapshot
	// Skills hold every copy that is examined, slash commands too.
	Skills []*model.Skill
	// Hides tells the findings that were not asked for. It may be nil.
	Hides func(model.Diagnostic) bool
}

// Findings turns the findings of Check into those of the views. It reads the skills that an agent does not.
func (s Seen) Findings(manifest *layers.Manifest, linted []model.Diagnostic) []model.Diagnostic {
	var ofSkills, ofCatalogs []model.Diagnostic
	causes := causesAmong(s.Snapshots, linted)
	for _, view := range s.Views {
		var overBudget []model.Diagnostic
		for _, skill := range s.Skills {
			for note, d := range s.notesOn(skill, view) {
				if note.InCatalog && note.Line == 0 { // No line of the skill is at fault.
					overBudget = append(overBudget, d)
				} else if causes.admit(d, note, skill, view) {
					ofSkills = append(ofSkills, d)
				}
			}
		}
		ofCatalogs = append(ofCatalogs, ofCatalog(view, manifest.Grade(overBudget))...)
	}
	for _, snapshot := range s.Snapshots {
		for _, d := range (Witnesses{Snapshot: snapshot, Views: s.Views}).Surprises(slices.Concat(linted, ofSkills)...) {
			if s.Hides == nil || !s.Hides(d) {
				ofSkills = append(ofSkills, d)
			}
		}
	}
	if len(s.Views) == 1 {
		linted = WithoutOwnOrder(linted)
	}
	added := causes.once(Merge(manifest, nil, ofSkills, s.Snapshots...))
	found := slices.Concat(linted, added, ofCatalogs)
	model.SortDiagnostics(found)
	return found
}

// WithoutOwnOrder leaves out the findings that tell of skillbench's own order of layers, which no agent follows.
func WithoutOwnOrder(found []model.Diagnostic) []model.Diagnostic {
	return slices.DeleteFunc(slices.Clone(found), func(d model.Diagnostic) bool {
		return rule.Masked.Is(d.Rule) || rule.BrokenMask.Is(d.Rule)
	})
}

// notesOn yields each fault that an agent meets in a skill, with its finding. A skill that the agent does not read here
// is judged as if it lay in the agent's folder.
func (s Seen) notesOn(skill *model.Skill, view *survey.View) iter.Seq2[survey.Note, model.Diagnostic] {
	return func(yield func(survey.Note, model.Diagnostic) bool) {
		if skill.IsProtocol() {
			return // It is not meant for any agent.
		}
		var cell *survey.Copy
		if row, isSurveyed := s.Survey.RowOf(skill.Path); isSurveyed {
			cell = row.Cells[slices.Index(s.Survey.Views, view)]
		}
		if cell == nil {
			cell = view.Profile.InspectSkill(s.Survey.Env, skill)
		}
		for i, note := range cell.Notes {
			one := *cell
			one.Notes = cell.Notes[i : i+1]
			if found := view.Profile.Findings(&one, skill.Path); found != nil && !yield(note, found[0]) {
				return
			}
		}
	}
}

// ofCatalog makes one finding of those of the skills whose descriptions do not fit in a catalog.
func ofCatalog(view *survey.View, cut []model.Diagnostic) []model.Diagnostic {
	if len(cut) == 0 {
		return nil
	}
	model.SortDiagnostics(cut)
	d := cut[0]
	var others []model.Range
	for _, other := range cut[1:] {
		others = append(others, startOf(other))
		if other.Severity.Outranks(d.Severity) {
			d.Severity = other.Severity
		}
	}
	if others != nil {
		const format = "%s cuts or loses the descriptions of this skill and %s: the catalog needs %s %s, and %s %s"
		d.Message = fmt.Sprintf(format, view.Profile.Name, words.Count(len(others), "other"),
			words.Number(view.Catalog.Needed()), view.Catalog.Unit, isOverBudget, words.Number(view.Catalog.Budget))
	}
	d.Fingerprint = identityOfCatalog(view.Profile) + ":1"
	const remedy = "shorten descriptions or make skills manual-only in the budget table (press b on the Agents tab); " +
		"if users install only some of your plugins, check each with --plugin NAME"
	return []model.Diagnostic{d.WithRemedy(remedy).WithRelated(others...)}
}

// isOverBudget stands in each entry of a baseline that is about a whole catalog.
const isOverBudget = "is over its budget of"

// identityOfCatalog holds no path, since any new skill may change which one is cut first.
func identityOfCatalog(agent *survey.Profile) string {
	return hashOf(string(rule.AgentCuts) + "\x00" + agent.ID)
}

// withOneEntryPerCatalog migrates a baseline that has an entry for each skill that a catalog cuts.
func withOneEntryPerCatalog(stored Baseline) (migrated Baseline) {
	isHeld := map[*survey.Profile]bool{}
	for _, entry := range stored {
		at := slices.IndexFunc(agents.Profiles(), func(agent *survey.Profile) bool {
			return rule.AgentCuts.Is(entry.Rule) && strings.HasPrefix(entry.Message, agent.Name+" ") &&
				strings.Contains(entry.Message, isOverBudget)
		})
		if at < 0 {
			migrated = append(migrated, entry)
		} else if agent := agents.Profiles()[at]; !isHeld[agent] {
			isHeld[agent], entry.Fingerprint = true, identityOfCatalog(agent)+":"
			migrated = append(migrated, entry)
		}
	}
	return migrated
}
