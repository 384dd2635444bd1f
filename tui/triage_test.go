package tui

import (
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/app"
	"skillbench/internal/app/linting"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

func untidySkills() map[string]string {
	return map[string]string{
		"skills/a/SKILL.md": skill("a", "See [one](one.md) and [two](two.md)."),
		"skills/b/SKILL.md": skill("b", "```sql\nSELECT $1\n```"),
	}
}

func TestFindingsAreFilteredGroupedAndFolded(t *testing.T) {
	files := untidySkills()
	files["home/.agents/skills/c/SKILL.md"] = skill("c", "See [three](three.md).")
	d := startIn(t, testkit.Repository(t, files), 120, 30).press("4").shows("three.md")
	d.press("m").shows("hidden: 1 not yours").hides("three.md")
	d.press("/").typed("dollar").shows("1 not yours, 2 filtered").hides("one.md").press("enter esc").shows("one.md")
	d.press("b").shows("by rule", "2 findings").hides("link to two.md").press("enter").shows("link to two.md")
	d.press("j h").hides("link to two.md").press("b").shows("by skill").press("X").shows("several rules")
}

func TestOnlyNewFindingsAreShown(t *testing.T) {
	d := startIn(t, testkit.Repository(t, untidySkills()), 120, 30)
	d.write(map[string]string{"skills/c/SKILL.md": skill("c", "See [three](three.md).")})
	d.press("4 w").shows("three.md", "hidden: 3 old", "new since").hides("one.md").press("w").shows("one.md")
}

func TestLintAgreesWithTriageAndBothDecisionsAreUndone(t *testing.T) {
	d := start(t, untidySkills()).resize(120, 30)
	lintFinds := func(want int, filter linting.Filter) {
		t.Helper()
		options := layers.Options{Dir: d.dir, Home: d.env["HOME"]}
		report, err := linting.Lint(linting.Request{Layers: options, Filter: filter, Getenv: d.m.Getenv})
		testkit.Must(t, err)
		if len(app.AtLeast(model.Warning, report.Diagnostics)) != want {
			t.Fatalf("lint found %v, want %d findings", report.Diagnostics, want)
		}
	}
	d.press("4 b a").shows("accepted 2 findings", "hidden: 2 accepted", "Problems·1")
	lintFinds(1, linting.Filter{})
	lintFinds(3, linting.Filter{NoBaseline: true})
	d.press("X").shows("turned dollar-digit off", "Every error and warning is hidden")
	lintFinds(0, linting.Filter{})
	d.press("u enter u enter").shows("Problems·3")
	for _, name := range []string{linting.BaselineName, layers.ManifestName} {
		if paths.Exists(filepath.Join(d.dir, name)) {
			t.Errorf("%s is left", name)
		}
	}
}

func TestUndoKeepsAnEditMadeSince(t *testing.T) {
	d := start(t, untidySkills()).press("4 X")
	edited := testkit.Read(t, d.dir, layers.ManifestName) + "# A note.\n"
	d.write(map[string]string{layers.ManifestName: edited}).press("u").shows("has changed since").press("enter").holds(layers.ManifestName, edited)
}

func TestALongBodyOffersItsSections(t *testing.T) {
	body := "## Small\n\nA line.\n\n## Large\n\n" + strings.Repeat("A line.\n", 500)
	d := start(t, map[string]string{file: skill("a", body)}).resize(120, 30)
	d.press("4").shows(`"Large"`).press("f enter").shows("No errors and no warnings")
}
