package tui

import (
	"fmt"
	"maps"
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
	d.shows("2 skills declare no domain", "red-green ~testing, terse ~density").hides("if accepted")
	d.hides("terse handles density").hides("always wins")
	d.press("enter A").shows("Accept 2 guessed domains?", "+  domain: density").press("n").shows("Guessed")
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

func TestTheSkillsTabFiltersAndAcceptsGuessesThatItsRowsDoNotShow(t *testing.T) {
	d := start(t, undeclared).resize(120, 30).hides("~testing").hides("~density")
	d.press("/").typed("~den").press("enter").hides("red-green").press("A").shows("Accept 1 guessed domain?").press("y")
	d.shows("terse now declares density").press("esc alt+A").shows("~testing  red-green").press("y").hides("~testing")
}

func TestTheMatrixOfManySkillsIsByDomain(t *testing.T) {
	files := maps.Clone(undeclared)
	for i := range 200 {
		name := fmt.Sprint("tool-", i)
		files["skills/"+name+"/SKILL.md"] = skill(name, "Text.", "domain: analysis")
	}
	d := start(t, files).press("5 [").shows("Pairs of 211 skills, by domain").press("j")
	d.shows("density + density → 2 decided, 1").golden("matrix-domains-80x24")
	d.resize(160, 45).press("enter").shows("density with density", "caveman density + compress density → decided")
	d.press("l").shows("caveman density + terse ~density → contested, by a guess", "from “Terse”")
	d.press("esc").shows("by domain").press("/").typed("red-g").press("enter l").shows("red-green ~testing + blogger voice")
	d.press("enter").shows("› /red-green + /blogger")
}
