package lint_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/check/lint"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

func fingerprints(found []model.Diagnostic) []string {
	var all []string
	for _, d := range found {
		all = append(all, d.Rule+" "+d.Fingerprint)
	}
	slices.Sort(all)
	return all
}

// faulty returns a project whose findings grow in their counts and move down with padding.
func faulty(padding int) map[string]string {
	keys := strings.Repeat("# note\n", padding) + "colour: red\nsize: 1\nsize: 2\nhint: a: b\ntools: [one, two]\n"
	description := "description: " + strings.Repeat("word ", 300+padding) + "\n"
	body := strings.Repeat("line\n", 501+padding) + "[a](1.md) [b](2.md) ghp_" + random +
		strings.Repeat("\nReplace $1 here.", 1+padding)
	return map[string]string{
		"a/SKILL.md":      "---\nname: a\n" + keys + description + "---\n" + body,
		"b/SKILL.md":      "---\nname: b\n" + description + "---\n",
		"more/b/SKILL.md": skill("b", "Another text."),
	}
}

func TestFingerprintsSurviveMovesAndCounts(t *testing.T) {
	for _, marker := range []string{".git/HEAD", "unrelated.txt"} {
		lintWith := func(padding int) []string {
			dir := testkit.Dir(t, faulty(padding))
			testkit.Write(t, dir, map[string]string{marker: ""})
			return fingerprints(check(t, dir))
		}
		before, after := lintWith(0), lintWith(700)
		if len(before) < 14 || !slices.Equal(before, after) {
			t.Errorf("with %s:\n%q\nbecame\n%q", marker, before, after)
		}
		if len(slices.Compact(slices.Clone(before))) != len(before) {
			t.Errorf("two findings share a fingerprint: %q", before)
		}
	}
}

func TestMendingOneFindingLeavesTheOthersFingerprint(t *testing.T) {
	for both, second := range map[string]string{
		skill("a", "[a](1.md) [b](2.md)"):            skill("a", "[b](2.md)"),
		skill("a", "", "tools: [one, two]"):          skill("a", "", "tools: [two]"),
		skill("a", "", "model: a: b\nagent: a: b"):   skill("a", "", "agent: a: b"),
		skill("a", "one\u200b\ntwo\u200b"):           skill("a", "one\ntwo\u200b"),
		skill("a", "ghp_1"+random+"\nghp_2"+random):  skill("a", "ghp_2"+random),
		skill("a", "", "handoff: [nobody, another]"): skill("a", "", "handoff: [another]"),
	} {
		before := check(t, testkit.Dir(t, map[string]string{"a/SKILL.md": both}))
		after := check(t, testkit.Dir(t, map[string]string{"a/SKILL.md": second}))
		// Each also has a description that is short.
		if len(before) != 3 || len(after) != 2 || before[2].Fingerprint != after[1].Fingerprint {
			t.Errorf("%q: %q became %q", both, fingerprints(before), fingerprints(after))
		}
	}
}

func TestRangesCoverWhatTheyAreAbout(t *testing.T) {
	text := skill("a", "Sée [a](göne.md), `scripts/x.sh`, ghp_"+random+" and `$1`.\u200b", "cölour: red")
	lines := strings.Split(text, "\n")
	var got []string
	for _, d := range check(t, testkit.Dir(t, map[string]string{"a/SKILL.md": text})) {
		if d.EndLine != d.Line {
			t.Fatalf("%v ends on line %d", d, d.EndLine)
		}
		got = append(got, string([]rune(lines[d.Line-1])[d.Column-1:d.EndColumn-1]))
	}
	want := []string{"description", "cölour", "göne.md", "`scripts/x.sh`", "ghp_" + random, "$1", "\u200b"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRelatedPlacesAreValuesAndSurviveJSON(t *testing.T) {
	dir := testkit.Dir(t, faulty(0))
	found := check(t, dir)
	related := map[string]string{}
	for _, d := range found {
		for _, place := range d.Related.All() {
			related[d.Rule] = fmt.Sprintf("%s:%d", filepath.Base(filepath.Dir(place.Path)), place.Line)
		}
	}
	if related["yaml-duplicate-key"] != "a:4" || related["description-similar"] != "a:8" {
		t.Errorf("got %v", related)
	}
	data, err := json.Marshal(found)
	testkit.Must(t, err)
	var decoded []model.Diagnostic
	testkit.Must(t, json.Unmarshal(data, &decoded))
	if !slices.Equal(decoded, check(t, dir)) {
		t.Errorf("the findings differ after a way through JSON: %s", data)
	}
}

func TestFindingsOfAgentsAreGradedAndIdentified(t *testing.T) {
	const manifest = "extensions: {skillbench: {lint: {rules: {agent-drops: info, agent-cuts: off}}}}\n"
	dir := testkit.Dir(t, map[string]string{"skillbench.yaml": manifest})
	snapshot, err := layers.Load(layers.Options{Dir: dir, Home: dir})
	testkit.Must(t, err)
	ofAgents := []model.Diagnostic{
		{Path: filepath.Join(dir, "a.md"), Rule: "agent-cuts", Severity: model.Warning},
		{Path: filepath.Join(dir, "a.md"), Rule: "agent-drops", Severity: model.Error},
	}
	got := lint.Merge(snapshot.Manifest(), nil, ofAgents, snapshot)
	if len(got) != 1 || got[0].Severity != model.Info || got[0].Fingerprint == "" {
		t.Errorf("got %#v", got)
	}
}

func TestOverlappingTargetsAreReportedOnce(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"a/SKILL.md": skill("a", "", "tools: [one, two]")})
	var snapshots []*layers.Snapshot
	for _, target := range []string{dir, filepath.Join(dir, "a")} {
		snapshot, err := layers.Load(layers.Options{Path: target, NoBundled: true})
		testkit.Must(t, err)
		snapshots = append(snapshots, snapshot)
	}
	if got := summary(lint.Check(nil, snapshots...)); got != "description-short:3:1 tool-unknown:4:1 tool-unknown:4:1" {
		t.Errorf("got %q", got)
	}
}
