package linting_test

import (
	"slices"
	"testing"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/linting"
	"skillbench/internal/check/lint"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

func TestAViewHasTheFindingsOfLintForItsAgent(t *testing.T) {
	const copied = "---\nname: sort\ndescription: Puts the lines of a file in order.\n---\n!`ls`\n"
	dir := testkit.Dir(t, map[string]string{
		"p/.git/HEAD":                    "",
		"p/.claude/commands/stop.md":     "---\ndescription: Stops the server.\n---\n!`ls`\n",
		"p/.claude/skills/sort/SKILL.md": copied,
		"p/.agents/skills/sort/SKILL.md": copied,
		"p/skills/sort/SKILL.md":         copied,
		"h/.claude/skills/sort/SKILL.md": copied + "Then stop.\n",
	})
	getenv := func(string) string { return "" }
	s, err := layers.Load(layers.Options{Dir: dir + "/p", Home: dir + "/h", NoBundled: true, Getenv: getenv})
	testkit.Must(t, err)
	for _, id := range agents.IDs() {
		request := app.AgentRequest{ID: id, Env: survey.Env{Place: query.Place(s), Getenv: getenv}}
		view, err := request.ViewOf(s)
		testkit.Must(t, err)
		report, err := linting.Loaded(s, request, app.OptionNames{})
		testkit.Must(t, err)
		onScreen := view.Findings(lint.Check(s.Manifest(), s))
		if !slices.Equal(onScreen, report.Diagnostics) || id == "claude-code" && len(onScreen) < 2 {
			t.Errorf("the view of %s has\n%v\nand lint has\n%v", id, onScreen, report.Diagnostics)
		}
	}
}
