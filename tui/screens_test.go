package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/dev/testkit"
)

func TestAKeyThatDoesNothingSaysSo(t *testing.T) {
	d := example(t, 80, 24)
	for _, tab := range []string{"alt+1", "alt+2 esc", "alt+3", "alt+4", "alt+5", "alt+6", "alt+7"} {
		d.press(tab + " ^").shows("the key ^ does nothing here; press ? to see")
	}
	d.press("1 F X").shows("press esc to close this dialog").press("esc").hides("does nothing")
	d.press("n tab tab x").shows("this field takes no text").press("esc")
	d = start(t, map[string]string{"skills/a/SKILL.md": skill("a", "Text.")})
	d.press("d x").shows("not one of the choices; press n or y")
}

func TestFixAllIsOfferedOnlyWithSomethingToFix(t *testing.T) {
	d := start(t, map[string]string{"skills/a/SKILL.md": skill("a", "[x](gone.md)")})
	d.press("4").shows("gone.md").hides("fix all").press("A").shows("no finding has an automatic fix")
	d.write(map[string]string{"skills/b/SKILL.md": skill("b", "[x](guide.md)"), "skills/b/docs/guide.md": "Text."})
	d.shows("fix all")
}

func TestAFixWarnsOfGeneratedFiles(t *testing.T) {
	const notice = "<!-- AUTO-GENERATED from SKILL.md.tmpl. Do not edit. -->\n"
	d := start(t, map[string]string{
		"skills/a/SKILL.md": skill("a", notice+"[x](guide.md)"), "skills/a/docs/guide.md": "Text.",
		"skills/a/SKILL.md.tmpl": "[x](guide.md)",
		"skills/b/SKILL.md":      skill("b", "[x](guide.md)"), "skills/b/docs/guide.md": "Text.",
	})
	isFixed := func(name string) bool {
		data, err := os.ReadFile(filepath.Join(d.dir, "skills", name, "SKILL.md"))
		testkit.Must(t, err)
		return strings.Contains(string(data), "docs/guide.md")
	}
	d.press("4 A").shows("skills/a/SKILL.md is generated", "skills/a/SKILL.md.tmpl").press("enter").shows("fixed 1 file")
	if d.press("A enter"); isFixed("a") || !isFixed("b") {
		t.Fatal("enter must fix only the file that is not generated")
	}
	if d.press("A a"); !isFixed("a") {
		t.Fatal("the generated file was not fixed on request")
	}
}

func TestTheFormForANewSkillSaysWhatItWillDo(t *testing.T) {
	d := start(t, map[string]string{".git/HEAD": ""}).press("n").typed("Release Notes")
	d.shows("This writes .agents/skills/release-notes/SKILL.md", "Codex", "Claude Code will not read it")
	d.press("shift+tab right").shows("This writes .claude/skills/release-notes/SKILL.md", "Claude Code, OpenCode")
	d.press("right").shows("No agent reads that folder")
	if _, err := os.Stat(filepath.Join(d.dir, ".claude")); err == nil {
		t.Fatal("the form wrote before it was submitted")
	}
	d.press("left ctrl+s").shows("name: release-notes", "created .claude/skills/release-notes/SKILL.md")
}

func TestAnAgentReadsANewSkillThroughALinkedFolder(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{".agents/skills/a/SKILL.md": skill("a", "Text."), ".claude/x": ""})
	if err := os.Symlink(filepath.Join("..", ".agents", "skills"), filepath.Join(dir, ".claude", "skills")); err != nil {
		t.Skip("this system makes no links:", err)
	}
	startIn(t, dir, 100, 30).press("n").shows("Claude Code, Codex").hides("will not read it")
}

func TestPageNamesAreNeverCut(t *testing.T) {
	d := example(t, 80, 24)
	for _, name := range strings.Fields("Text Copies Calls Diff Cost Orders Rivals Usage Details") {
		title := strings.Split(d.shows("["+name+"]").screen(), "\n")[1]
		if strings.Contains(title, "…") || !strings.ContainsAny(title, "‹›") {
			t.Errorf("the title must have whole names, and an arrow for the others: %s", title)
		}
		d.press("]")
	}
}

func TestTheFooterKeepsTheMainKeysInANarrowWindow(t *testing.T) {
	example(t, 80, 24).shows("/ filter", "n new", "e edit", " ] ", "c compose", "? help")
}

func TestRowsHaveDescriptionsFrom120Columns(t *testing.T) {
	d := start(t, map[string]string{"skills/a/SKILL.md": "---\nname: a\ndescription: Sorts mail.\n---\nText.\n"})
	for _, line := range strings.Split(d.resize(120, 30).screen(), "\n") {
		if row, _, _ := strings.Cut(line, "┃│"); strings.Contains(row, "› a ") && strings.Contains(row, "Sorts mail.") {
			return
		}
	}
	t.Fatalf("the row has no description:\n%s", d.screen())
}

func TestTheEditorWrapsBelowTheTextOfAListItem(t *testing.T) {
	item := "- " + strings.Repeat("word ", 6) + "unbroken-last-word"
	d := start(t, map[string]string{"skills/a/SKILL.md": skill("a", item)}).press("e")
	d.shows("┃        unbroken-last-word")
	d.send(tea.MouseClickMsg{X: len("|        un"), Y: 9, Button: tea.MouseLeft})
	d.typed("X").shows("unXbroken")
}

func TestTheEditorShowsARemedyToItsEnd(t *testing.T) {
	const broken = "---\nname: a\ndescription: Use when: asked\n---\nText.\n"
	d := start(t, map[string]string{"skills/a/SKILL.md": broken}).press("e")
	const remedy = `fix: put the value in double quotes, as in key: "value"; inside them, write \" for a quote and \\ for a backslash`
	for _, size := range [][2]int{{60, 16}, {80, 24}, {120, 30}, {160, 45}} {
		if screen := d.resize(size[0], size[1]).screen(); !strings.Contains(strings.Join(strings.Fields(screen), " "), remedy) {
			t.Errorf("%q is cut:\n%s", remedy, screen)
		}
	}
}

func TestNoScreenShowsAnAbsolutePath(t *testing.T) {
	d := start(t, map[string]string{
		".git/HEAD":                      "",
		".claude/skills/a/SKILL.md":      skill("a", "[x](gone.md)"),
		"home/.claude/skills/a/SKILL.md": skill("a", "Text."),
	}).resize(240, 45)
	for _, keys := range []string{"F", "esc w", "]", "]", "]", "]", "o", "esc d", "esc n", "esc e", "esc 3", "4", "5"} {
		d.press(keys).hides(d.dir)
	}
	_, err := os.Open(filepath.Join(d.dir, "gone.md"))
	d.m.Fail(err)
	d.shows("open gone.md")
}

func TestALoadingProblemOffersNoKeyThatWouldTypeALetter(t *testing.T) {
	files := marketplace()
	files["plugins/broken/.claude-plugin/plugin.json"] = `{"name": `
	d := openRepository(t, files, nil).shows("1 loading problem; press F")
	d.press("2").hides("loading problem")
	d.write(map[string]string{"plugins/ops/.claude-plugin/plugin.json": `{"name": `})
	d.shows("2 loading problems").hides("press F")
}

func TestTheDiffPageHasAKey(t *testing.T) { example(t, 80, 24).press("H").shows("[Diff]") }

func TestTheGaugeShowsWhatTheCatalogNeeds(t *testing.T) {
	files := map[string]string{".git/HEAD": ""}
	for i := range 60 {
		name := fmt.Sprint("skill-", i)
		files[".claude/skills/"+name+"/SKILL.md"] = "---\nname: " + name + "\ndescription: " + strings.Repeat("d", 900) + "\n---\n"
	}
	start(t, files).press("3").shows("204%", "no cap").press("c").shows("over its budget")
}

func TestAPublisherWithOneSkillOfItsOwnIsShownAsIfInstalled(t *testing.T) {
	d := openRepository(t, marketplace(), nil).resize(120, 30)
	d.press("3").shows("as if installed", "Most skills lie", "/commit")
	d.press("1 V").shows("once it is installed").hides("unread")
	d.press("/").typed("triage").press("enter").shows("<command-name>/ops:triage")
	d.press("e").shows("<command-name>/ops:triage")
}

func TestANewSkillJoinsTheSelectedSkillsPlugin(t *testing.T) {
	files := marketplace()
	files[".gitignore"] = ".claude/\n"
	d := openRepository(t, files, nil).resize(120, 30).press("/").typed("triage").press("enter n").typed("Page")
	d.shows("users of the plugin ops", "This writes plugins/ops/skills/page/SKILL.md").hides("Git ignores")
	d.press("shift+tab right").shows("Git ignores that folder")
	d.press("ctrl+s esc H").shows("Git ignores this file").hides("Unchanged")
}

func TestTheEditorSaysWhyItCannotFixOrFind(t *testing.T) {
	d := example(t, 80, 24).press("e")
	d.press("ctrl+r").shows("no finding that can be fixed")
	d.press("ctrl+g").shows("there is no search")
}
