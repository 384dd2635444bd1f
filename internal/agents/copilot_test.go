package agents

import (
	"strconv"
	"strings"
	"testing"

	"skillbench/internal/agents/copilot"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

// The expectations in this file are what Copilot CLI 1.0.102 sent to a recording server.

func copilotView(t *testing.T, files, variables map[string]string) *survey.View {
	files["home/project/.git/HEAD"] = ""
	root := testkit.Dir(t, files)
	return copilot.Profile.Load(survey.Env{
		Place:  paths.Place{Dir: root + "/home/project", Home: root + "/home"},
		Getenv: func(name string) string { return strings.ReplaceAll(variables[name], "<ROOT>", root) },
	})
}

const copilotSkill = "home/project/.github/skills/a/SKILL.md"

func TestCopilotReadsFrontmatterStrictly(t *testing.T) {
	const dropped = "dropped"
	for text, want := range map[string]string{
		"name: a  b\ndescription: d\n---":                          "a-b: d",
		"name: a/b\ndescription: d\n---":                           dropped,
		"name: _a\ndescription: d\n---":                            dropped,
		"name:\ndescription: d\n---":                               dropped,
		"description: 1_000\n---":                                  "a: 1_000",
		"description: |\n  d\nx: 1\n---":                           "a: d\n",
		"description: d\nargument-hint: [file]\n---":               dropped,
		"description: d\nargument-hint:\n---":                      "a: d",
		"description: d\nallowed-tools: [a, b]\n---":               "a: d",
		"description: d\nallowed-tools:\n---":                      dropped,
		"description: d\nuser-invocable: \"false\"\n---":           dropped,
		"description: d\ndisable-model-invocation: no\n---":        dropped,
		"description: d\nmetadata: {a: 1, a: 2}\n---":              dropped,
		"description: d\n---x":                                     dropped,
		"description: " + strings.Repeat("🙂", 513) + "\n---":       dropped,
		"---\n# Title\none\n\n  two\n## Part\nthree\nfour\nfive\n": "a: one two three",
	} {
		got := dropped
		if view := copilotView(t, map[string]string{copilotSkill: "---\n" + text}, nil); len(view.Skills) > 0 {
			got = view.Skills[0].Name + ": " + view.Skills[0].Description
		}
		if got != want {
			t.Errorf("%.60q: got %.60q, want %q", text, got, want)
		}
	}
}

func TestCopilotsBudgetCountsEscapedUnitsAndLineFeeds(t *testing.T) {
	const frame = "<skill>\n  <name>a</name>\n  <description></description>\n  <location>project</location>\n</skill>\n"
	const cost, builtins = len(frame) + len("&amp;") + 3, 443 + 324 + 2
	for budget, want := range map[int]survey.State{cost: survey.Loads, cost - 1: survey.Cut} {
		files := map[string]string{copilotSkill: described("a", "é&🙂")}
		view := copilotView(t, files, map[string]string{"SKILL_CHAR_BUDGET": strconv.Itoa(budget)})
		if got := view.Skills[0].State(); got != want {
			t.Errorf("with a budget of %d, got %s, want %s", budget, got, want)
		}
		if whole, short := view.Catalog.Demand(3), view.Catalog.Demand(2); whole != cost+builtins || short != whole-2 {
			t.Errorf("the catalog demands %d, and %d without the last character", whole, short)
		}
	}
}

func TestCopilotsFurtherSources(t *testing.T) {
	view := copilotView(t, map[string]string{
		"home/project/.claude/commands/plain.md":   "No frontmatter.",
		"home/project/.claude/commands/own.md":     "Masked by the skill.",
		"home/project/.claude/commands/group/x.md": "Too deep.",
		"home/.claude/commands/users.md":           "Not read.",
		"home/.agents/skills/shared/SKILL.md":      described("shared", "Not read once the home folder is moved."),
		"moved/skills/own/SKILL.md":                described("own", "d"),
		"moved/skills/off/SKILL.md":                described("off", "d"),
		"moved/settings.json":                      `{"disabledSkills": ["off"]}`,
		"more/extra/SKILL.md":                      described("extra", "d"),
	}, map[string]string{"COPILOT_HOME": "<ROOT>/moved", "COPILOT_SKILLS_DIRS": "<ROOT>/none, <ROOT>/more"})
	var got []string
	for _, c := range view.Skills {
		got = append(got, c.Name+" "+c.Scope)
	}
	if want := "own user, extra custom, plain project command"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCopilotSortsNeighbouringFoldersTogether(t *testing.T) {
	view := copilotView(t, map[string]string{
		"home/project/.github/skills/z/SKILL.md": described("z", "d"),
		"home/project/.claude/skills/y/SKILL.md": described("y", "d"),
		"home/.copilot/skills/x/SKILL.md":        described("x", "d"),
		"home/.agents/skills/w/SKILL.md":         described("w", "d"),
	}, nil)
	got := ""
	for _, c := range view.Skills {
		got += c.Name
	}
	if got != "yzxw" {
		t.Errorf("the order is %s", got)
	}
}

func TestCopilotsLineOfNamesHasALimit(t *testing.T) {
	for length, want := range map[int]string{26: "tttt... and 2 more\n", 27: "xxxx... and 3 more\n"} {
		files := map[string]string{copilotSkill: described(strings.Repeat("t", length), "d")}
		for i := range 154 { // With these names the line has 4,972 characters.
			name := "s" + strconv.Itoa(100+i) + strings.Repeat("x", 26)
			files["home/project/.github/skills/"+name+"/SKILL.md"] = described(name, "d")
		}
		got := copilotView(t, files, map[string]string{"SKILL_CHAR_BUDGET": "10"}).Catalog.Text.String()
		if !strings.HasSuffix(got, want+"</available_skills>") {
			t.Errorf("the catalog ends with %q, and not %q", got[len(got)-60:], want)
		}
	}
}

func TestCopilotReplacesArgumentsOnlyWhenTyped(t *testing.T) {
	for _, c := range []struct {
		body, want string
		call       survey.Call
	}{
		{body: `$0|$1|$9|$ARGUMENTS[1]|$1.50`, call: survey.Call{Args: `a "b c"`}, want: "a|b c||b c|b c.50"},
		{body: `$ARGUMENTS|$ARGUMENTS_X|\$1|\\$1|${1}`, call: survey.Call{Args: "a"}, want: `a|$ARGUMENTS_X|$1|\$1|${1}`},
		{body: "None.\n", call: survey.Call{Args: "x y"}, want: "None.\n\n\nARGUMENTS: x y"},
		{body: "It costs $5", want: "It costs "},
		{body: "It costs $5", call: survey.Call{ByModel: true}, want: "It costs $5"},
	} {
		view := copilotView(t, map[string]string{copilotSkill: "---\ndescription: d\n---\n" + c.body}, nil)
		invocation, err := view.Invoke(view.Find("a"), "a", c.call)
		testkit.Must(t, err)
		if got := invocation.Longest(); !strings.HasSuffix(got, "/a\n\n"+c.want+"\n</skill-context>") {
			t.Errorf("got %q, want the body %q", got, c.want)
		}
	}
}
