package tui

import (
	"os"
	"path/filepath"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestChangedSkillsAreMarkedAndShowTheirDiff(t *testing.T) {
	dir := testkit.Repository(t, map[string]string{
		"skills/alpha/SKILL.md": testkit.Skill("alpha", "Be brief."),
		"skills/beta/SKILL.md":  testkit.Skill("beta", "Stay."),
		"skills/gone/SKILL.md":  testkit.Skill("gone", "Go."),
	})
	testkit.Must(t, os.RemoveAll(filepath.Join(dir, "skills", "gone")))
	d := startIn(t, dir, 80, 24).hides("alpha M").press("w ] ]")
	d.shows("Unchanged since the merge base", "removed gone")

	d.write(map[string]string{
		"skills/alpha/SKILL.md": testkit.Skill("alpha", "Be long.", "allowed-tools: Bash"),
		"skills/new/SKILL.md":   testkit.Skill("new", "Begin."),
	})
	d.shows("alpha M", "new A", "! new tool permission: Bash", "-Be brief.", "+Be long.").hides("beta M")
	d.write(map[string]string{"skills/beta/notes.md": "A note.\n"}).shows("beta M")

	testkit.Commit(t, dir)
	d.write(nil).hides("alpha M").shows("Unchanged since")
}

func TestTheDiffPageSaysWhyThereIsNoRevision(t *testing.T) {
	start(t, map[string]string{"skills/alpha/SKILL.md": testkit.Skill("alpha", "Be brief.")}).
		press("w ] ]").shows("repository")
}

func TestAPastCommitIsReviewedAndCannotBeEdited(t *testing.T) {
	dir := testkit.Repository(t, map[string]string{
		"skills/alpha/SKILL.md": testkit.Skill("alpha", "Be brief."),
		"skills/beta/SKILL.md":  testkit.Skill("beta", "Stay."),
		"skills/gone/SKILL.md":  testkit.Skill("gone", "Go."),
	})
	testkit.Must(t, os.RemoveAll(filepath.Join(dir, "skills", "gone")))
	d := startIn(t, dir, 100, 30)
	d.write(map[string]string{"skills/alpha/SKILL.md": testkit.Skill("alpha", "Be long. See [it](lost.md).")})
	d.press("/ c h a n g e d").shows("alpha ! M").hides("beta").press("esc")
	d.press("}").shows("→ the working tree", "M alpha").press("esc")
	testkit.Commit(t, dir)
	d.write(map[string]string{"skills/alpha/SKILL.md": testkit.Skill("alpha", "Not committed.")})

	d.press("B H E A D ^ . . enter").shows("Review HEAD^", "M alpha", "D gone", "link-dead", "+Be long.")
	d.hides("beta").hides("Not committed.")
	d.press("e").shows("only the working tree can be edited")
	d.press("}").shows("-Go.").press("}").shows("A new finding in").press("{ {").shows("+Be long.")
	d.press("esc").shows("beta").hides("D gone")
}
