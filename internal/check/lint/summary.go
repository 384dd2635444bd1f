package lint

import (
	"cmp"
	"slices"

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
