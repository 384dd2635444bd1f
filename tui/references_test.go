package tui

import (
	"strings"
	"testing"
)

const shipFile = "skills/ship/SKILL.md"

func callingSkills(t *testing.T) *driver {
	return start(t, map[string]string{
		"skills/a/SKILL.md": skill("a", "Tag the build."),
		shipFile:            skill("ship", "Run /a first."),
	}).resize(80, 24)
}

func TestTheRefsPageLeadsToEachLine(t *testing.T) {
	d := callingSkills(t).write(map[string]string{"skills/a/more.md": "\nUse the `shipp` skill.\n"})
	d.press("C").shows("shipp: not found; did you mean ship?", "Used by · 1", "SKILL.md:6 Run /a first.")
	d.click("more.md:2").shows("ctrl+s save", "Use the `shipp` skill.")
}

func TestARenameIsShownMadeAndUndone(t *testing.T) {
	d := callingSkills(t).press("R").typed("udit").press("enter").shows("Rename a to audit", "2 places in 2 files", "+name: audit")
	d.press("y").shows("renamed a to audit").holds(shipFile, skill("ship", "Run /audit first."))
	d.press("U enter").shows("undid the rename of a to audit").holds(shipFile, skill("ship", "Run /a first."))
}

func TestSavingANewNameOffersTheRest(t *testing.T) {
	d := callingSkills(t).press("e down end").typed("udit").press("ctrl+s").shows("Rename a to audit")
	d.press("y").holds(shipFile, skill("ship", "Run /audit first.")).shows("ctrl+s save", "name: audit")
	want := strings.Replace(skill("a", "Tag the build."), "name: a", "name: audit", 1) + "More."
	d.press("ctrl+end").typed("More.").press("ctrl+s").holds("skills/audit/SKILL.md", want)
}

func TestDeletionAndExportNameWhatDangles(t *testing.T) {
	d := callingSkills(t).press("d").shows("ship still calls a, at skills/ship/SKILL.md:6").press("n")
	d.press("down x enter").shows("the skill a, which is called at")
}

func TestOneKeyCreatesTheFileOfADeadLink(t *testing.T) {
	linking := func(target string) *driver {
		return start(t, map[string]string{file: skill("a", "See [it]("+target+").")}).resize(80, 24)
	}
	const made = "skills/a/references/red-builds.md"
	linking("references/red-builds.md#top").press("4 n").
		shows("# Red builds", "ctrl+s save").holds(made, "# Red builds\n\n")
	linking("references/red-builds.md").press("e ctrl+end up ctrl+l").shows("# Red builds").holds(made, "# Red builds\n\n")
	linking("../../out.md").press("4 n").shows("lies outside the folder of a")
}
