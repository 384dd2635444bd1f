package tui

import (
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestTheMatrixListsFightsWhereFewDeclareADomain(t *testing.T) {
	d := start(t, map[string]string{
		"skills/ship/SKILL.md":  skill("ship", "Use pnpm.\nFirst run /setup."),
		"skills/setup/SKILL.md": skill("setup", "Use npm."),
	})
	d.press("5").shows("[What fights]", "ship + setup", "ship calls setup").hides("to fix").golden("fights-80x24")
	d.write(map[string]string{"skills/setup/SKILL.md": skill("setup", "Use pnpm.")})
	d.shows("no open tension", "Compared 1 pair")
	d.write(map[string]string{"skills/setup/SKILL.md": skill("setup", "Use yarn.")})
	d.shows("Use yarn.").press("enter").shows("› /ship + /setup")
}

func TestFightsAreListedBesideTheGridOfDeclaredDomains(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"CLAUDE.md":                     "Never use emoji.\n",
		".claude/skills/merry/SKILL.md": skill("merry", "Always use emoji.", "domain: voice"),
	})
	d := startWithHome(t, dir, t.TempDir(), 80, 24)
	d.press("5").shows("CLAUDE.md + merry").press("[").shows("Every pair").press("] enter").shows("› /merry")
}
