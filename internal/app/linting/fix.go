package linting

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/base/changeset"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/check/calls"
	"skillbench/internal/check/lint"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
)

// Fix is what can be repaired in one skill, and what has to be left.
type Fix struct {
	lint.Repair
	// Changes is false if every fixable finding has to be left.
	Changes bool
	// Applied is set once the repair is on disk.
	Applied bool
	// Follows is set in an identical copy, to the file whose repair this one repeats. That repair comes first.
	Follows string
}

// PlanFixes returns the fix of each file of the skills that has fixable findings, and the same fix for the identical
// copies that the project has of that file. If any rules are given as only, no other is repaired. It writes nothing.
func PlanFixes(project *layers.Snapshot, skills []*model.Skill, manifest *layers.Manifest, only ...string) []Fix {
	var fixes []Fix
	isPlanned := map[string]bool{} // Skills without folders of their own may link to the same page.
	add := func(repair lint.Repair) {
		if len(repair.Rules)+len(repair.Left) == 0 || isPlanned[paths.Real(repair.Path)] {
			return
		}
		fix := Fix{Repair: repair, Changes: len(repair.Rules) > 0}
		isPlanned[paths.Real(repair.Path)] = true
		fixes = append(fixes, fix)
		if !fix.Changes || repair.IsNew {
			return
		}
		for _, twin := range query.Twins(project, repair.Path, repair.Before) {
			if !isPlanned[paths.Real(twin)] {
				isPlanned[paths.Real(twin)] = true
				fixes = append(fixes, Fix{Repair: repair.For(twin), Changes: true, Follows: repair.Path})
			}
		}
	}
	resolver := calls.NewResolver(project, calls.Surroundings(project)...)
	for _, skill := range skills {
		repair, _ := lint.Fix(skill, manifest, resolver, only...)
		add(repair)
		for _, repair := range lint.FixResources(skill, manifest, resolver, only...) {
			add(repair)
		}
		add(lint.FixPolicy(project, skill, manifest, only...))
	}
	return fixes
}

// leaveGenerated takes back each repair of a file that is generated from a template, which would undo it.
func leaveGenerated(fixes []Fix) {
	for i, fix := range fixes {
		if file, _ := app.GeneratedAt(fix.Path, 1); fix.Changes && fix.Follows == "" && file.Template != "" {
			reason := fmt.Errorf("the file is generated; make the repair in %s", filepath.Base(file.Template))
			fixes[i].Changes, fixes[i].Rules, fixes[i].Left = false, nil, append(fix.Left, reason)
			for next := i + 1; next < len(fixes) && fixes[next].Follows != ""; next++ {
				fixes[next].Changes, fixes[next].Rules = false, nil
			}
		}
	}
}

// ApplyFixes writes each repair, together with those that follow it, and marks them as applied.
// One that fails does not stop the others, but an interrupt does. One undo takes all of them back.
func ApplyFixes(fixes []Fix, getenv app.Getenv) error {
	var series changeset.Series
	defer func(all []Fix) { series.Close(titleOfRepairs(all), getenv) }(fixes)
	var failures []error
	for len(fixes) > 0 {
		count := 1
		for count < len(fixes) && fixes[count].Follows != "" {
			count++
		}
		err := applyTogether(&series, fixes[:count], getenv)
		failures, fixes = append(failures, err), fixes[count:]
		if errors.Is(err, changeset.ErrInterrupted) {
			break
		}
	}
	return errors.Join(failures...)
}

func titleOfRepairs(fixes []Fix) string {
	applied := slices.DeleteFunc(slices.Clone(fixes), func(fix Fix) bool { return !fix.Applied })
	if len(applied) == 1 {
		return "the repair of " + applied[0].Path
	}
	return "the repair of " + words.Count(len(applied), "file")
}

func applyTogether(series *changeset.Series, fixes []Fix, getenv app.Getenv) error {
	if !fixes[0].Changes {
		return nil
	}
	set := changeset.Set{Title: "the repair of " + fixes[0].Path}
	for _, fix := range fixes {
		fix.AddTo(&set)
	}
	err := series.Apply(&set, getenv)
	for i := range fixes {
		fixes[i].Applied = err == nil
	}
	return err
}
