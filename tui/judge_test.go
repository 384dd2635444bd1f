package tui

import (
	"testing"

	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

func TestAnInstalledAgentJudgesOnlyAfterAYes(t *testing.T) {
	asked := t.TempDir() + "/asked"
	const answer = `echo '{"type": "result", "result": "{\"tensions\": []}"}'`
	d := start(t, map[string]string{
		".git/HEAD":           "ref: refs/heads/main\n",
		"skills/one/SKILL.md": testkit.Skill("one", "Bring an apple."),
		"skills/two/SKILL.md": testkit.Skill("two", "Sing a song."),
	}).resize(160, 45).press("2").typed("/one + /two").press("enter")
	d.env["PATH"] = testkit.FakeProgram(t, "claude", ": >"+asked+"\n"+answer)
	d.press("J").shows("your own account with Claude Code").press("enter")
	if paths.Exists(asked) {
		t.Fatal("the agent was started without a yes")
	}
	d.press("J y").shows("Claude Code found 0 tensions")
}
