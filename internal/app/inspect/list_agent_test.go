package inspect

import (
	"fmt"
	"testing"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

func TestARowNamesAtMostFiftyRivals(t *testing.T) {
	files := map[string]string{".git/HEAD": ""}
	for i := range 60 {
		files[fmt.Sprintf(".agents/skills/s%d/SKILL.md", i)] = testkit.Skill("same", "Body.")
	}
	home := t.TempDir()
	codex, _ := agents.ProfileOf("codex")
	view := codex.Load(survey.Env{
		Place:   paths.Place{Dir: testkit.Dir(t, files), Home: home},
		Getenv:  func(string) string { return "" },
		Options: []string{"etc=" + home},
	})
	if row := describeForAgent(view.Skills[0], true); len(row.Rivals) != 50 || row.MoreRivals != 9 {
		t.Errorf("got %d rivals and %d more", len(row.Rivals), row.MoreRivals)
	}
}
