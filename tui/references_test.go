package tui

import "testing"

const shipFile = "skills/ship/SKILL.md"

func callingSkills(t *testing.T) *driver {
	return start(t, map[string]string{
		"skills/a/SKILL.md": skill("a", "Tag the build."),
		shipFile:            skill("ship", "Run /a first."),
	}).resize(80, 24)
}

func TestTheRefsPageLeadsToEachLine(t *testing.T) {
	d := callingSkills(t).write(map[string]string{"skills/a/more.md": "\nUse the `shipp` skill.\n"})
	d.press("C").shows("shipp: not found; did you mean ship?", "Used by · 1", "SKILL.md:5 Run /a first.")
	d.click("more.md:2").shows("ctrl+s save", "Use the `shipp` skill.")
}

func TestARenameIsShownMadeAndUndone(t *testing.T) {
	d := callingSkills(t).press("R").typed("udit").press("enter").shows("Rename a to audit", "+Run /audit first.")
	d.press("y").shows("renamed a to audit").holds(shipFile, skill("ship", "Run /audit first."))
	d.press("U").shows("audit is a again").holds(shipFile, skill("ship", "Run /a first."))
}

func TestSavingANewNameOffersTheRest(t *testing.T) {
	d := callingSkills(t).press("e down end").typed("udit").press("ctrl+s").shows("Rename a to audit")
	d.press("y").holds(shipFile, skill("ship", "Run /audit first.")).shows("ctrl+s save", "name: audit")
	d.typed("#").press("backspace ctrl+s").holds("skills/audit/SKILL.md", skill("audit", "Tag the build."))
}

func TestDeletionAndExportNameWhatDangles(t *testing.T) {
	d := callingSkills(t).press("d").shows("ship still calls a, at skills/ship/SKILL.md:5").press("n")
	d.press("down x enter").shows("the skill a, which is called at")
}

func TestOneKeyCreatesTheFileOfADeadLink(t *testing.T) {
	linking := func(target string) *driver {
		return start(t, map[string]string{file: skill("a", "See [it]("+target+").")}).resize(80, 24)
	}
	const made = "skills/a/references/red-builds.md"
	linking("references/red-builds.md#top").press("4 n").shows("# Red builds", "ctrl+s save").holds(made, "# Red builds\n\n")
	linking("references/red-builds.md").press("e ctrl+n ctrl+l").shows("# Red builds").holds(made, "# Red builds\n\n")
	linking("../../out.md").press("4 n").shows("lies outside the folder of a")
}
