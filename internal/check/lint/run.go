package lint

import (
	"skillbench/internal/base/rule"
	"skillbench/internal/format/runspec"
)

// checkRun reports what run would refuse, from the same decoding that the engine uses.
func checkRun(s *subject) {
	refusals := runspec.Refusals(s.Skill, s.manifest)
	for _, refusal := range refusals[:min(len(refusals), mostPerRule)] {
		s.report(s.atLine(refusal.Line).Finding(rule.RunRefused, refusal.Message), gist(refusal.Message))
	}
}
