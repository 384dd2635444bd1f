package inspect_test

import (
	"fmt"
	"strings"
	"testing"

	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

func TestTheFittingLengthIsTheLongestThatFits(t *testing.T) {
	for agent, folder := range map[string]string{"claude-code": ".claude/skills", "codex": ".agents/skills"} {
		budgetWith := func(longest int) *inspect.BudgetReport {
			files := map[string]string{".git/HEAD": ""}
			for i := range 90 {
				description := strings.Repeat("x", min(longest, 100+10*i))
				files[fmt.Sprintf("%s/s%d/SKILL.md", folder, i)] = fmt.Sprintf("---\nname: s%d\ndescription: %s\n---\n", i, description)
			}
			place := paths.Place{Dir: testkit.Dir(t, files), Home: t.TempDir()}
			env := survey.Env{Place: place, Getenv: func(string) string { return "" }, Options: []string{"etc=" + t.TempDir(), "descriptions=on"}}
			view, err := app.AgentRequest{ID: agent, Env: env}.View()
			testkit.Must(t, err)
			return inspect.Budget(view)
		}
		over := budgetWith(1000)
		if over.Over == 0 || len(over.Losers) == 0 || over.FittingLength == 0 {
			t.Fatalf("%s: got %+v, want a catalog over its budget", agent, over)
		}
		if fitting := budgetWith(over.FittingLength); len(fitting.Losers)+fitting.Over > 0 {
			t.Errorf("%s: at %d characters, %v still lose text", agent, over.FittingLength, fitting.Losers)
		}
		if longer := budgetWith(over.FittingLength + 1); longer.Over == 0 {
			t.Errorf("%s: more than %d characters fit too", agent, over.FittingLength)
		}
	}
}

func TestTheFewestDescriptionsToShortenAreNamed(t *testing.T) {
	budgetWith := func(long int) *inspect.BudgetReport {
		files := map[string]string{".git/HEAD": ""}
		for i, length := range []int{300, 300, long, 300, 300} {
			const format = "---\nname: s%d\ndescription: %s\n---\n"
			files[fmt.Sprintf(".claude/skills/s%d/SKILL.md", i)] = fmt.Sprintf(format, i, strings.Repeat("x", length))
		}
		variables := map[string]string{"SLASH_COMMAND_TOOL_CHAR_BUDGET": "7850"}
		env := survey.Env{
			Place:   paths.Place{Dir: testkit.Dir(t, files), Home: t.TempDir()},
			Getenv:  func(name string) string { return variables[name] },
			Options: []string{"etc=" + t.TempDir()},
		}
		view, err := app.AgentRequest{ID: "claude-code", Env: env}.View()
		testkit.Must(t, err)
		return inspect.Budget(view)
	}
	over := budgetWith(700)
	if fmt.Sprint(over.Shorten) != "[s2]" || len(over.TooLong) != 5 {
		t.Fatalf("got %+v, want only s2 to be shortened", over)
	}
	if budgetWith(over.ShortenTo).Over != 0 || budgetWith(over.ShortenTo+1).Over == 0 {
		t.Errorf("%d characters are not the most that fit", over.ShortenTo)
	}
}
