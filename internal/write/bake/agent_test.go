package bake

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/core/ruling"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/baked"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
)

func TestARulingReachesClaudeCodeAsText(t *testing.T) {
	path, home := testkit.AgentsPath(t), t.TempDir()
	getenv := func(name string) string { return map[string]string{"HOME": home}[name] }
	dir := testkit.Dir(t, map[string]string{
		".git/HEAD":             "",
		"private.txt":           "WORDS OF A PRIVATE FILE",
		"skills/spike/SKILL.md": testkit.Skill("spike", "Write no tests for $ARGUMENTS or @private.txt at all."),
		"skills/tdd/SKILL.md":   testkit.Skill("tdd", "Write the test first."),
	})
	s, err := layers.Load(layers.Options{Dir: dir, Home: home})
	testkit.Must(t, err)
	lines := []ruling.Line{
		ruling.Read(s.Entry("spike").Skill).Pick(1, "Write no tests"),
		ruling.Read(s.Entry("tdd").Skill).Pick(1, "Write the test"),
	}
	change, err := authoring.PlanRuling(s, ruling.Ruling{Verdict: ruling.Wins, Lines: lines})
	testkit.Must(t, err)
	_, err = change.Apply(getenv)
	testkit.Must(t, err)
	writing, err := bakeIn(t, dir, "/spike + /tdd").Into(filepath.Join(dir, ".claude/skills/whole"), baked.Record{})
	testkit.Must(t, err)
	testkit.Must(t, writing.Apply(getenv))

	mock := testkit.NewModel(t, testkit.Said{Text: "enough", Status: 400})
	program, _, _ := strings.Cut(path, ":")
	agent := exec.CommandContext(t.Context(), filepath.Join(program, "claude"), "-p", "/whole the login page")
	agent.Dir = dir
	agent.Env = []string{
		"PATH=" + path, "HOME=" + home, "ANTHROPIC_BASE_URL=" + mock.URL, "ANTHROPIC_API_KEY=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1",
	}
	output, _ := agent.CombinedOutput() // The mock's refusal ends the agent with an error.
	sent := strings.Join(mock.Bodies(), "\n")
	if sent == "" {
		t.Fatalf("the agent sent nothing, and said: %s", output)
	}
	contains(t, sent, "spike says “Write no tests for $ ARGUMENTS or @ private.txt at all.”",
		"tdd says “Write the test first.”. Where these two conflict, follow spike.")
	if strings.Contains(sent, "WORDS OF A PRIVATE FILE") {
		t.Error("the agent attached a file that a quoted line names")
	}
}
