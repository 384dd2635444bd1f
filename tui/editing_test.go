package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/dev/testkit"
)

const file = "skills/a/SKILL.md"

func (d *driver) holds(path, want string) *driver {
	d.t.Helper()
	if got := testkit.Read(d.t, d.dir, path); got != want {
		d.t.Fatalf("%s holds %q, want %q", path, got, want)
	}
	return d
}

func editing(t testing.TB, text string) *driver {
	return start(t, map[string]string{file: text}).resize(120, 30).press("e")
}

func TestEditorFrames(t *testing.T) {
	d := example(t, 80, 24).press("e down down end").typed(" Use when: asked")
	d.golden("editor-80x24")
	d.press("ctrl+r end enter").typed("a").shows("allowed-tools:").golden("editor-completion-80x24")
	d.press("esc ctrl+u backspace ctrl+s esc").hides("ctrl+s save").write(map[string]string{"team-pack/x/SKILL.md": "---\nname: x\ndescription: Use when: asked about it at length\n---\n[a](gone.md)\n"})
	d.press("4").shows("fixable").golden("problems-80x24")
	d.press("1 n").typed("notes").press("tab tab right").golden("new-80x24")
}

func TestThePreviewFollowsEveryKeyAndOnlyTypedBytesChange(t *testing.T) {
	const before = "\xef\xbb\xbf---\r\nname: a\r\ndescription: Does a thing. Use when asked to.\r\n---\n\tcaf\xe9"
	d := editing(t, before).press("ctrl+s").holds(file, before)
	d.press("ctrl+end").typed(" fresh").shows("5›→   café fresh", "● unsaved", "description 32/1024").holds(file, before)
	d.press("ctrl+s").hides("unsaved").holds(file, before+" fresh")
	d.press("ctrl+z ctrl+z").shows("unsaved").press("ctrl+y ctrl+y").hides("unsaved")
}

func TestTheCompositionHasTheUnsavedBuffer(t *testing.T) {
	d := start(t, map[string]string{file: skill("a", "old")}).resize(140, 40).press("2").typed("/a + /caveman").press("esc 1 e down down end enter")
	d.typed("dom").shows("domain:").press("tab").shows("voice", "density").press("down tab").shows("domain: density")
	d.press("ctrl+t ctrl+t").shows("[Composition]").press("alt+2").shows("Who should have density")
	d.press("ctrl+c").shows("Unsaved edits").press("k")
	if d.quitted || !d.press("ctrl+c d").quitted {
		t.Error("quitting should ask, and then quit")
	}
}

func TestSelectionClipboardAndFind(t *testing.T) {
	d := editing(t, skill("a", "one two three")).press("ctrl+f").typed("TWO").shows("no match").press("ctrl+u").typed("two").press("enter ctrl+x end ctrl+v")
	d.press("shift+home ctrl+c")
	d.send(tea.PasteMsg{Content: "x\ry"})
	d.press("ctrl+s").holds(file, skill("a", "x\ny"))
	if d.copied != "one  threetwo" {
		t.Errorf("copied %q", d.copied)
	}
	d.click("name: a").typed("#").shows("#name: a")
}

func TestAChangeOnDisk(t *testing.T) {
	d := editing(t, skill("a", "first")).write(map[string]string{file: skill("a", "second")}).shows("6 second").hides("changed on disk")
	d.press("ctrl+end").typed("mine").write(map[string]string{file: skill("a", "third")}).shows("changed on disk", "-third", "+mine")
	d.typed("o").shows("mineo", "also edited elsewhere").press("backspace ctrl+s").shows("changed on disk").holds(file, skill("a", "third"))
	d.press("ctrl+l").shows("6 third").press("ctrl+z").shows("mine").press("ctrl+s").holds(file, skill("a", "second")+"mine")
	d.typed("!")
	testkit.Write(t, d.dir, map[string]string{file: "unseen"})
	d.press("ctrl+s").shows("-unseen").press("ctrl+o").holds(file, skill("a", "second")+"mine!").press("ctrl+z").shows("1 unseen")
	testkit.Must(t, os.RemoveAll(filepath.Join(d.dir, "skills/a")))
	d.write(map[string]string{"skills/a.txt": ""}).press("ctrl+s").shows("The file is gone").press("w").holds(file, "unseen")
}

func TestAFailedSaveKeepsTheBuffer(t *testing.T) {
	d := editing(t, skill("a", "")).typed("kept")
	testkit.Must(t, os.Chmod(filepath.Join(d.dir, file), 0o444))
	d.press("esc s").shows("read-only", "kept", "unsaved")
}

func TestADraftIsOfferedAtTheNextStart(t *testing.T) {
	d := editing(t, skill("a", "")).press("ctrl+end").typed("never saved")
	startIn(t, d.dir, 120, 30).shows("Unsaved edits were found", "+never saved").press("l e").shows("Unsaved edits were found").press("l esc")
	startIn(t, d.dir, 120, 30).press("r").shows("never saved", "unsaved").press("esc d")
	startIn(t, d.dir, 120, 30).hides("draft").holds(file, skill("a", ""))
}

func TestBundledAndMaskedCopies(t *testing.T) {
	d := example(t, 120, 30).press("G l j e").shows("blogger is bundled").press("y").shows("skillbench.skills/blogger/SKILL.md", "[Exact]")
	d.press("esc j o").typed("team").press("enter").shows("the project copy masks this one")
}

func TestResourcesAndTheManifestOpen(t *testing.T) {
	d := start(t, map[string]string{file: skill("a", ""), "skills/a/n.md": "note"}).resize(120, 30)
	d.press("o enter e").typed("my ").press("ctrl+s esc").holds("skills/a/n.md", "my note")
	d.press("I y").shows("The manifest has no problems").press("ctrl+end").typed("skills: [").shows("not valid YAML")
}

func TestNewMoveDeleteAndDeclare(t *testing.T) {
	d := example(t, 120, 30).press("n").typed("bad/name").press("ctrl+s").shows("cannot be a name")
	d.press("ctrl+u").typed("notes").press("enter enter right enter enter").shows("domain: voice", "placeholder").press("esc").shows("› notes")
	d.press("D").typed("process").press("enter").shows("notes now declares process")
	d.press("m enter").shows("moved notes to team-pack/notes/SKILL.md")
	d.press("O").shows("this copy wins over team-pack/notes/SKILL.md").press("d").shows("team-pack/notes/SKILL.md is used in its place").press("enter").shows("▾1")
	d.press("d y").shows("deleted notes").press("u enter").shows("undid the deletion of notes")
}

func TestProblemsJumpAndFix(t *testing.T) {
	d := start(t, map[string]string{file: "---\nname: a\ndescription: Use when: asked\n---\n\n[x](gone.md)\n"}).resize(120, 30).press("4").shows("Problems·2")
	d.press("j f").shows("has no automatic fix").press("enter").shows("6:1 ").press("esc k f").shows(`+description: "Use when: asked"`).press("y").shows("Problems·1")
	d.write(map[string]string{"skills/a/gone.md": ""}).shows("No errors and no warnings").press("i").shows("very short")
	if text := testkit.Read(t, d.dir, file); !strings.Contains(text, `"Use when: asked"`) {
		t.Errorf("the file holds %q", text)
	}
}
