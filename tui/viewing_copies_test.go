package tui

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

var agentFolders = []string{"shop/.agents/skills/big/", "shop/.claude/skills/big/"}

func withIdenticalCopies(t *testing.T, body string) string {
	files := map[string]string{"shop/.git/HEAD": ""}
	for _, folder := range agentFolders {
		files[folder+"SKILL.md"] = "---\nname: big\ndescription: Does much. Use when asked.\n---\n" + body
		files[folder+"scripts/go.sh"] = "#!/bin/sh\necho go\n"
	}
	return testkit.Dir(t, files)
}

func TestASectionMovesInEachIdenticalCopyInAnyView(t *testing.T) {
	for _, view := range []string{"claude-code", "codex"} {
		for _, keys := range []string{"X enter y", "e ctrl+end alt+x"} {
			dir := withIdenticalCopies(t, "Intro.\n\n## Setup\n\nInstall it.\n")
			d := openShop(t, dir, view).press(keys)
			for _, folder := range agentFolders {
				if text := testkit.Read(t, dir, folder+"SKILL.md"); !strings.Contains(text, "references/setup.md") {
					t.Errorf("%s in the view of %s left %s as it was:\n%s", keys, view, folder, d.screen())
				}
			}
		}
	}
}

func TestARunBitIsSetInEachIdenticalCopy(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no run bits")
	}
	dir := withIdenticalCopies(t, "Run `${CLAUDE_SKILL_DIR}/scripts/go.sh now`.\n")
	d := openShop(t, dir, "claude-code").press("4 /").typed("script-mode").press("enter f").shows("Fix 2 files").press("y")
	for _, folder := range agentFolders {
		if info, err := os.Stat(filepath.Join(dir, folder, "scripts/go.sh")); err != nil || info.Mode()&0o100 == 0 {
			t.Errorf("the script in %s cannot be run:\n%s", folder, d.screen())
		}
	}
}

func TestASkillThatIsOffKeepsItsRowAndIsNotSent(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"shop/.git/HEAD":                     "",
		"shop/.agents/skills/alpha/SKILL.md": skill("alpha", "license: MIT\n"),
		"home/.claude/skills/alpha/SKILL.md": skill("alpha", ""),
	})
	d := openShop(t, dir, "claude-code").shows("Sent when").press("S x").shows(" off ", "Not sent").hides("unread")
	d.press("S o").shows("alpha is on", "Sent when")
}
