package tui

import (
	"strings"
	"testing"
)

func TestASlowPreviewDoesNotHoldTheSelection(t *testing.T) {
	d := start(t, map[string]string{
		"skills/a/SKILL.md":  skill("a", "FIRST-BODY"),
		"skills/b/SKILL.md":  skill("b", strings.Repeat(">", 100)+" deep"),
		"skills/b2/SKILL.md": skill("b2", "THIRD-BODY"),
	}).resize(120, 30).press("f f")
	_, slow := d.m.Update(keyOf("j"))
	d.press("j").shows("THIRD-BODY")
	d.drain(slow)
	d.shows("THIRD-BODY").press("k").shows("Shown as plain text, since this part is nested too", ">>> deep")
}

func TestASlowPreviewDoesNotHoldTheEditor(t *testing.T) {
	d := editing(t, skill("a", "Body."))
	_, slow := d.m.Update(keyOf("f2"))
	d.press("f2").shows("Stage 1")
	d.drain(slow)
	d.shows("Stage 1")
}

func TestASlowPlanDoesNotHoldCompose(t *testing.T) {
	d := start(t, map[string]string{
		"skills/a/SKILL.md":  skill("a", "FIRST-BODY"),
		"skills/ab/SKILL.md": skill("ab", "SECOND-BODY"),
	}).resize(120, 30).press("2 /")
	_, slow := d.m.Update(keyOf("a"))
	d.press("b").shows("SECOND-BODY")
	d.drain(slow)
	d.shows("SECOND-BODY")
}
