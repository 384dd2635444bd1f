package lint_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/check/lint"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

func TestLiveEqualsAFreshCheck(t *testing.T) {
	seen := map[string]bool{}
	for seed := uint64(0); seed < 12; seed += uint64(testkit.Stride()) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		dir := testkit.Dir(t, testkit.OptionalLinks(map[string]string{
			"skillbench.yaml": "skills: [pack, true]\n", "pack/linked": "-> ../elsewhere",
			"elsewhere/f": "", "skillbench.skills/f": "",
		}))
		options := layers.Options{Dir: dir, Home: dir}
		snapshot, err := layers.Load(options)
		testkit.Must(t, err)
		var live lint.Live
		live.Check(snapshot, nil)
		for step := range 80 {
			folder := pick("skillbench.skills/a", "skillbench.skills/b", "skillbench.skills/caveman", "pack/a", "pack/c", "elsewhere")
			path, text := pick(folder+"/SKILL.md", folder+"/SKILL.md", "pack/flat.md"), fmt.Sprintf("---\n%sname: %s\ndescription: %s\n%s\n---\n%s\n",
				pick("", "colour: red\n"), pick(filepath.Base(folder), "a", "b"), pick("Sorts mail. Use when asked.", "Draws maps. Use when asked.", `Use for "plan a trip".`, `Books hotels, or to "plan a trip".`),
				pick("", "handoff: a", "handoff: b", "tools: [search]"), pick("Text.", "[notes](notes.md)", "[next door](../a/notes.md)"))
			switch random.IntN(8) {
			case 0:
				path, text = "skillbench.yaml", "skills: [pack, true]\nextensions: {skillbench: "+pick("{tools: [search]}", "{tools: [fetch]}",
					"{tools: {search: {}}}", "{tools: {search: {command: date}}}", "{lint: {rules: {link-dead: error, name-folder: off}}}", "{}")+"}\n"
			case 1, 2:
				path, text = pick(folder, "pack")+"/notes.md", pick("Notes.", "[more](references/more.md)", "```\nopen")
			case 3:
				path, text = folder+"/references/more.md", pick("More.", "a\u200bb", "See `references/gone.md`.")
			}
			testkit.Write(t, dir, map[string]string{path: text})
			if path != "skillbench.yaml" && random.IntN(4) == 0 {
				testkit.Must(t, os.Remove(filepath.Join(dir, path)))
			}
			snapshot = snapshot.Reload(path)
			fresh, err := layers.Load(options)
			testkit.Must(t, err)
			got, want := texts(live.Check(snapshot, []string{filepath.Join(dir, path)})), lint.Check(fresh.Manifest(), fresh)
			if got != texts(want) {
				t.Fatalf("seed %d, step %d, after %s:\n%s\nwant\n%s", seed, step, path, got, texts(want))
			}
			for _, d := range want {
				seen[d.Rule] = true
			}
		}
	}
	for _, rule := range []string{"description-similar", "link-dead", "link-target", "handoff-cycle", "masked", "resource-orphan", "run-refused",
		"phrase-shared", "fence-open", "hidden-character", "path-missing", "link-outside"} {
		if !seen[rule] && !testing.Short() {
			t.Errorf("no step led to %s", rule)
		}
	}
}

func texts(found []model.Diagnostic) string {
	var lines []string
	for _, d := range found {
		lines = append(lines, d.String())
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func TestLiveFollowsDocumentsAndSurprises(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{".git/HEAD": "ref: refs/heads/main\n"})
	options := layers.Options{Dir: dir, Home: t.TempDir()}
	snapshot, err := layers.Load(options)
	testkit.Must(t, err)
	var live lint.Live
	live.Check(snapshot, nil)
	const skill = ".claude/skills/tidy/SKILL.md"
	for _, step := range []struct{ path, text, rules string }{
		{path: "CLAUDE.md", text: "@more.md\nStart `subagent_type: rater`.\n", rules: "import-lost subagent-missing"},
		{path: "more.md", text: "More.\n", rules: "subagent-missing"},
		{path: ".claude/agents/a.md", text: testkit.Skill("rater", "Rate.", "skills: tidy"), rules: "preload-skipped"},
		{path: skill, text: testkit.Skill("tidy", "Tidy.")},
		{path: skill, text: testkit.Skill("tidy", "Tidy up.")},
		{path: skill, text: testkit.Skill("tidy", "Tidy.", "disable-model-invocation: true"), rules: "preload-skipped"},
	} {
		testkit.Write(t, dir, map[string]string{step.path: step.text})
		snapshot = snapshot.Reload(step.path)
		found := live.Check(snapshot, []string{filepath.Join(dir, step.path)})
		var rules []string
		for _, d := range found {
			if d.Severity != model.Info {
				rules = append(rules, d.Rule)
			}
		}
		if strings.Join(rules, " ") != step.rules || texts(found) != texts(lint.Check(nil, snapshot)) {
			t.Fatalf("after %s, want %q and a fresh check's findings, got\n%s", step.path, step.rules, texts(found))
		}
	}
}
