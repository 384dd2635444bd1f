package tui

import "testing"

func TestTheAgentsTabShowsAPublisherAsIfInstalled(t *testing.T) {
	const notice = "No agent reads these skills in place"
	d := start(t, map[string]string{
		".git/HEAD":                       "",
		".claude-plugin/marketplace.json": `{"name": "shop", "owner": {"name": "Team"}, "plugins": [{"name": "kit", "source": "./kit"}]}`,
		"kit/skills/review/SKILL.md":      skill("review", "Review it."),
		"PROTOCOL.md":                     "---\nname: sip\ndescription: The protocol.\ndomain: protocol\n---\nRules.\n",
	})
	d.press("3").shows("as if installed", notice, "1 plugin installed", "loads the skill as kit:review", "1 of 1")
	d.press("enter").shows("<command-name>/kit:review")
	d.press("esc l").shows("Codex: 1 skill copied to")
	d.press("i").shows("started here", "Codex does not read this folder").hides(notice)
	d.press("i").shows("as if installed", "Codex loads the skill").hides(notice)
}

func TestTheAgentsTabStaysInPlaceIfASkillIsRead(t *testing.T) {
	d := start(t, map[string]string{
		".git/HEAD":                    "",
		".claude/skills/here/SKILL.md": skill("here", "Body."),
		"skills/away/SKILL.md":         skill("away", "Body."),
	})
	d.press("3").shows("started here", "Claude Code does not read this folder")
	d.press("i").shows("as if installed", "Claude Code loads the skill as away")
}
