package tui

import (
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestProtocolFrames(t *testing.T) {
	d := example(t, 80, 24).press("5 ]")
	d.shows("1 proposed", "comes with skillbench").hides("to fix").golden("issues-80x24")
	d.press("] j j j").shows("▎3. Precedence").golden("protocol-80x24")
	d.press("] l l l l l").shows("blogger voice + plain-english voice → contested").golden("matrix-80x24")
	d.press("enter").shows("› /blogger + /plain-english").press("ctrl+u").typed("Write a postmortem, then blog about it in caveman mode")
	d.shows("means /postmortem | /blogger + /caveman!").golden("sentence-80x24")
	d.press("alt+a").shows("› /postmortem | /blogger + /caveman!", "Input").press("ctrl+u").hides("Input")
}

func TestReviewingIssues(t *testing.T) {
	const copied = "skillbench.skills/PROTOCOL.md"
	d := example(t, 120, 36).press("5 ] j s").shows("comes with skillbench ━").press("y").shows("issue 2 is proposed", "1 to fix")
	d.press("s").shows("issue 2 is fixed", "update its frontmatter").press("f").shows("only open", "No issues here").press("esc")
	d.press("a").typed("caveman").press("enter").typed("drops | pipes").press("ctrl+s").shows("issue 3 was added", "3 of 3")
	d.press("e tab tab").typed("keep them").press("enter /").typed("cave").press("enter").shows("keep them", "1 of 1")
	if text := testkit.Read(t, d.dir, copied); !strings.HasSuffix(text, "| | ✅ Fixed |\n| caveman | drops \\| pipes | keep them | 🔍 Open |\n") {
		t.Fatalf("the file ends in %q", text[len(text)-200:])
	}
	d.press("enter [").shows("› caveman", "issue 3      drops | pipes").press("c").shows("Section 10", "drops | pipes")
}

func TestAContestOrAFindingBecomesAnIssue(t *testing.T) {
	d := example(t, 120, 36).press("2").typed("/blog + /plain-english").press("enter R").shows("blogger, plain-english").press("ctrl+s y").shows("issue 3 was added")
	d.write(map[string]string{"team-pack/x/SKILL.md": skill("x", "[a](gone.md)")}).press("4 R").shows("the link to gone.md is dead")
}

func TestAHandoffIsDrawnAndTaken(t *testing.T) {
	d := start(t, map[string]string{file: skill("a", "See `compress`.", "handoff: [{to: craft, when: a screen is at fault}]")}).resize(140, 100).press("2").typed("/a + /blog + /caveman")
	d.shows("a ⇢ painter (craft) when a screen is at fault", "a mentions compress", "“caveman sets the length").hides("[Skill: painter]")
	d.press("enter H").shows("tool result, if handed off · painter", "[Skill: painter]").press("H").hides("[Skill: painter]")
}

func TestAnIssueIsRefusedOrRemoved(t *testing.T) {
	d := example(t, 120, 36).press("5 a").typed("cavemen").press("enter").typed("Too short").press("ctrl+s")
	d.shows("did you mean caveman?").press("shift+tab backspace backspace").typed("an").press("ctrl+s y").shows("issue 3 was added")
	d.press("a").typed("caveman").press("enter").typed("too short.").press("ctrl+s").shows("issue 3 says this already")
	d.press("esc d").press("d enter").shows("3 of 3").press("d").shows("Remove issue 3?").press("y").shows("issue 3 was removed")
	if text := testkit.Read(t, d.dir, "skillbench.skills/PROTOCOL.md"); strings.Contains(text, "Too short") {
		t.Fatal("the issue is still in the file")
	}
}

func TestTheFirstIssueIsOneUndo(t *testing.T) {
	d := example(t, 120, 36).press("5 a").typed("caveman").press("enter").typed("Too short").press("ctrl+s y")
	d.shows("1 to fix").press("u").shows("filing of issue 3").press("enter").shows("comes with skillbench")
}
