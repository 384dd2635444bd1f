package tui

import (
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestMarkedSkillsAreTurnedAndTheCatalogMoves(t *testing.T) {
	files := map[string]string{"shop/.git/HEAD": "", "home/.claude/settings.json": "{}\n"}
	for _, name := range []string{"alpha", "beta", "gamma"} {
		files["shop/.claude/skills/"+name+"/SKILL.md"] = skill(name, "")
	}
	dir := testkit.Dir(t, files)
	d := openShop(t, dir, "claude-code").hides(" off ")
	needs := d.m.Viewed().CatalogNeeds
	d.press("space space").shows("2 marked").press("S").shows("Turn 2 skills in Claude Code").press("x")
	d.shows("alpha and beta are off", "catalog ").hides("2 marked").hides("✗")
	if strings.Count(d.screen(), " off   ") != 2 || d.m.Viewed().CatalogNeeds >= needs {
		t.Errorf("the rows or the catalog have not moved:\n%s", d.screen())
	}
	d.press("S s s m").shows("gamma is manual-only", "~/.claude/settings.json")
	d.press("u enter u enter").hides(" off   ")
	if d.m.Viewed().CatalogNeeds != needs || testkit.Read(t, dir, "home/.claude/settings.json") != "{}\n" {
		t.Errorf("the turns were not undone:\n%s", d.screen())
	}
}

func TestAMissingSwitchOffersTheNearest(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"shop/.git/HEAD": "", "shop/.gemini/skills/alpha/SKILL.md": skill("alpha", "")})
	openShop(t, dir, "gemini-cli").press("S m").shows("Gemini CLI has no setting").press("y").shows("alpha is off")
	openShop(t, dir, "skillbench").press("S").shows("a switch belongs to an agent")
}
