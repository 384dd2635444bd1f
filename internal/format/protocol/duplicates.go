package protocol

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/base/words"
)

// CheckNew refuses an issue if another one says the same of the same skills. Letter case, spacing, the closing
// punctuation and the order of the skills do not count.
func CheckNew(issues []Issue, issue Issue) error {
	for _, other := range issues {
		if other.ID == issue.ID || other.gist() != issue.gist() {
			continue
		}
		if other.Status == Fixed {
			return fmt.Errorf("issue %d says this already, and is marked fixed; if the problem is back, "+
				"reopen the issue with: skillbench issues set %d open", other.ID, other.ID)
		}
		return fmt.Errorf("issue %d says this already; add to it with: skillbench issues edit %d", other.ID, other.ID)
	}
	return nil
}

// gist is the same for issues that say the same.
func (i Issue) gist() string {
	skills := Issue{Skill: strings.ToLower(i.Skill)}.Skills()
	slices.Sort(skills)
	text := words.OneLine(strings.ToLower(i.Issue))
	return strings.Join(skills, ",") + "\n" + strings.TrimRight(text, ".!? ")
}
