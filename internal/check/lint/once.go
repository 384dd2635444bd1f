package lint

import (
	"slices"

	"skillbench/internal/base/rule"
	"skillbench/internal/base/words"
	"skillbench/model"
)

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
