package linting_test

import (
	"strings"
	"testing"

	"skillbench/internal/app/linting"
	"skillbench/internal/check/changes"
)

func TestACommentHidesCredentialsAndFits(t *testing.T) {
	const key = "AKIA" + "Q3EGRZ7XW2LM5TJB"
	report := linting.ChangesReport{Skills: []changes.Skill{
		{Name: "large", Change: changes.Added, Diff: strings.Repeat("+a line\n", 10_000)},
		{Name: "small", Change: changes.Changed, Diff: "+KEY=" + key + "\n"},
	}}
	comment := report.Markdown(true)
	if len(comment) > 65_536 || strings.Contains(comment, key) || !strings.Contains(comment, "+KEY=") ||
		!strings.Contains(comment, "| `large` | added |") || !strings.Contains(comment, "leaves out 1 of") {
		t.Errorf("the comment is\n%.2000s", comment)
	}
}
