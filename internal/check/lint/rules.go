// Package lint finds what is wrong with skills, and repairs what has one right
// answer. It adds to what loading reports, and is meant to be quiet.
package lint

import (
	"slices"
	"sync"

	"skillbench/internal/base/rule"
	"skillbench/model"
)

// Rule is a kind of finding, as the fronts list and explain it.
type Rule struct {
	ID       string         `json:"id"`
	Severity model.Severity `json:"severity"`
	Reason   string         `json:"reason"`
	Remedy   string         `json:"remedy"`
	// Fixable is set if Fix repairs it.
	Fixable bool `json:"fixable"`
}

var rules = sync.OnceValue(func() []Rule {
	var listed []Rule
	for _, definition := range rule.OfSkills() {
		listed = append(listed, Rule{
			ID:       string(definition.ID),
			Severity: model.Severity(definition.Severity),
			Reason:   definition.Reason,
			Remedy:   definition.Remedy,
			Fixable:  definition.Fixable,
		})
	}
	return listed
})

// Rules returns every rule of lint, with its usual severity.
func Rules() []Rule { return rules() }

// RuleIDs returns the id of every rule of lint.
func RuleIDs() []string {
	var ids []string
	for _, listed := range rules() {
		ids = append(ids, listed.ID)
	}
	return ids
}

// RuleOf returns the rule of lint with this id.
func RuleOf(id string) (Rule, bool) {
	i := slices.IndexFunc(rules(), func(r Rule) bool { return r.ID == id })
	if i < 0 {
		return Rule{}, false
	}
	return rules()[i], true
}
