package layers_test

import (
	"fmt"
	"io/fs"
	"testing"
	"testing/fstest"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

// deprecatedSkills loads a published skill named last, and deprecated ones whose successors next names.
func deprecatedSkills(t *testing.T, count int, next func(i int) string) *layers.Snapshot {
	files := fstest.MapFS{"last/SKILL.md": {Data: []byte(testkit.Skill("last", "Body."))}}
	for i := range count {
		name := fmt.Sprint("s", i)
		keys := "ir: {lifecycle: {state: deprecated, successor_skill_id: " + next(i) + "}}"
		files[name+"/SKILL.md"] = &fstest.MapFile{Data: []byte(testkit.Skill(name, "Body.", keys))}
	}
	snapshot, err := layers.Load(layers.Options{Projects: []string{t.TempDir()}, Bundled: []fs.FS{files}})
	testkit.Must(t, err)
	return snapshot
}

func TestALongChainOfSuccessorsIsFollowedOnce(t *testing.T) {
	testkit.GrowsInStep(t, 50, func(size int) func() {
		snapshot := deprecatedSkills(t, size, func(i int) string {
			if i == size-1 {
				return "last"
			}
			return fmt.Sprint("s", i+1)
		})
		return func() {
			for i := range size {
				serves, _, err := snapshot.Route(snapshot.Entry(fmt.Sprint("s", i)).Skill)
				if err != nil || serves.Name != "last" {
					t.Fatalf("s%d of %d does not route to the published skill: %v", i, size, err)
				}
			}
		}
	})
}

func TestARingOfSuccessorsStillServes(t *testing.T) {
	snapshot := deprecatedSkills(t, 100, func(i int) string { return fmt.Sprint("s", (i+1)%100) })
	_, note, err := snapshot.Route(snapshot.Entry("s0").Skill)
	if err != nil || note != "s0 is deprecated and has no successor here; it can still be used" {
		t.Errorf("got %q, %v", note, err)
	}
}

func TestLookupAgreesWithFindButTakesNoPrefix(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"alpha/SKILL.md": testkit.Skill("alpha", "", "aliases: [one, both]"),
		"beta/SKILL.md":  testkit.Skill("beta", "", "aliases: [both]"),
	})
	snapshot, err := layers.Load(layers.Options{Projects: []string{dir}, NoBundled: true})
	testkit.Must(t, err)
	for _, name := range []string{"alpha", "ALPHA", "one", "both", "gamma", ""} {
		want, wantBy, _ := snapshot.Find(name)
		if got, by := snapshot.Lookup(name); got != want || by != wantBy {
			t.Errorf("%q: got %v by %q, want %v by %q", name, got, by, want, wantBy)
		}
	}
	if got, _ := snapshot.Lookup("alp"); got != nil {
		t.Errorf("a prefix found %s", got.Name)
	}
}
