package app

import (
	"errors"
	"slices"

	"skillbench/internal/check/lint"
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
}

// PlanFixes returns the fix of each file of the skills that has fixable findings. It writes nothing.
func PlanFixes(skills []*model.Skill, manifest *layers.Manifest) []Fix {
	var fixes []Fix
	for _, skill := range skills {
		repair, changes := lint.Fix(skill, manifest)
		if changes || len(repair.Left) > 0 {
			fixes = append(fixes, Fix{Repair: repair, Changes: changes})
		}
		for _, repair := range lint.FixResources(skill, manifest) {
			// Skills without folders of their own may link to the same page.
			if !slices.ContainsFunc(fixes, func(fix Fix) bool { return fix.Path == repair.Path }) {
				fixes = append(fixes, Fix{Repair: repair, Changes: len(repair.Rules) > 0})
			}
		}
	}
	return fixes
}

// ApplyFixes writes each repair and marks it as applied. One that fails does not stop the others.
func ApplyFixes(fixes []Fix, getenv Getenv) error {
	var failures []error
	for i, fix := range fixes {
		if fix.Changes {
			err := fix.Apply(getenv)
			fixes[i].Applied = err == nil
			failures = append(failures, err)
		}
	}
	return errors.Join(failures...)
}
