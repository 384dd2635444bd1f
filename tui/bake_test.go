package tui

import (
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestBakePreviewsWritesAndGuardsEdits(t *testing.T) {
	d := start(t, map[string]string{file: skill("a", "Greet.")}).resize(80, 24)
	bake := func() { d.press("B").typed("terse").press("tab tab").typed(".claude/skills").press("ctrl+s") }
	d.press("2").typed("/blog | /caveman").press("enter")
	bake()
	d.shows("would bake /blog | /caveman", "no separate context").press("w").shows("read by Claude Code").press("enter")
	const path = ".claude/skills/terse/SKILL.md"
	baked := testkit.Read(t, d.dir, path)
	if !strings.Contains(baked, "## Stage 2: caveman") {
		t.Errorf("SKILL.md is %q", baked)
	}

	testkit.Write(t, d.dir, map[string]string{path: baked + "Mine.\n"})
	bake()
	d.shows("would overwrite the edits in SKILL.md").press("enter")
	if testkit.Read(t, d.dir, path) == baked {
		t.Error("enter overwrote an edit")
	}
	bake()
	d.press("o").shows("overwrote the edits")
	if testkit.Read(t, d.dir, path) != baked {
		t.Error("the edit was not overwritten on request")
	}
}

func TestBakeWaitsForAContestToBeSettled(t *testing.T) {
	d := start(t, map[string]string{file: skill("a", "Be short.", "domain: density")})
	d.press("2").typed("/a + /caveman").press("enter B").shows("press s to choose which wins")
	d.press("s B").shows("Bake into one skill")
}
