package app

import (
	"errors"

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

// PlanFixes returns the fix of each skill that has fixable findings. It writes nothing.
func PlanFixes(skills []*model.Skill, manifest *layers.Manifest) []Fix {
	var fixes []Fix
	for _, skill := range skills {
		repair, changes := lint.Fix(skill, manifest)
		if changes || len(repair.Left) > 0 {
			fixes = append(fixes, Fix{Repair: repair, Changes: changes})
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
