package lint

import (
	"fmt"
	"unicode/utf8"

	"skillbench/internal/spelling"
	"skillbench/model"
)

// usesSIP is false for a skill whose domain the manifest declares, as its author promised nothing.
func (s *subject) usesSIP() bool { return s.SIP.Declared && !s.SIP.FromManifest }

func checkDeclaration(s *subject) {
	const limit = 1000
	if !s.usesSIP() {
		return
	}
	if n := utf8.RuneCountInString(s.Description); n >= limit && n <= model.MaxDescriptionLength {
		s.atKey("sip-description", "description", fmt.Sprintf("the description has %s characters; SIP wants under 1,000", spelling.Number(n)))
	}
	var missing []string
	for _, key := range []string{"domain", "composable", "yields_to"} {
		if s.Fields.Field(key) == nil && s.Fields.Field("metadata", key) == nil {
			missing = append(missing, key)
		}
	}
	if len(missing) > 0 {
		s.atKey("sip-incomplete", "domain", "the skill uses SIP but does not declare "+spelling.And(missing))
	}
}
