package inspect

import (
	"path/filepath"

	"skillbench/internal/base/diff"
	"skillbench/internal/format/override"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// DiffReport compares each masked copy of a skill with the winner.
type DiffReport struct {
	Masked []Comparison `json:"masked"`
	// Folded compares each identical copy and mirror with the copy that it repeats.
	Folded []Comparison `json:"folded"`
	Name   string       `json:"-"`
}

// Comparison is a masked copy, with the diff from it to the winner.
type Comparison struct {
	Masked
	Diff string `json:"diff"`
}

// Diff compares the copies of an entry.
func Diff(s *layers.Snapshot, entry *layers.Entry) (DiffReport, error) {
	report := DiffReport{Name: entry.Skill.Name}
	for i, masked := range summarize(entry).Masked {
		unified, err := Compare(s, entry.Masked[i], entry.Copy)
		if err != nil {
			return DiffReport{}, err
		}
		report.Masked = append(report.Masked, Comparison{Masked: masked, Diff: unified})
	}
	for _, repeat := range entry.Repeats {
		if repeat.Kind == layers.Translation {
			continue
		}
		unified, err := Compare(s, repeat.Copy, entry.Shown(repeat.Copy))
		if err != nil {
			return DiffReport{}, err
		}
		report.Folded = append(report.Folded, Comparison{Masked: Masked{Copy: CopyOf(repeat.Copy)}, Diff: unified})
	}
	return report, nil
}

// Compare returns the unified diff from one copy's text and resources to another's, or "" if they read the same.
func Compare(s *layers.Snapshot, from, to layers.Copy) (string, error) {
	before, err := from.Skill.Contents()
	if err != nil {
		return "", err
	}
	after, err := to.Skill.Contents()
	if err != nil {
		return "", err
	}
	fromName, toName := query.Place(s).Short(from.Skill.Path), query.Place(s).Short(to.Skill.Path)
	was, is := override.ResourcesOf(from.Skill), override.ResourcesOf(to.Skill)
	ofResources := override.Diff(filepath.Dir(fromName), filepath.Dir(toName), was, is)
	return diff.Unified(fromName, toName, before.Text, after.Text) + ofResources, nil
}
