package tui

import (
	"regexp"
	"testing"
)

func agentFiles() map[string]string {
	return map[string]string{
		".git/HEAD":                           "",
		".claude/skills/deploy/SKILL.md":      skill("deploy", "Project copy. It costs $5 today, for $1."),
		"home/.claude/skills/deploy/SKILL.md": skill("deploy", "Home copy."),
		".agents/skills/colon/SKILL.md":       "---\nname: colon\ndescription: Use when: asked\ndisable-model-invocation: true\n---\nBody.\n",
		".agents/skills/group/deep/SKILL.md":  skill("deep", "Body."),
	}
}

func TestTheAgentsTab(t *testing.T) {
	d := start(t, agentFiles()).press("3").shows("Claude Code does not read this folder")
	d.press("l l l l").shows("pi drops this skill: line 3").golden("agents-80x24")
	d.resize(140, 40).press("j j h h h h enter").shows("Claude Code loads the home copy instead", "Home copy.").hides("Project copy.")
	d.press("l l l").shows("which one is undefined", "It costs ⟦$5→⟧ today").press("a").typed("one two").shows("for ⟦$1→⟧one.")
	d.press("enter m").shows("<skill_content", "It costs $5 today").press("esc c").shows("<available_skills>")
	d.press("esc").write(map[string]string{".pi/skills/fresh/SKILL.md": skill("fresh", "")})
	if !regexp.MustCompile(`fresh +\.pi `).MatchString(d.screen()) {
		t.Errorf("no row has the new skill beside its folder:\n%s", d.screen())
	}
}

func TestOtherTabsSeeAsAnAgentDoes(t *testing.T) {
	d := start(t, agentFiles()).resize(240, 40).press("/").typed("deploy").press("enter").shows("as skillbench sends it")
	d.press("w").shows("Claude Code loads the home copy").press("f V").shows("as Claude Code sends it", "<command-name>/deploy", "Home copy.")
	d.press("e f4 f4 f4 ctrl+end").typed("$7").shows("as OpenCode", "⟦$7→⟧", "OpenCode turns `$7` into nothing")
}

func TestEditingFromTheCatalogOpensTheSkillOfTheLine(t *testing.T) {
	files := map[string]string{
		".git/HEAD":                     "",
		".claude/skills/alpha/SKILL.md": skill("alpha", "First body."),
		".claude/skills/omega/SKILL.md": skill("omega", "Last body."),
		".claude/skills/zulu/SKILL.md":  skill("zulu", "Other body."),
	}
	// The line found is a whole entry in Claude Code, and the last of an entry in OpenCode.
	for keys, line := range map[string]string{"3 c /": "- omega", "3 l l l c /": "omega/SKILL.md"} {
		d := start(t, files).resize(170, 40).press(keys).typed(line).press("enter e")
		d.shows("Last body.").hides("First body.").hides("Other body.")
	}
}

func TestOverridingAsksIfAnAgentWouldNotLoadTheCopy(t *testing.T) {
	d := start(t, map[string]string{".git/HEAD": "", "home/.claude/skills/tdd/SKILL.md": skill("tdd", "Test first.")})
	d.resize(170, 40).press("/").typed("tdd").press("enter O").shows("Claude Code will not load the copy")
	d.press("n").hides("copied tdd").press("O y").shows("copied tdd")
}
