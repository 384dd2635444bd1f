package agents_test

import (
	"strings"
	"testing"

	"skillbench/internal/agents"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

func TestUsedByPutsTheAgentWithMostSkillsFirst(t *testing.T) {
	a, b := testkit.Skill("a", "Work."), testkit.Skill("b", "Rest.")
	for _, example := range []struct {
		want  string
		files map[string]string
	}{
		{want: "", files: map[string]string{"skills/a/SKILL.md": a, ".github/workflows/ci.yml": ""}},
		{want: "codex", files: map[string]string{"AGENTS.md": "Rules.\n"}},
		{want: "gemini-cli opencode", files: map[string]string{"pkg/GEMINI.md": "Rules.\n", "opencode.json": "{}"}},
		{want: "pi claude-code", files: map[string]string{"CLAUDE.md": "Rules.\n", ".pi/skills/a/SKILL.md": a}},
		{want: "claude-code codex", files: map[string]string{
			".claude-plugin/plugin.json": `{"name": "kit"}`, "skills/a/SKILL.md": a, "skills/b/SKILL.md": b,
			".agents/skills/c/SKILL.md": testkit.Skill("c", "Play."),
		}},
	} {
		example.files[".git/HEAD"] = "ref: refs/heads/main\n"
		home := testkit.Dir(t, map[string]string{".copilot/copilot-instructions.md": "Rules.\n"})
		s, err := layers.Load(layers.Options{Dir: testkit.Dir(t, example.files), Home: home})
		testkit.Must(t, err)
		var ids []string
		for _, p := range agents.UsedBy(s) {
			ids = append(ids, p.ID)
		}
		if got := strings.Join(ids, " "); got != example.want {
			t.Errorf("%v uses %q, want %q", example.files, got, example.want)
		}
	}
}
