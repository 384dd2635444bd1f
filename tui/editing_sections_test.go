package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

const (
	moreFile = "skills/a/more.md"
	moreText = "# More\n\nSee [two](SKILL.md#two).\n\n## Far end\n"
)

var sectioned = skill("a", "# A\n\nRead [more](more.md#far-end).\n\n## One\n\nFirst.\n\n## Two\n\nSecond.")

func editingSections(t *testing.T) *driver {
	return start(t, map[string]string{file: sectioned, moreFile: moreText, "skills/other-one/SKILL.md": skill("other-one", "")}).
		resize(120, 30).press("e")
}

func TestTheOutlineGoesToAHeadingOrALine(t *testing.T) {
	d := editingSections(t).resize(80, 24).press("ctrl+o")
	d.golden("editor-outline-80x24")
	d.typed("two").press("enter").shows("14:1").press("ctrl+o").typed("12").press("enter").shows("12:1")
}

func TestAMoveIsOneStepWithUnsavedTextInTwoFiles(t *testing.T) {
	d := editingSections(t).press("ctrl+b enter").typed("THERE").press("ctrl+b enter ctrl+end").typed("HERE")
	d.press("alt+x").shows("references/two.md", "undoes it").hides("unsaved")
	for path, want := range map[string]string{"skills/a/references/two.md": "HERE", moreFile: "references/two.md"} {
		if text := testkit.Read(t, d.dir, path); !strings.Contains(text, want) {
			t.Errorf("%s holds %q, without %q", path, text, want)
		}
	}
	d.typed("later").press("ctrl+s ctrl+z ctrl+z").holds(file, sectioned).holds(moreFile, moreText).shows("HERE", "● 1 unsaved")
	if _, err := os.Stat(filepath.Join(d.dir, "skills/a/references")); err == nil {
		t.Error("undo left the folder of references")
	}
	d.press("ctrl+y").hides("HERE").press("ctrl+z esc").shows("asked next about skills/a/more.md").press("s s")
	d.holds(file, sectioned+"HERE").holds(moreFile, "THERE"+moreText).hides("ctrl+s save")
}

func TestUndoKeepsAReferenceThatHasChanged(t *testing.T) {
	const reference = "skills/a/references/one.md"
	d := editingSections(t).press("ctrl+o down alt+x").hides("First.").write(map[string]string{reference: "Theirs."})
	d.press("ctrl+z").shows("First.", "in this text only").holds(reference, "Theirs.")
	d.press("ctrl+s ctrl+o").typed("one").press("alt+x").shows("nothing was moved").holds(file, sectioned)
}

func TestALinkLeadsToItsHeadingAndBack(t *testing.T) {
	d := editingSections(t).press("ctrl+o 8 enter end left left left ctrl+l").shows("# More", "5:1").typed("X")
	d.press("esc").shows("8:27", "● 1 unsaved").press("ctrl+c").shows("more.md has edits").press("k")
	if d.quitted || !d.press("ctrl+c d").quitted {
		t.Error("quitting should ask about the file at the back, and then quit")
	}
}

func TestTheBodyCompletesPathsHeadingsAndNames(t *testing.T) {
	d := editingSections(t).press("ctrl+end").typed("[x](mo").press("tab").typed("#f").press("tab").typed(") /oth")
	d.press("tab").typed(" oth").press("tab").typed("oth").press("ctrl+space tab ctrl+s")
	d.holds(file, sectioned+"[x](more.md#far-end) /other-one oth\tother-one")
}

func TestThePreviewMarksWhatTheAgentChanges(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		".claude/skills/a/SKILL.md": skill("a", "Kept.\n$ARGUMENTS\nRun ${CLAUDE_SKILL_DIR}/x.sh"),
		".claude/skills/b/SKILL.md": "---\nname: b\ndescription: Reviews a branch.\n---\nText.\n",
	})
	d := startInView(t, dir, filepath.Join(dir, "home"), "claude-code", 140, 30).press("e down")
	d.shows("−›⟦name: a⟧", "− 4 dropped", "replaced").hides("⟦$ARGUMENTS⟧").hides("catalog ")
	d.press("down end").shows("catalog  Claude Code").hides("▲").typed(" branch").shows("(+7)", "nearest  b", "▲", "branch")
	d.press("down down down").shows("6›Kept.").hides("nearest")
}
