package agents

import (
	"strings"
	"testing"

	"skillbench/internal/agents/claude"
	"skillbench/internal/agents/codex"
	"skillbench/internal/agents/pi"
	"skillbench/internal/dev/testkit"
)

// The expectations in this file are what the real agents did where agents --verify found a difference.

func TestClaudeSortsCommandsWithoutRegardToCase(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		".git/HEAD":                   "",
		".claude/commands/README.md":  "R",
		".claude/commands/git/pr.md":  "G",
		".claude/commands/review.md":  "V",
		".claude/commands/focused.md": "F",
	})
	wantEntries(t, claude.Profile.Load(envIn(dir)), "- focused: F", "- git:pr: G", "- README: R", "- review: V")
}

func TestLongRootsTakeOfCodexsBudget(t *testing.T) {
	const line = len("- a: (file: r0/a/SKILL.md)\n")
	for table, want := range map[int]int{142: 0, 143: 1, 146: 1, 147: 2, 282: 35} {
		dir := shortDir(t) + "/"
		dir += strings.Repeat("p", table-len("- `r0` = `"+dir+"/.agents/skills`\n"))
		testkit.Write(t, dir, map[string]string{".agents/skills/a/SKILL.md": described("a", "d")})
		env := envIn(dir)
		env.Options = append(env.Options, "config=skills.bundled.enabled=false")
		catalog := codex.Profile.Load(env).Catalog
		if want += (line + 3) / 4; catalog.Cost != want || catalog.Demand(1) != want {
			t.Errorf("with a table of %d bytes: got %d and %d, want %d", table, catalog.Cost, catalog.Demand(1), want)
		}
	}
}

func TestPiSkipsAProjectThatIsNotTrusted(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"project/.pi/skills/a/SKILL.md":     described("a", "d"),
		"project/.agents/skills/b/SKILL.md": described("b", "d"),
		".pi/agent/skills/c/SKILL.md":       described("c", "d"),
	})
	env := envIn(dir)
	env.Dir += "/project"
	env.Options = []string{"trusted=no"}
	if skills := pi.Profile.Load(env).Skills; len(skills) != 1 || skills[0].Name != "c" {
		t.Errorf("got %d skills, want only the user's", len(skills))
	}
}
