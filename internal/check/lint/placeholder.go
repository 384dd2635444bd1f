package lint

import (
	"strings"

	"skillbench/internal/base/rule"
	"skillbench/internal/format/starter"
)

// checkPlaceholders finds what is left of the text that a new skill starts with.
func checkPlaceholders(s *subject) {
	// The name may have changed since, so it is taken from the description.
	rest, startsAlike := strings.CutPrefix(s.Description, starter.DescriptionStart)
	if name, _, _ := strings.Cut(rest, ". "); startsAlike && s.Description == starter.Description(name) {
		s.reportKey(rule.Placeholder, "description", "the description is still the placeholder of a new skill")
	}
	for _, prompt := range starter.Prompts {
		if at := strings.Index(s.body, prompt); at >= 0 && !s.isInCodeBlock(at) {
			s.report(s.inBody(at, prompt).Finding(rule.Placeholder, "this is still the placeholder text of a new skill"), "")
			return
		}
	}
}
