package fights_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/agents"
	"skillbench/internal/check/fights"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

func skill(name, description, body string, keys ...string) string {
	header := append([]string{"---", "name: " + name, "description: " + description}, keys...)
	return strings.Join(header, "\n") + "\n---\n" + body + "\n"
}

func pathOf(name string) string { return ".claude/skills/" + name + "/SKILL.md" }

// finder loads a project, and returns the work of finding its fights.
func finder(t *testing.T, files map[string]string) func() fights.List {
	s, err := layers.Load(layers.Options{Dir: testkit.Dir(t, files), Home: t.TempDir()})
	testkit.Must(t, err)
	standing := agents.Instructions(s, nil)
	return func() fights.List {
		return fights.Find(t.Context(), s, standing, func(*model.Skill) bool { return false })
	}
}

func TestEachCauseOfMeeting(t *testing.T) {
	const same = "Reviews a pull request for bugs. Use when the user wants a review."
	list := finder(t, map[string]string{
		"CLAUDE.md":       "Never use emoji.\nRun the tests.\nRead the docs.\n",
		pathOf("base"):    skill("base", "Sets up.", "Use npm.\nThen run /caller.", "domain: testing"),
		pathOf("caller"):  skill("caller", "Calls.", "Use pnpm.\nRun /base first."),
		pathOf("passer"):  skill("passer", "Passes.", "Use pnpm.", "handoff: [{to: testing, when: done}]"),
		pathOf("asker"):   skill("asker", "Asks.", "Use pnpm.", "consults: [base]"),
		pathOf("french"):  skill("french", same, "Answer in French."),
		pathOf("english"): skill("english", same, "Always respond in English."),
		pathOf("merry"):   skill("merry", "Cheers.", "Always use emoji."),
		pathOf("loner"):   skill("loner", "Meets nobody.", "Use yarn."),
	})()
	var got []string
	for _, fight := range list.Pairs {
		got = append(got, fmt.Sprint(fight.Cause, " ", fight.Expression, ": ", fight.Best.Lines[0].Text))
	}
	slices.Sort(got)
	want := []string{
		"calls /base + /caller: Use npm.",
		"consults /asker + /base: Use pnpm.",
		"handoff /passer + /base: Use pnpm.",
		"instructions /merry: Never use emoji.",
		"same-requests /english + /french: Always respond in English.",
	}
	if !slices.Equal(got, want) || list.Compared != 12 {
		t.Errorf("%d pairs were compared, and gave\n%s", list.Compared, strings.Join(got, "\n"))
	}
}

func TestCallsBeyondTheLimitAreCounted(t *testing.T) {
	files, body := map[string]string{}, ""
	for i := range fights.MostCalled + 3 {
		name := fmt.Sprint("part-", i)
		files[pathOf(name)] = skill(name, name, "Text.")
		body += "Run /" + name + " and run /" + name + " again.\n"
	}
	files[pathOf("router")] = skill("router", "Routes.", body)
	if list := finder(t, files)(); list.Compared != fights.MostCalled || list.NotCompared != 3 {
		t.Errorf("%d pairs were compared, and %d were not", list.Compared, list.NotCompared)
	}
}

func TestTheListGrowsInStep(t *testing.T) {
	var rules strings.Builder
	for i := range 500 {
		fmt.Fprintf(&rules, "Never delete table%d.\n", i)
	}
	testkit.GrowsInStep(t, 40, func(size int) func() {
		files := map[string]string{"CLAUDE.md": rules.String() + "Never use emoji.\n"}
		hub := "Use npm.\n"
		for i := range size {
			name := fmt.Sprint("part-", i)
			hub += "Run /" + name + ".\n"
			files[pathOf(name)] = skill(name, `Use when the user says "ship it".`,
				"Use pnpm.\nAlways use emoji.\nRun /hub first.", "consults: [nobody]")
		}
		files[pathOf("hub")] = skill("hub", "Routes.", hub)
		find := finder(t, files)
		return func() {
			if list := find(); len(list.Pairs) < size {
				t.Errorf("%d skills have only %d fights", size, len(list.Pairs))
			}
		}
	})
}
