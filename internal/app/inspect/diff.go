package inspect

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"skillbench/internal/base/diff"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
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
	unified := diff.Unified(fromName, toName, before.Text, after.Text)
	was, is := resourceTexts(from.Skill), resourceTexts(to.Skill)
	all := maps.Clone(was)
	maps.Copy(all, is)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		fromPath := filepath.Join(filepath.Dir(fromName), path)
		toPath := filepath.Join(filepath.Dir(toName), path)
		unified += diff.Unified(fromPath, toPath, was[path], is[path])
	}
	return unified, nil
}

// resourceTexts returns the text of each resource. One that is empty, binary or unreadable gets a line that says so.
func resourceTexts(skill *model.Skill) map[string]string {
	resources, _ := skill.Resources() // A folder that cannot be listed has nothing to compare.
	texts := map[string]string{}
	for _, r := range resources {
		data, err := r.Read()
		texts[r.Path] = textfile.ToLF(string(data))
		if err != nil {
			texts[r.Path] = "(not read)\n"
		} else if len(data) == 0 || len(data) > textfile.MaxSize || !utf8.Valid(data) {
			texts[r.Path] = fmt.Sprintf("(%d bytes, SHA-256 %s)\n", len(data), textfile.Hash(data))
		}
	}
	return texts
}
