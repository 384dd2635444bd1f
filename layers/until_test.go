package layers_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"sync/atomic"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

// tangle writes a few names many times over: in folders that sort awkwardly, in each dialect, and behind links.
func tangle(t *testing.T, random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	place := func() string {
		return filepath.Join(pick("one", "one", "two"), pick("", "a", "a-b", "B", "c"), pick("", "", "", "a", "a.x"))
	}
	dir := testkit.Dir(t, map[string]string{"one/README": "", "two/README": ""})
	for range 2 + random.IntN(10) {
		text := pick(skill("a", ""), skill("zz", ""), skill("zz", ""), skill("q q", ""), "no frontmatter", skill("a", "", "ir: {archetypes: [other]}"),
			"---\nname: \"z\\x7a\"\n---\n", "---\nname: q\n  q\n---\n", "---\ndescription: none\n---\n", "---\nname: y\nskill: {id: zz}\n", "\xff\xfe-\x00")
		testkit.Write(t, dir, map[string]string{filepath.Join(place(), pick("SKILL.md", "SKILL.md", "skill.md", "a.skill.md", "b.md")): text})
	}
	if random.IntN(4) == 0 {
		plugin := `{"name": "kit", "skills": ["./a", "./B"]}`
		testkit.Write(t, dir, map[string]string{pick("one", "one/c", "two") + "/.claude-plugin/plugin.json": plugin})
	}
	for range random.IntN(3) {
		name := pick("", "SKILL.md")
		_ = os.Symlink(filepath.Join(dir, place(), name), filepath.Join(dir, place(), name)) // the place may be taken
	}
	return dir
}

func TestUntilFindsTheSameWinnerAsAWholeLoad(t *testing.T) {
	stoppedEarly := 0
	for seed := uint64(0); seed < 400; seed += uint64(testkit.Stride()) {
		dir := tangle(t, rand.New(rand.NewPCG(seed, 0)))
		options := layers.Options{Dir: dir, Projects: []string{"one"}, Packs: []string{"two"}, NoBundled: true, Archetype: []string{"", "role"}[seed%2]}
		if seed%3 == 0 {
			options.Projects = nil
			options.Path = "."
			testkit.Must(t, os.Mkdir(filepath.Join(dir, ".git"), 0o755))
			testkit.Write(t, dir, map[string]string{".claude/skills/zz/SKILL.md": skill("zz", "")})
		}
		whole := load(t, options)
		for _, options.Until = range []string{"a", "zz", "q q", "B"} {
			part := load(t, options)
			got, want := part.Entry(options.Until), whole.Entry(options.Until)
			if (got == nil) != (want == nil) || got != nil && !reflect.DeepEqual(got.Skill, want.Skill) {
				t.Fatalf("seed %d: %s is %q, want %q", seed, options.Until, stack(part, dir, options.Until), stack(whole, dir, options.Until))
			}
			if len(part.ChangesSince(whole)) > 0 {
				stoppedEarly++
				if want == nil {
					t.Fatalf("seed %d: the load stopped without a winner for %s", seed, options.Until)
				}
			}
			if changes := part.Reload("one/README").ChangesSince(whole); len(changes) > 0 {
				t.Fatalf("seed %d: after a reload: %v", seed, changes)
			}
		}
	}
	if stoppedEarly < 100/testkit.Stride() {
		t.Errorf("only %d loads stopped early", stoppedEarly)
	}
}

func TestUntilLeavesLaterFilesUnread(t *testing.T) {
	files := map[string]string{"skillbench.yaml": "skills: pack\nextensions: {skillbench: {domains: {p: voice}}}\n", "pack/p/SKILL.md": skill("p", "")}
	for i := range 10 {
		files[fmt.Sprintf("skillbench.skills/s%d/SKILL.md", i)] = skill(fmt.Sprint("s", i), "")
	}
	files["skillbench.skills/s0/SKILL.md"] = skill("s0", "", "ir: {lifecycle: {state: deprecated, successor_skill_id: p}}")
	dir := testkit.Dir(t, files)
	for name, want := range map[string]int64{"s3": 4, "p": 11, "s0": 1 + 11, "nope": 11 + 11} {
		var read atomic.Int64
		s := load(t, layers.Options{Dir: dir, Until: name, Progress: func(int) { read.Add(1) }})
		if read.Load() != want || len(s.LayerDiagnostics()) > 0 {
			t.Errorf("%s: read %d files, want %d; findings %v", name, read.Load(), want, s.LayerDiagnostics())
		}
	}
}
