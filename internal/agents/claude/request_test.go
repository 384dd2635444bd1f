package claude

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/preview"
)

type files = map[string]string

// requestIn returns the request of a repository, with the text of its parts. The home folder is ../home.
func requestIn(t *testing.T, project files, cwd string, ask survey.Ask) (request *survey.Request, text string) {
	root := testkit.Dir(t, files{"repo/.git/HEAD": "", "repo/" + cwd + "/.keep": ""})
	testkit.Write(t, filepath.Join(root, "repo"), project)
	env := survey.Env{
		Place:   paths.Place{Dir: filepath.Join(root, "repo", cwd), Home: filepath.Join(root, "home")},
		Getenv:  func(string) string { return "" },
		Options: []string{"etc=" + filepath.Join(root, "etc")},
	}
	request, err := Profile.Load(env).FirstRequest(ask)
	testkit.Must(t, err)
	for _, part := range request.Parts {
		text += part.Text.String()
	}
	return request, text
}

func hookThatRuns(command string) string {
	return fmt.Sprintf("{\"hooks\": {\"Stop\": [{\"hooks\": [\n{\"command\": %q}]}]}}", command)
}

func TestSurprises(t *testing.T) {
	const settings = ".claude/settings.json"
	for name, c := range map[string]struct {
		files     files
		cwd, want string
	}{
		"hidden":       {files: files{"CLAUDE.md": "A", "AGENTS.md": "B"}, want: "instructions-hidden AGENTS.md:1"},
		"imported":     {files: files{"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "B"}},
		"linked":       {files: files{"CLAUDE.md": "-> AGENTS.md", "AGENTS.md": "B"}},
		"equal":        {files: files{"CLAUDE.md": "B\r\nC", "AGENTS.md": "B\nC\n"}},
		"pointer":      {files: files{"CLAUDE.md": "A", "AGENTS.md": "See CLAUDE.md."}},
		"at the limit": {files: files{"CLAUDE.md": strings.Repeat("x", 4<<20)}},
		"huge": {
			files: files{"CLAUDE.md": strings.Repeat("x", 4<<20+1)},
			want:  "instructions-cut CLAUDE.md:1",
		},
		"dead import": {files: files{"CLAUDE.md": "A\n\nSee @docs/gone.md."}, want: "import-lost CLAUDE.md:3"},
		"no paths":    {files: files{"CLAUDE.md": "Ask @alice about @types/node, @app.route and `@gone.md`."}},
		"cycle":       {files: files{"CLAUDE.md": "@a.md", "a.md": "@CLAUDE.md"}, want: "import-lost a.md:1"},
		"in subfolder": {
			files: files{"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "B"},
			cwd:   "pkg",
			want:  "import-lost CLAUDE.md:1",
		},
		"too deep": {
			files: files{"CLAUDE.md": "@a", "a": "@b", "b": "@c", "c": "@d", "d": "@e", "e": "E"},
			want:  "import-lost d:1",
		},
		"broken paths": {
			files: files{".claude/rules/r.md": "---\npaths:\n  - **/*.py\n---\nR"},
			want:  "rule-paths r.md:2",
		},
		"globs": {files: files{".claude/rules/r.md": "---\nglobs: '*.py'\n---\nR"}, want: "rule-paths r.md:2"},
		"nameless": {
			files: files{".claude/agents/a.md": "---\ndescription: d\n---\n"},
			want:  "subagent-dropped a.md:1",
		},
		"readme": {files: files{".claude/agents/README.md": "Our subagents."}},
		"preload": {
			files: files{".claude/agents/a.md": "---\nname: a\ndescription: d\nskills: x\n---\n"},
			want:  "preload-skipped a.md:4",
		},
		"missing hook": {
			files: files{settings: hookThatRuns(`bash "$CLAUDE_PROJECT_DIR"/h.sh`)},
			want:  "hook-missing settings.json:2",
		},
		"present hook":   {files: files{settings: hookThatRuns("./h.sh -v"), "h.sh": ""}},
		"unsure hook":    {files: files{settings: hookThatRuns("$TOOLS/h.sh")}},
		"bad settings":   {files: files{settings: "{\n\"model\": ,\n}"}, want: "settings-unreadable settings.json:2"},
		"comment":        {files: files{settings: "{\n\n// mine\n}"}, want: "settings-unreadable settings.json:3"},
		"wrong type":     {files: files{settings: "{\n\"model\": 5}"}, want: "settings-unreadable settings.json:2"},
		"blank settings": {files: files{settings: "\n"}},
		"built-in name": {
			files: files{".claude/commands/init.md": "I", ".claude/commands/init-db.md": "I"},
			want:  "hides-built-in init.md:1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			request, _ := requestIn(t, c.files, c.cwd, survey.Ask{})
			var got []string
			for _, d := range request.Surprises {
				got = append(got, fmt.Sprintf("%s %s:%d", d.Rule, filepath.Base(d.Path), d.Line))
			}
			if strings.Join(got, ", ") != c.want {
				t.Errorf("the findings are %q, want %q", got, c.want)
			}
		})
	}
}

func TestNothingPrivateIsShown(t *testing.T) {
	request, text := requestIn(t, files{
		"CLAUDE.md":             "@~/key @../home/key @link.md @own.pem",
		"link.md":               "-> ../home/key",
		"own.pem":               "SECRET",
		"../home/key":           "SECRET",
		".claude/rules/link.md": "-> ../../../home/key",
		".claude/settings.json": hookThatRuns("notify --token SECRET"),
		".mcp.json":             `{"mcpServers": {"db": {"env": {"KEY": "SECRET"}}}}`,
	}, "", survey.Ask{})
	if all := fmt.Sprint(text, request.LeftOut, request.Uncounted, request.Surprises); strings.Contains(all, "SECRET") {
		t.Errorf("the request shows a secret: %s", all)
	}
	if len(request.Uncounted) != 2 || len(request.LeftOut) != 5 {
		t.Errorf("uncounted are %v, and left out are %v", request.Uncounted, request.LeftOut)
	}
}

func TestTheOrderOfFilesWithAnAttachment(t *testing.T) {
	request, _ := requestIn(t, files{
		"AGENTS.md":                  "A",
		".claude/rules/outer.md":     "R",
		"pkg/.claude/rules/link.md":  "-> ../../target.md",
		"pkg/target.md":              "T",
		"pkg/.claude/rules/waits.md": "---\npaths: src/**\n---\nW",
		"pkg/src/AGENTS.md":          "N",
		"pkg/src/a.go":               "package a",
	}, "pkg", survey.Ask{Prompt: "see @src/a.go."})
	var got []string
	for _, part := range request.Parts {
		if part.Path != "" {
			got = append(got, filepath.Base(part.Path))
		}
	}
	want := []string{"a.go", "AGENTS.md", "waits.md", "outer.md", "AGENTS.md", "target.md"}
	if !slices.Equal(got, want) {
		t.Errorf("the files are %v, want %v", got, want)
	}
}

func TestMemoryIsQuotedAndCut(t *testing.T) {
	root := testkit.Dir(t, files{".git/HEAD": ""})
	memory := ".claude/projects/" + notInFolderName().ReplaceAllString(root, "-") + "/memory/MEMORY.md"
	testkit.Write(t, root, files{memory: strings.Repeat("kept\n", 200) + "lost\n"})
	env := survey.Env{Place: paths.Place{Dir: root, Home: root}, Getenv: func(string) string { return "" }}
	request, err := Profile.Load(env).FirstRequest(survey.Ask{})
	testkit.Must(t, err)
	at := slices.IndexFunc(request.Parts, func(p survey.RequestPart) bool { return p.Kind == survey.Memory })
	if at < 0 {
		t.Fatal("the memory is not sent")
	}
	text := request.Parts[at].Text.String()
	if strings.Count(text, "\n> kept") != 200 || strings.Contains(text, "> lost") {
		t.Errorf("the memory is sent as %q", text)
	}
}

func TestInlineCommandsAreThoseThatAnInvocationRuns(t *testing.T) {
	for body, want := range map[string][]string{
		"!`make`":                         {"make"},
		"Run !`make\nclean` now":          {"make\nclean"},
		"- Step\n  ```!\n  make\n  ```":   {"make"},
		"```!\nmake```\n\t!`ls` and !`w`": {"make", "ls", "w"},
		"Wow!`make` and `!` and $1":       nil,
	} {
		var listed, run []string
		for _, command := range InlineCommands(body) {
			listed = append(listed, command.Text)
			if body[command.Offset] != '!' {
				t.Errorf("in %q, the offset %d is not that of the sign", body, command.Offset)
			}
		}
		s := substitution{skill: &survey.Copy{}}
		for _, segment := range s.apply(survey.Typed(body)) {
			if segment.Origin == preview.Placeholder {
				run = append(run, segment.Text)
			}
		}
		isOutputOf := func(output, command string) bool { return output == survey.CommandOutput(command).Text }
		if !slices.Equal(listed, want) || !slices.EqualFunc(run, want, isOutputOf) {
			t.Errorf("in %q, %q are listed and %q are run; want %q", body, listed, run, want)
		}
	}
}

func TestPluginsAndSkillsFollowTheSameSettings(t *testing.T) {
	const off = `"enabledPlugins": {"kit@shop": false}, "skillOverrides": {"own": "off"}`
	for name, c := range map[string]struct {
		settings files
		isOff    bool
	}{
		"the root's local file": {settings: files{"repo/.claude/settings.local.json": "{" + off + "}"}, isOff: true},
		"a managed file": {
			settings: files{"etc/claude-code/managed-settings.json": "{" + off + "}"},
			isOff:    true,
		},
		"the root's shared file": {settings: files{"repo/.claude/settings.json": "{" + off + "}"}},
		"a comment":              {settings: files{"repo/sub/.claude/settings.json": "{" + off + "} // mine"}},
		"a trailing comma":       {settings: files{"repo/sub/.claude/settings.json": "{" + off + ",}"}},
	} {
		t.Run(name, func(t *testing.T) {
			root := testkit.Dir(t, files{
				"repo/.git/HEAD":                   "",
				"repo/sub/.keep":                   "",
				"repo/.claude/skills/own/SKILL.md": "Own.",
				"kit/skills/k/SKILL.md":            "Shipped.",
				"home/.claude/settings.json":       `{"enabledPlugins": {"kit@shop": true}}`,
			})
			record := fmt.Sprintf(`{"plugins": {"kit@shop": [{"installPath": %q}]}}`, filepath.Join(root, "kit"))
			testkit.Write(t, root, files{"home/.claude/plugins/installed_plugins.json": record})
			testkit.Write(t, root, c.settings)
			view := Profile.Load(survey.Env{
				Place:   paths.Place{Dir: filepath.Join(root, "repo/sub"), Home: filepath.Join(root, "home")},
				Getenv:  func(string) string { return "" },
				Options: []string{"etc=" + filepath.Join(root, "etc")},
			})
			for _, skill := range []string{"own", "kit:k"} {
				if isOff := view.Called(skill) == nil; isOff != c.isOff {
					t.Errorf("that %s is off is %v", skill, isOff)
				}
			}
		})
	}
}
