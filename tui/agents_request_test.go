package tui

import "testing"

func requestFiles() map[string]string {
	return map[string]string{
		".git/HEAD":                      "",
		"CLAUDE.md":                      "Follow @style.md\n",
		"AGENTS.md":                      "Other orders.\n",
		"style.md":                       "Be brief.\n",
		".mcp.json":                      `{"mcpServers": {"db": {}}}`,
		".claude/skills/deploy/SKILL.md": skill("deploy", "Ship it."),
		".claude/agents/reviewer.md":     "---\nname: reviewer\ndescription: Reviews.\nskills: deploy\n---\nReview it.\n",
	}
}

func TestTheFirstRequestInTheAgentsTab(t *testing.T) {
	d := start(t, requestFiles()).resize(120, 40).press("3 C")
	d.shows("first request", "style.md", "hides every AGENTS.md", "MCP server db").hides("Be brief.")
	d.press("enter").shows("Be brief.").hides("Ship it.")
	d.press("a").typed("/deploy").press("enter").shows("Ship it.")
	d.press("esc s").shows("of the subagent reviewer", "subagent-body")
	d.press("s").hides("of the subagent").press("j j e").shows("Be brief.")
}

func TestTheFirstRequestFollowsAnImportedFile(t *testing.T) {
	d := start(t, requestFiles()).resize(120, 40).press("3 C enter").shows("Be brief.")
	d.write(map[string]string{"style.md": "Be thorough.\n"}).shows("Be thorough.")
}
