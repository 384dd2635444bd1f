package tui

import (
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestAnAgentIsVerifiedFromTheTab(t *testing.T) {
	d := start(t, agentFiles())
	d.env["PATH"] = testkit.FakeClaude(t, "", "- deploy: Another text.")
	d.press("3").shows("Claude Code 2.1.358 · not verified here")
	d.press("v").shows("differs", "Claude Code 9.9.9 lists 1 skill", "-- deploy: ").press("y")
	if !strings.Contains(d.copied, "\n+- deploy: Another text.\n") {
		t.Errorf("the copied diff is %q", d.copied)
	}
	d.press("esc").shows("Claude Code 2.1.358 · differed from 9.9.9")
	d.env["PATH"] = ""
	d.press("l v").shows("missing", "Codex is not installed")
}
