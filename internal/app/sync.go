package app

import (
	"maps"
	"path/filepath"
	"slices"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/format/override"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
)

// SyncReport is a way, or each way, to bring the copies of a skill together.
type SyncReport struct {
	Name    string       `json:"name"`
	Choices []SyncChoice `json:"choices"`
	Applied bool         `json:"applied"`
	Message string       `json:"message"`
	Notes   []string     `json:"notes"`
}

// SyncChoice is what happens if one copy is kept.
type SyncChoice struct {
	From  string   `json:"from"`
	Diff  string   `json:"diff"`
	Notes []string `json:"notes"`

	Change authoring.Sync `json:"-"`
}

// PlanSync plans to make the project's copies of a skill the same as the one at from, which is its file or its folder.
// If from is "", it plans that for each copy that differs from the ones before it. It writes nothing.
func PlanSync(s *layers.Snapshot, entry *layers.Entry, from string) (SyncReport, error) {
	report, place := SyncReport{Name: entry.Skill.Name}, query.Place(s)
	var planned []*model.Skill
	var folders []string
	for _, c := range authoring.SyncedCopies(s, entry) {
		folders = append(folders, place.Short(filepath.Dir(c.Skill.Path)))
		named := paths.Real(place.Abs(from))
		isNamed := named == paths.Real(c.Skill.Path) || named == c.Skill.Dir()
		isAlike := func(other *model.Skill) bool { return haveSameFiles(c.Skill, other) }
		if from != "" && !isNamed || slices.ContainsFunc(planned, isAlike) {
			continue
		}
		planned = append(planned, c.Skill)
		change, err := authoring.PlanSync(s, entry, c.Skill)
		if err != nil {
			return SyncReport{}, err
		}
		if change.Files() > 0 {
			choice := SyncChoice{From: c.Skill.Path, Diff: change.Diff(), Notes: change.Notes, Change: change}
			report.Choices = append(report.Choices, choice)
		} else {
			report.Notes = append(report.Notes, change.Notes...)
		}
	}
	switch {
	case len(folders) < 2:
		report.Message = "the project does not keep " + report.Name + " in the folders of several agents"
	case planned == nil:
		return SyncReport{}, BadRequest("%s is no copy of %s; its copies are %s", from, report.Name, words.And(folders))
	case report.Choices == nil:
		report.Message = "there is nothing to copy between " + words.And(folders)
	}
	return report, nil
}

// haveSameFiles compares the bytes, and then the run bits.
func haveSameFiles(a, b *model.Skill) bool {
	// PlanSync reports a copy that cannot be read.
	ofA, _ := a.Hashes()
	ofB, _ := b.Hashes()
	return ofA.File == ofB.File && maps.Equal(ofA.Resources, ofB.Resources) &&
		maps.EqualFunc(override.ResourcesOf(a), override.ResourcesOf(b), (*override.File).Same)
}
