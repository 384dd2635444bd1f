package agents

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/dev/testkit"
)

// requestIn returns an agent's request for a repository whose files are not on the disk.
func requestIn(t *testing.T, agent string, files map[string]string) *survey.Request {
	root := testkit.Dir(t, map[string]string{"repo/.git/HEAD": "", "outside.md": "OUTSIDE"})
	revision := fstest.MapFS{}
	for name, text := range files {
		revision[name] = &fstest.MapFile{Data: []byte(text)}
	}
	profile, err := ProfileOf(agent)
	testkit.Must(t, err)
	repo := filepath.Join(root, "repo")
	request, err := profile.Load(survey.Env{
		Place:   paths.Place{Dir: repo, Home: filepath.Join(repo, "home")},
		Getenv:  func(string) string { return "" },
		Options: []string{"etc=" + filepath.Join(root, "etc")},
		Files:   tree.Tree{Dir: repo, Files: revision},
	}).FirstRequest(survey.Ask{})
	testkit.Must(t, err)
	return request
}

func TestSurprisesOfEachAgent(t *testing.T) {
	type files = map[string]string
	const hook = `{"hooks": {"BeforeTool": [{"hooks": [` + "\n" + `{"command": "%s"}]}]}}`
	for _, c := range []struct {
		agent string
		files files
		want  string
	}{
		{"codex", files{"AGENTS.md": "a", "AGENTS.override.md": "b"}, "instructions-hidden AGENTS.md:1"},
		{"codex", files{"AGENTS.md": "a", "CLAUDE.md": "b"}, ""},
		{"codex", files{"AGENTS.md": strings.Repeat("1234567\n", 5000)}, "instructions-cut AGENTS.md:4097"},
		{"codex", files{"AGENTS.md": "See @a.md.\n@a.md", "a.md": "a"}, "import-lost AGENTS.md:2"},
		{"codex", files{"home/.codex/agents/a.toml": "name = 'a'"}, "subagent-dropped a.toml:1"},
		{"codex", files{"home/.codex/config.toml": "["}, "settings-unreadable config.toml:1"},
		{"codex", files{"home/.codex/config.toml": "model = 'a'\n\n= 1"}, "settings-unreadable config.toml:3"},
		{"gemini-cli", files{".gemini/settings.json": "{\n\"a\": ,\n}"}, "settings-unreadable settings.json:2"},
		{"gemini-cli", files{".gemini/settings.json": "{\n// mine\n}"}, ""},
		{"opencode", files{"opencode.json": "{\n\n\"instructions\": 5}"}, "settings-unreadable opencode.json:3"},
		{"pi", files{"AGENTS.md": "a", "CLAUDE.md": "b"}, "instructions-hidden CLAUDE.md:1"},
		{"pi", files{"AGENTS.md": "a", "CLAUDE.md": "@AGENTS.md\nb"}, ""},
		{"pi", files{"AGENTS.md": strings.Repeat("a", survey.LargestInstructions+1)}, "instructions-cut AGENTS.md:1"},
		{"opencode", files{"AGENTS.md": "a\n", "CLAUDE.md": "a\r\n"}, ""},
		{"opencode", files{"AGENTS.md": "a", "CLAUDE.md": "b"}, "instructions-hidden CLAUDE.md:1"},
		{"opencode", files{"AGENTS.md": "a", "CLAUDE.md": "b", "opencode.json": `{"instructions": ["**/C*.md"]}`}, ""},
		{"gemini-cli", files{"GEMINI.md": "`@bob`\nAsk @alice"}, "import-lost GEMINI.md:2"},
		{"gemini-cli", files{"GEMINI.md": "@../outside.md"}, "import-lost GEMINI.md:1"},
		{"gemini-cli", files{"GEMINI.md": "@a.md", "a.md": "\n@a.md"}, "import-lost a.md:2"},
		{"gemini-cli", files{".gemini/agents/a.md": "---\nname: a\ndescription: A.\nskills: [b]\n---\n"},
			"subagent-dropped a.md:4"},
		{"gemini-cli", files{".gemini/settings.json": fmt.Sprintf(hook, "bash $GEMINI_PROJECT_DIR/a.sh")},
			"hook-missing settings.json:2"},
		{"gemini-cli", files{".gemini/settings.json": fmt.Sprintf(hook, "$GEMINI_PROJECT_DIR/a.sh"), "a.sh": ""}, ""},
		{"copilot-cli", files{"GEMINI.md": "@a.md", "a.md": "a"}, ""},
		{"copilot-cli", files{"AGENTS.md": "@types/node\n@../outside.md"}, "import-lost AGENTS.md:2"},
		{"copilot-cli", files{".github/agents/a.md": "---\nname: a\n---\n", ".github/agents/README.md": "Notes."},
			"subagent-dropped a.md:1"},
	} {
		request := requestIn(t, c.agent, c.files)
		var got []string
		for _, d := range request.Surprises {
			got = append(got, fmt.Sprintf("%s %s:%d", d.Rule, filepath.Base(d.Path), d.Line))
			if !slices.Contains(request.Sources, d.Path) {
				t.Errorf("%s: %s is not among the sources", c.agent, d.Path)
			}
		}
		if strings.Join(got, ", ") != c.want || strings.Contains(textOf(request), "OUTSIDE") {
			t.Errorf("%s with %.80q: got %q, want %q", c.agent, c.files, got, c.want)
		}
	}
}

func TestImportsThatMultiplyComeToAnEnd(t *testing.T) {
	files := map[string]string{"GEMINI.md": strings.Repeat("@f1.md ", 100)}
	for i := 1; i <= 5; i++ {
		files[fmt.Sprintf("f%d.md", i)] = strings.Repeat(fmt.Sprintf("@f%d.md ", i+1), 100)
	}
	files["f5.md"] = "End."
	request := requestIn(t, "gemini-cli", files)
	if len(request.Surprises) == 0 || request.Surprises[0].Rule != "instructions-cut" {
		t.Errorf("the findings are %v", request.Surprises)
	}
}

func TestWhatCannotBeCountedIsNamedWithoutItsKeys(t *testing.T) {
	request := requestIn(t, "opencode", map[string]string{"opencode.json": `{
		"mcp": {"db": {"headers": {"a": "SECRET"}}, "old": {"enabled": false}},
		"instructions": ["https://me:SECRET@example.com/a?key=SECRET"]
	}`})
	var names []string
	for _, u := range request.Uncounted {
		names = append(names, u.Name)
	}
	if !slices.Equal(names, []string{"https://example.com", "db"}) {
		t.Errorf("got %q", names)
	}
}

func TestEachAgentJudgesAHookByTheSameRules(t *testing.T) {
	const hook = `{"hooks": {"Stop": [{"hooks": [{"command": %q}]}]}}`
	for _, c := range []struct{ agent, file, project string }{
		{agent: "claude-code", file: ".claude/settings.json", project: "$CLAUDE_PROJECT_DIR"},
		{agent: "gemini-cli", file: ".gemini/settings.json", project: "${GEMINI_PROJECT_DIR}"},
		{agent: "copilot-cli", file: ".github/hooks/a.json", project: "scripts"},
		{agent: "codex", file: "home/.codex/hooks.json", project: "$(git rev-parse --show-toplevel)"},
	} {
		for command, want := range map[string]int{
			"bun %s/gone.ts": 1,
			`/usr/bin/python3 "%s/my scripts/gone.py" -v`: 1,
			"%s/node_modules/.bin/gone":                   0,
			"%s/gone.sh || true":                          0,
			"cat %s/gone.txt":                             0,
			"sh %s/here.sh":                               0,
		} {
			text := fmt.Sprintf(hook, fmt.Sprintf(command, c.project))
			request := requestIn(t, c.agent, map[string]string{c.file: text, "here.sh": "", "scripts/here.sh": ""})
			if len(request.Surprises) != want {
				t.Errorf("%s with %s: got %v, want %d findings", c.agent, text, request.Surprises, want)
			}
		}
	}
}

func TestASubagentWithLoneCarriageReturnsIsDroppedWithTheCause(t *testing.T) {
	for agent, folder := range map[string]string{
		"claude-code": ".claude", "gemini-cli": ".gemini", "opencode": ".opencode", "copilot-cli": ".github",
	} {
		const text = "---\rname: a\rdescription: A.\r---\r"
		request := requestIn(t, agent, map[string]string{folder + "/agents/a.md": text})
		found := request.Surprises
		if len(request.Subagents) > 0 || len(found) != 1 || !strings.Contains(found[0].Message, "carriage return") {
			t.Errorf("%s offers %q, with the findings %v", agent, request.Subagents, found)
		}
	}
}
