package tui

import (
	"path/filepath"
	"testing"

	"skillbench/internal/base/paths"
)

func TestASaveIsShownUndoneAndRedone(t *testing.T) {
	saved := skill("a", "Saved.")
	d := start(t, map[string]string{file: saved}).press("u").shows("there is no write to undo")
	d.press("e ctrl+end").typed("Typed.").press("ctrl+s esc")
	d.press("u").shows("the saving of skills/a/SKILL.md", "-Typed.", "Undo it").press("esc").holds(file, saved+"Typed.")
	d.press("4 u enter").shows("undid the saving of").holds(file, saved)
	d.press("u").shows("Nothing to undo").press("r").shows("+Typed.").press("enter").holds(file, saved+"Typed.")
}

func TestAWriteThatCannotBeUndoneIsPassedOver(t *testing.T) {
	const other = "skills/b/SKILL.md"
	d := start(t, map[string]string{file: skill("a", ""), other: skill("b", "")}).resize(120, 30)
	d.press("d y").shows("deleted a", "u undoes it").press("e ctrl+end").typed("Typed.").press("ctrl+s esc")
	d.write(map[string]string{other: skill("b", "Theirs.")}).press("u").shows("skills/b/SKILL.md has changed since")
	d.press("f").shows("the deletion of a", "brings back skills/a").press("enter")
	d.holds(file, skill("a", "")).holds(other, skill("b", "Theirs."))
}

func TestAnUndoLeavesUnsavedTextAndUpdatesOpenFiles(t *testing.T) {
	saved := skill("a", "Saved.")
	d := start(t, map[string]string{file: saved}).resize(120, 30)
	undo := func() *driver { return d.press("ctrl+p").typed("Undo the last write").press("enter enter") }
	d.press("e ctrl+end").typed("First.").press("ctrl+s").typed("Second.")
	undo().shows("has unsaved edits", "First.Second.").holds(file, saved+"First.").press("ctrl+s")
	undo().holds(file, saved+"First.").hides("Second.").shows("ctrl+s save")
}

func TestUndoingANewSkillClosesItsFile(t *testing.T) {
	d := start(t, map[string]string{file: skill("a", "")}).resize(120, 30)
	d.press("n").typed("notes").press("ctrl+s").shows("ctrl+s save")
	d.press("ctrl+p").typed("Undo the last write").press("enter enter").shows("undid the creation of notes")
	if d.m.editor != nil || paths.Exists(filepath.Join(d.dir, "skills/notes")) {
		t.Errorf("the skill is left:\n%s", d.screen())
	}
}

func TestTheEditorUndoesAMoveThroughTheHistory(t *testing.T) {
	d := editingSections(t).press("ctrl+end alt+x ctrl+z").holds(file, sectioned)
	d.press("ctrl+y ctrl+z esc u").shows("Nothing to undo", "Redo the move of")
}
