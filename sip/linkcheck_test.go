package sip_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/sip"
)

func ringOf(t testing.TB, size int) *layers.Snapshot {
	skills := map[string]string{"start": "handoff: s0"}
	for i := range size {
		skills[fmt.Sprint("s", i)] = fmt.Sprint("handoff: s", (i+1)%size)
	}
	return catalogOf(t, skills)
}

func TestALongRingOfHandoffsIsACycle(t *testing.T) {
	catalog := ringOf(t, 2000)
	for name, want := range map[string]string{
		"s0":    "s0 → s1 → s2 → s3 → s4 → s5 → s6 → s7 → s8 → s9 → s10 → s11 → (1,988 more) → s0",
		"start": "start → s0 → s1 → s2 → s3 → s4 → s5 → s6 → s7 → s8 → s9 → s10 → (1,989 more) → s0",
	} {
		found := sip.CheckLinks(catalog.Entry(name).Skill, catalog)
		if len(found) != 1 || found[0].Message != "the handoffs form a cycle: "+want {
			t.Errorf("%s: got %v", name, found)
		}
	}
}

func TestCheckingEverySkillOfARingGrowsInStep(t *testing.T) {
	testkit.GrowsInStep(t, 30, func(size int) func() {
		catalog := ringOf(t, size)
		return func() {
			checker := sip.NewLinkChecker(catalog)
			for _, entry := range catalog.Entries() {
				checker.Check(entry.Skill)
			}
		}
	})
}

// firstCycle tries every path, and returns the first that comes back on itself.
func firstCycle(handoffs map[string][]string, path []string) []string {
	for _, next := range handoffs[path[len(path)-1]] {
		longer := append(slices.Clone(path), next)
		if slices.Contains(path, next) {
			return longer
		}
		if cycle := firstCycle(handoffs, longer); cycle != nil {
			return cycle
		}
	}
	return nil
}

func TestACheckerFindsTheFirstCycleInAnyOrder(t *testing.T) {
	names := strings.Fields("a b c d e f")
	rapid.Check(t, func(r *rapid.T) {
		handoffs, skills := map[string][]string{}, map[string]string{}
		for _, name := range names {
			handoffs[name] = rapid.SliceOfN(rapid.SampledFrom(names), 0, 2).Draw(r, name)
			skills[name] = "handoff: [" + strings.Join(handoffs[name], ", ") + "]"
		}
		catalog := catalogOf(t, skills)
		checker := sip.NewLinkChecker(catalog)
		for _, name := range rapid.Permutation(names).Draw(r, "order") {
			got := ""
			for _, d := range checker.Check(catalog.Entry(name).Skill) {
				got += strings.TrimPrefix(d.Message, "the handoffs form a cycle: ")
			}
			if want := strings.Join(firstCycle(handoffs, []string{name}), " → "); got != want {
				r.Fatalf("%s: got %q, want %q", name, got, want)
			}
		}
	})
}

func TestAChainWithMissingTargetsGrowsInStep(t *testing.T) {
	testkit.GrowsInStep(t, 100, func(size int) func() {
		skills := map[string]string{}
		for i := range size {
			skills[fmt.Sprintf("Step%04d", i)] = fmt.Sprintf("handoff: [Gone%04d, Step%04d]", i, i+1)
		}
		catalog := catalogOf(t, skills)
		return func() {
			plan, err := sip.Compose("/Step0000", catalog)
			if err != nil || len(plan.Diagnostics) != 1 || plan.Diagnostics[0].Rule != "link-target" {
				t.Fatalf("got %v, %v", plan, err)
			}
		}
	})
}

func TestACycleIsRelatedToTheNextHandoff(t *testing.T) {
	catalog := ringOf(t, 3)
	found := sip.CheckLinks(catalog.Entry("s0").Skill, catalog)
	next := catalog.Entry("s1").Skill
	if len(found) != 1 {
		t.Fatalf("got %v", found)
	}
	related := found[0].Related.All()
	if len(related) != 1 || related[0].Path != next.Path || related[0].Line != next.Field("handoff").Line {
		t.Errorf("the related places are %v", related)
	}
}
