package tui

import (
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

// undeclared is a collection that has never heard of SIP.
var undeclared = map[string]string{
	"skills/red-green/SKILL.md": "---\nname: red-green\ndescription: Test-driven development. Write failing tests first.\n---\n" +
		"Write the test. Then use the `tidy-up` skill.\n",
	"skills/terse/SKILL.md":   "---\nname: terse\ndescription: Terse, concise replies with fewer tokens.\n---\nBe short.\n",
	"skills/tidy-up/SKILL.md": "---\nname: tidy-up\ndescription: Removes unused imports from Go files.\n---\nRemove them.\n",
}

func TestAGuessIsSentOnlyOnceAccepted(t *testing.T) {
	d := start(t, undeclared).resize(140, 50).press("2").typed("/red-green + /terse")
	d.shows("2 skills declare no domain", "~testing  red-green, from “Test-driven”", "Stage 1, if accepted")
	d.hides("terse handles density").hides("always wins")
	d.press("enter A").shows("Accept 2 guessed domains?", "+  domain: density").press("n").shows("if accepted")
	d.press("A y").shows("2 skills now declare a domain", "terse handles density").hides("Guessed")
	if text := testkit.Read(t, d.dir, "skills/terse/SKILL.md"); !strings.Contains(text, "domain: density") {
		t.Fatalf("the file is now %q", text)
	}
}

func TestACalledSkillIsOffered(t *testing.T) {
	d := start(t, undeclared).press("2").typed("/red-green | /terse").resize(140, 50).shows("red-green calls tidy-up")
	d.press("alt+o").shows("skills/red-green/SKILL.md:5").press("enter").shows("as the next stage").press("enter")
	d.shows("› /red-green | /tidy-up | /terse").hides("Not in the plan")
}

func TestASentenceWithoutAMatchOffersTheClosestSkills(t *testing.T) {
	d := start(t, undeclared).press("2").typed("my imports are a mess").shows("Closest skills", "/tidy-up").hides("/blogger")
	d.press("alt+o enter").shows("› /tidy-up", "Input", "my imports are a mess")
}
