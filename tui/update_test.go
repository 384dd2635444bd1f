package tui

import (
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
)

func TestAnOverrideIsMarkedMergedAndUndone(t *testing.T) {
	testkit.Program(t, "git")
	text := func(last string) string { return "---\nname: aim\ndescription: Sets a goal.\n---\n\n" + last + "\n" }
	const own, original = "own/aim/SKILL.md", "pack/aim/SKILL.md"
	d := start(t, map[string]string{
		"skillbench.yaml": "skills: [./pack]\nextensions: {skillbench: {project: [own]}}\n",
		"own/.keep":       "",
		original:          text("Aim."),
	}).resize(140, 40)
	endsIn := func(last string) {
		t.Helper()
		if saved := textfile.TextOf(filepath.Join(d.dir, own)); !strings.HasSuffix(saved, "\n\n"+last+"\n") {
			t.Fatalf("the override holds %q", saved)
		}
	}
	d.press("O").hides("↓")
	d.write(map[string]string{own: text("Aim low."), original: text("Aim high.")}).shows("↓")
	d.click("Copies").shows("Yours, since the base", "+Aim low.", "Theirs, since the base", "+Aim high.")
	d.press("J").shows("Conflict 1 of 1", "Aim low.", "│ Aim high.")
	d.press("n")
	endsIn("Aim low.")
	d.press("J t").shows("-Aim low.", "+Aim high.").press("y").hides("↓")
	endsIn("Aim high.")
	d.press("u enter").shows("↓")
	endsIn("Aim low.")
}
