package lint

import (
	"path/filepath"

	"skillbench/internal/base/rule"
	"skillbench/internal/format/evalfile"
)

// checkEvals reports what the reader of eval files finds. It runs after checkPages, which lists the skill's files.
func checkEvals(s *subject) {
	counts, told := map[string]int{}, map[string]bool{}
	for _, fault := range evalfile.ReadAmong(s.Skill, s.files.all).Faults {
		if rule.EvalInput.Is(fault.Rule) {
			if told[fault.Message] {
				continue // Several cases name the one file.
			}
			told[fault.Message] = true
		}
		if counts[fault.Rule]++; counts[fault.Rule] <= mostPerRule {
			s.report(fault, filepath.Base(fault.Path)+" "+gist(fault.Message))
		}
	}
}
