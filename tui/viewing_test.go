package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
)

// crowdedHome has a short tdd at home, which Claude Code prefers, and a long one in the project.
func crowdedHome(t *testing.T) string {
	return testkit.Dir(t, map[string]string{
		"shop/.git/HEAD":                   "",
		"shop/.claude/skills/tdd/SKILL.md": skill("tdd", "Project copy. "+strings.Repeat("word ", 400)),
		"shop/CLAUDE.md":                   "Use tabs. See @docs/style.md\n",
		"shop/docs/style.md":               "Short lines.\n",
		"shop/AGENTS.md":                   "Run /tdd first.\n",
		"shop/.claude/agents/critic.md":    "---\nname: critic\ndescription: Finds faults.\n---\nBe harsh.\n",
		"home/.agents/skills/tdd/SKILL.md": skill("tdd", "Home copy."),
		"home/.claude/skills/tdd":          "-> ../../.agents/skills/tdd",
	})
}

func openShop(t *testing.T, dir, view string) *driver {
	return startInView(t, filepath.Join(dir, "shop"), filepath.Join(dir, "home"), view, 200, 50)
}

func (d *driver) pick(filter string) *driver { return d.press("esc /").typed(filter).press("enter") }

func TestEveryTabAgreesOnTheWinner(t *testing.T) {
	const home, project = "~/.agents/skills/tdd/SKILL.md", ".claude/skills/tdd/SKILL.md"
	for _, c := range []struct{ view, header, winner, text, other, tokens string }{
		{view: "", header: "as Claude Code", winner: "home folder " + home, text: "Home copy.", other: "Project copy.", tokens: " 3"},
		{view: "codex", header: "as Codex", winner: "home folder " + home, text: "Home copy.", other: "Project copy.", tokens: " 3"},
		{view: "skillbench", header: "as skillbench", winner: "project " + project, text: "Project copy.", other: "Home copy.", tokens: " 504"},
	} {
		d := openShop(t, crowdedHome(t), c.view).shows(c.header).pick("tdd").shows(c.text).hides(c.other)
		d.press("w").shows("● wins    "+c.winner, "Elsewhere")
		if wins := strings.Count(d.screen(), "● wins"); wins != 1 {
			t.Errorf("%d copies win %s:\n%s", wins, c.header, d.screen())
		}
		d.press("$").shows(c.tokens + "  when invoked")
		d.press("e").shows(c.text).hides(c.other).hides("masks this one").hides("copy instead").press("esc")
		d.press("c").shows(c.text).hides(c.other)
	}
}

func TestTheViewDecidesTheFindingsAndTheNotes(t *testing.T) {
	d := openShop(t, crowdedHome(t), "claude-code").press("4").shows("Claude Code loads the home copy instead")
	d.press("1").pick("tdd").press("w").shows("skillbench's own run, mcp and serve use the project copy")
	d.press("c").shows("so that copy is composed", "uses .claude/skills/tdd/SKILL.md").press("alt+6").shows("by skillbench, not by Claude Code")
	d = openShop(t, crowdedHome(t), "skillbench").press("4").hides("loads the home copy instead")
	d.press("1").pick("tdd").press("w").shows("Claude Code loads the home copy", "Codex loads the home copy")
}

func TestAKeyTypedAheadOfTheViewOpensItsCopy(t *testing.T) {
	d := openShop(t, crowdedHome(t), "skillbench").pick("tdd")
	_, looking := d.m.Update(keyOf("V"))
	d.press("e").shows("as skillbench…").hides("ctrl+s save")
	d.drain(looking)
	d.shows("as Claude Code", "ctrl+s save", "Home copy.").hides("Project copy.")
}

func TestTheWorkbenchOpensInTheViewThatFits(t *testing.T) {
	for header, files := range map[string]map[string]string{
		"as Gemini CLI ": {".gemini/skills/a/SKILL.md": skill("a", "")},
		"as Codex ":      {"AGENTS.md": "Be brief.\n"},
		"as skillbench ": {"skillbench.yaml": "skills: true\n", ".claude/skills/a/SKILL.md": skill("a", "")},
		"as Claude Code, installed": {
			".claude-plugin/plugin.json": `{"name": "kit"}`, "skills/a/SKILL.md": skill("a", ""),
		},
	} {
		files[".git/HEAD"] = ""
		dir := testkit.Dir(t, files)
		startInView(t, dir, t.TempDir(), "", 120, 30).shows(header)
	}
}

func TestTheChoiceOfViewIsRemembered(t *testing.T) {
	dir := crowdedHome(t)
	openShop(t, dir, "").press("V").shows("as Codex")
	openShop(t, dir, "").shows("as Codex")
	openShop(t, dir, "pi").shows("as pi").press("V V").shows("as skillbench")
	openShop(t, dir, "").shows("as skillbench")

	record := "home/.local/state/skillbench/views/" + textfile.Hash([]byte(filepath.Join(dir, "shop")))[:32] + ".json"
	testkit.Write(t, dir, map[string]string{record: testkit.Read(t, "testdata", "view-choice.json")})
	openShop(t, dir, "").shows("as Gemini CLI")
}

func TestOverridingWritesWhereTheAgentPrefersTheCopy(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"shop/.git/HEAD":                   "",
		"home/.claude/skills/tdd/SKILL.md": skill("tdd", "Home copy."),
		"home/.gemini/skills/fmt/SKILL.md": skill("fmt", "Format."),
	})
	d := openShop(t, dir, "claude-code").pick("tdd").press("O").shows("would not win in Claude Code", "Nothing was written")
	d.press("e").shows("~/.claude/skills/tdd/SKILL.md", "ctrl+s save").press("esc O r").typed("our-tdd").press("enter")
	d.shows("Claude Code now loads this copy").holds(".claude/skills/our-tdd/SKILL.md",
		strings.Replace(skill("tdd", "Home copy."), "name: tdd", "name: our-tdd", 1))

	d = openShop(t, dir, "gemini-cli").pick("fmt").press("O").shows("Gemini CLI now loads this copy")
	d.press("w").shows("● wins    project .agents/skills/fmt/SKILL.md")
}

func TestInstructionFilesAndSubagentsAreBrowsed(t *testing.T) {
	d := openShop(t, crowdedHome(t), "").shows("project instruction files 3", "project subagents 1")
	d.pick("CLAUDE.md").shows("Claude Code sends this file", "Contents of ", "Use tabs.")
	d.press("d").shows("this key is for skills")
	d.pick("AGENTS.md").shows("left out", "not sent; the file as it is", "Run /tdd first.")
	d.press("w").shows("Claude Code leaves this file out", "Elsewhere").press("[")
	d.pick("critic").shows("- critic: Finds faults.", "in the subagent's own request", "Be harsh.")
	d.write(map[string]string{".claude/agents/critic.md": "---\nname: critic\ndescription: Praises.\n---\nBe kind.\n"})
	d.shows("- critic: Praises.", "Be kind.")
}

func TestThePreviewOfADocumentFollowsItsUnsavedText(t *testing.T) {
	d := openShop(t, crowdedHome(t), "").pick("CLAUDE.md").press("e ctrl+end").typed("Also @gone.md")
	d.shows("in the first request", "Claude Code does not import @gone.md")
	if shown := strings.Count(d.screen(), "Also @gone.md"); shown != 2 {
		t.Errorf("the new line is shown %d times, and not in both the buffer and the preview:\n%s", shown, d.screen())
	}
	d.holds("CLAUDE.md", "Use tabs. See @docs/style.md\n")

	d.press("esc d").pick("critic").press("e down down end").typed(" Often.").shows("- critic: Finds faults. Often.")
}

func TestDocumentsHaveTheirCallsCostAndDiff(t *testing.T) {
	dir := crowdedHome(t)
	shop := filepath.Join(dir, "shop")
	testkit.Must(t, os.RemoveAll(filepath.Join(shop, ".git")))
	testkit.Git(t, shop, "init", "-q", "-b", "main")
	testkit.Commit(t, shop)
	testkit.Write(t, shop, map[string]string{"CLAUDE.md": "Use the `/tdd` skill first.\n" + strings.Repeat("word ", 800)})

	d := openShop(t, dir, "claude-code").pick("CLAUDE.md").press("C").shows("Uses · 1", "→ tdd")
	d.press("H").shows("changed, +", "-Use tabs.")
	d.press("$").shows("always, in Claude Code", "Before the first prompt", "CLAUDE.md  instructions")
	d.pick("tdd").press("C").shows("→ CLAUDE.md")
	openShop(t, dir, "skillbench").pick("CLAUDE.md").press("$").shows("1,007  always, in Claude Code")
}
