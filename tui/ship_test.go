package tui

import (
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestInputsReachThePreviewAsTheyAreTyped(t *testing.T) {
	d := start(t, map[string]string{file: skill("a", "Greet {{who}}, not {{other}}.", "inputs: [{name: who, required: true, min: 3}]")}).resize(120, 30)
	d.shows("Greet {{who}},").press("=").typed("Al").press("enter").shows("who must be at least 3").typed("l").shows("→⟧All, not {{other}}.")
	d.press("enter c").shows("→⟧All")
}

func TestExportPreviewsAndWrites(t *testing.T) {
	d := example(t, 120, 40).press("j j x").typed("slack").press("enter").shows("loses the HTTP tool get_order", "manifest.json", `"command": "/track-order"`)
	d.press("w enter").shows("wrote 4 files")
	if !strings.Contains(testkit.Read(t, d.dir, "dist/track-order-slack/INSTALL.md"), "running app") {
		t.Error("the note is missing")
	}
	d.press("2").typed("/blog + /caveman").press("enter x").typed("terse").press("ctrl+s enter").shows("terse/SKILL.md", "blogger handles voice")
}
