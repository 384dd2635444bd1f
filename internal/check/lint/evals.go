package lint

import (
	"path/filepath"

	"skillbench/internal/format/evalfile"
)

// checkEvals reports what the reader of eval files finds. It runs after checkPages, which lists the skill's files.
func checkEvals(s *subject) {
	counts := map[string]int{}
	for _, fault := range evalfile.ReadAmong(s.Skill, s.files.all).Faults {
		if counts[fault.Rule]++; counts[fault.Rule] <= mostPerRule {
			s.report(fault, filepath.Base(fault.Path)+" "+gist(fault.Message))
		}
	}
}
