// Package lint finds what is wrong with skills, and repairs what has one right
// answer. It adds to what loading reports, and is meant to be quiet.
package lint

import (
	"cmp"
	"slices"
	"sync"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

// RuleCount says how often one rule spoke with one severity, and in how many files.
type RuleCount struct {
	Rule     string         `json:"rule"`
	Severity model.Severity `json:"severity"`
	Count    int            `json:"count"`
	Files    int            `json:"files"`
}

// ByRule counts findings by rule, the gravest and then the commonest first.
func ByRule(found []model.Diagnostic) []RuleCount {
	var counts []RuleCount
	hasSpoken := map[model.Diagnostic]bool{}
	for _, d := range found {
		at := slices.IndexFunc(counts, func(c RuleCount) bool { return c.Rule == d.Rule && c.Severity == d.Severity })
		if at < 0 {
			at = len(counts)
			counts = append(counts, RuleCount{Rule: d.Rule, Severity: d.Severity})
		}
		counts[at].Count++
		if inFile := (model.Diagnostic{Path: d.Path, Rule: d.Rule, Severity: d.Severity}); !hasSpoken[inFile] {
			hasSpoken[inFile] = true
			counts[at].Files++
		}
	}
	slices.SortFunc(counts, func(a, b RuleCount) int {
		switch {
		case a.Severity.Outranks(b.Severity):
			return -1
		case b.Severity.Outranks(a.Severity):
			return 1
		}
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Rule, b.Rule))
	})
	return counts
}

// sayOnce keeps only the first hint about each unknown key or tool, and counts the others in it.
// Where the manifest has made such a rule graver, every place is kept, since each is then to be mended.
func sayOnce(found []model.Diagnostic) []model.Diagnostic {
	isHabit := func(d model.Diagnostic) bool {
		return d.Severity == model.Info && (rule.UnknownKey.Is(d.Rule) || rule.ToolUnknown.Is(d.Rule))
	}
	counts := map[string]int{}
	found = slices.DeleteFunc(found, func(d model.Diagnostic) bool {
		if !isHabit(d) {
			return false
		}
		counts[d.Message]++
		return counts[d.Message] > 1
	})
	for i, d := range found {
		if isHabit(d) && counts[d.Message] > 1 {
			found[i].Message += " (also in " + words.Count(counts[d.Message]-1, "other skill") + ")"
		}
	}
	return found
}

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
