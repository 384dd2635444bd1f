package agents

import (
	"fmt"
	"slices"
	"testing"

	"skillbench/internal/agents/opencode"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

func TestCopiesOfOneNameCostLikeDistinctNames(t *testing.T) {
	const count = 1500
	survey := func(name func(i int) string) (s *survey.Survey, bytes uint64) {
		files := map[string]string{".git/HEAD": ""}
		for i := range count {
			files[fmt.Sprintf(".agents/skills/s%d/SKILL.md", i)] = testkit.Skill(name(i), "Body.")
		}
		home := t.TempDir()
		env := survey.Env{
			Place:   paths.Place{Dir: testkit.Dir(t, files), Home: home},
			Getenv:  func(string) string { return "" },
			Options: []string{"etc=" + home},
		}
		bytes = testkit.Allocated(func() { s = survey.Take(env, nil, opencode.Profile) })
		return s, bytes
	}
	_, distinct := survey(func(i int) string { return fmt.Sprint("s", i) })
	copies, same := survey(func(int) string { return "s" })
	if same > distinct*5/4 {
		t.Errorf("copies allocate %d bytes, and distinct names %d", same, distinct)
	}
	shown := copies.Views[0].Find("s")
	rivals := slices.Collect(shown.Rivals())
	if len(rivals) != count-1 || shown.RivalCount() != count-1 || slices.Contains(rivals, shown) {
		t.Errorf("got %d rivals, counted as %d", len(rivals), shown.RivalCount())
	}
}
