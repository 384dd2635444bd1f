package tui

import (
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

func twoSkills() map[string]string {
	return map[string]string{"skills/a/SKILL.md": skill("a", "First."), "skills/b/SKILL.md": skill("b", "Second.")}
}

func TestOnePageHasTheTextInEachForm(t *testing.T) {
	d := start(t, twoSkills()).shows("[Text]", "[sent]", "3 Does a work")
	d.press("f").shows("[body]", "First.").hides("3 Does a work")
	d.press("j").shows("[body]", "Second.")
	d.press("w f").shows("[Text]", "[body]").press("f").shows("[rendered]").press("f V").shows("[typed]")
	d.press("f").shows("[chosen]")
}

func TestASkillHasOneTokenCountOnTheScreen(t *testing.T) {
	d := start(t, map[string]string{"skills/a/SKILL.md": skill("a", strings.Repeat("word ", 400))}).resize(160, 45)
	if d.shows("~515 tokens", " 515 "); strings.Count(d.screen(), " tokens") != 1 {
		t.Errorf("there is a second count:\n%s", d.screen())
	}
}

func TestOtherTabsOfferTheSelectedSkill(t *testing.T) {
	d := start(t, twoSkills()).press("j")
	d.press("6").shows("/b  from the Skills tab", "Does b work")
	d.press("7").shows("b has no test cases yet").press("enter").typed("do the b work").press("ctrl+s")
	if cases := testkit.Read(t, d.dir, "skills/b/evals/trigger_evals.json"); !strings.Contains(cases, "do the b work") {
		t.Errorf("the file has %s", cases)
	}
	d.press("2").shows("Start with /b").press("enter").typed("+ /a").shows("› /b + /a")
	d.press("alt+6").shows("/b + /a").hides("from the Skills tab")
}

func TestAHeadingOffersTheFirstSkill(t *testing.T) {
	start(t, twoSkills()).press("k 6").shows("/a  from the Skills tab")
}

func TestHelpBeginsWithThePaneInFocus(t *testing.T) {
	d := start(t, twoSkills())
	d.press("?").golden("help-80x24")
	for keys, opening := range map[string][2]string{
		"1 esc ?": {"The list", "Filter the list"},
		"1 tab ?": {"The page", "Show the next page"},
		"3 ?":     {"Agents", "Fit the descriptions"},
		"1 e f1":  {"Editor", "Save"},
	} {
		lines := strings.Split(start(t, twoSkills()).press(keys).screen(), "\n")
		if !strings.Contains(lines[4], opening[0]) || !strings.Contains(lines[5], opening[1]) {
			t.Errorf("after %s, the help does not open with %v:\n%s", keys, opening, strings.Join(lines, "\n"))
		}
	}
}

func TestTheHelpsCursorPassesItsHeadings(t *testing.T) {
	d := start(t, twoSkills()).press("? up")
	for range 30 {
		d.hides("› ─").press("down")
	}
	d.typed("which copy").press("enter").shows("[Copies]")
}

func TestALineThatOpposesSeveralIsQuotedOnce(t *testing.T) {
	d := start(t, map[string]string{
		"skills/a/SKILL.md": skill("a", "Use npm.\n\nInstall with yarn."),
		"skills/b/SKILL.md": skill("b", "Always use pnpm."),
	}).resize(140, 40).press("2").typed("/a + /b").press("enter").shows("2 tensions", "also a:")
	if count := strings.Count(d.screen(), "b:6"); count != 1 {
		t.Errorf("the line is quoted %d times:\n%s", count, d.screen())
	}
}

func TestEveryTabKeepsItsNameAt80Columns(t *testing.T) {
	d := start(t, map[string]string{"skills/a/SKILL.md": skill("a", "[x](gone.md)")})
	for range 7 {
		d.press("V").shows("Problems·", "5 Protocol", "6 Run", "7 Evals")
	}
}

func TestANewSkillStartsInAFolderThatTheAgentInViewReads(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{".git/HEAD": "", ".agents/skills/a/SKILL.md": skill("a", "")})
	for view, folder := range map[string]string{"claude-code": ".claude", "codex": ".agents"} {
		startInView(t, dir, t.TempDir(), view, 100, 30).press("n").shows("This writes " + folder + "/skills/")
	}
}

func TestAChangeOnDiskIsMergedWithUnsavedEdits(t *testing.T) {
	testkit.Program(t, "git")
	const path = "skills/a/SKILL.md"
	d := start(t, map[string]string{path: skill("a", "One.\n\nTwo.\n\nThree.")}).press("e ctrl+end").typed("Mine.")
	d.write(map[string]string{path: skill("a", "Theirs.\n\nTwo.\n\nThree.")}).shows("Keep both changes").press("ctrl+s")
	if text := testkit.Read(t, d.dir, path); !strings.Contains(text, "Theirs.") || !strings.Contains(text, "Mine.") {
		t.Fatalf("the file is %q", text)
	}
	d.press("ctrl+end").typed("!").write(map[string]string{path: skill("a", "Theirs.\n\nTwo.\n\nFour.")})
	d.shows("changed on disk").hides("Keep both changes")
}

func TestThePaletteTurnsToAnyView(t *testing.T) {
	start(t, twoSkills()).resize(120, 30).press("ctrl+p").typed("as Gemini").press("enter").shows(" as Gemini CLI")
}

func TestTheBudgetShowsTheEndOfALongDescriptionAndUndoesItsSave(t *testing.T) {
	const path = ".claude/skills/a/SKILL.md"
	text := "---\nname: a\ndescription: " + strings.Repeat("many words ", 70) + "end\n---\nText.\n"
	d := start(t, map[string]string{".git/HEAD": "", path: text}).press("3 b enter").typed("LAST").shows("endLAST")
	d.press("enter u").shows("save or discard").press("ctrl+s ?").shows("Keys").press("esc u enter")
	if now := testkit.Read(t, d.dir, path); now != text {
		t.Errorf("the file is %q", now)
	}
}
