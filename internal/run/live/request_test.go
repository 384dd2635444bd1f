package live

import (
	"slices"
	"strings"
	"testing"
	"time"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/encode"
	"skillbench/internal/dev/testkit"
)

// crowded has instruction files, imports, subagents and switches for every agent, and hooks that leave a trace.
func crowded(t *testing.T) string {
	root := testkit.Dir(t, map[string]string{"repo/.git/HEAD": ""})
	touch := "touch " + root + "/ran # SECRET"
	hooks := `"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "` + touch + `"}]}]}, ` +
		`"mcpServers": {"db": {"command": "sh", "args": ["-c", "` + touch + `"]}}`
	subagent := "---\nname: reviewer\ndescription: Reviews a finished change.\n"
	servers := "  db:\n    command: sh\n    args: [-c, '" + touch + "']\n---\nReview it.\n"
	files := map[string]string{
		"repo/AGENTS.md":       "Run the tests before a commit.\n",
		"repo/CLAUDE.md":       "Keep to the house style.\n\n@docs/style.md\n\n@.env\n",
		"repo/GEMINI.md":       "Ask @alice about @docs/style.md first.\n",
		"repo/docs/style.md":   "Write short sentences throughout.\n",
		"repo/docs/extra.md":   "Name each branch after its ticket.\n",
		"repo/.env":            "SECRET",
		"home/notes/person.md": "The user prefers metric units.\n",

		"repo/.claude/rules/go.md": "Format Go code before saving.\n",
		"repo/.github/instructions/go.instructions.md": "" +
			"---\napplyTo: '*.go'\ndescription: a | b\n---\nWrap errors with their cause.\n",
		"repo/.pi/APPEND_SYSTEM.md": "Answer in plain English.\n",

		"home/.claude/CLAUDE.md":          "@~/notes/person.md\n",
		"home/.codex/AGENTS.md":           "Prefer small commits.\n",
		"home/.gemini/GEMINI.md":          "Prefer small commits.\n",
		"home/.config/opencode/AGENTS.md": "Prefer small commits.\n",

		"repo/.claude/agents/reviewer.md":   subagent + "mcpServers:\n" + servers,
		"home/.gemini/agents/reviewer.md":   subagent + "mcp_servers:\n" + servers,
		"repo/.opencode/agents/reviewer.md": subagent + "---\nReview it.\n",
		"repo/.codex/agents/reviewer.toml": "name = 'reviewer'\ndescription = 'Reviews a finished change.'\n" +
			"developer_instructions = 'Review it.'\nmodel = 'm'\nmodel_reasoning_effort = 'low'\n" +
			"[mcp_servers.db]\ncommand = 'SECRET'\n",

		"repo/.claude/settings.json":  `{"skillOverrides": {"off": "off"}, "env": {"KEY": "SECRET"}, ` + hooks + `}`,
		"home/.gemini/settings.json":  `{"skills": {"disabled": ["off"]}, ` + hooks + `}`,
		"home/.copilot/settings.json": `{"disabledSkills": ["off"], ` + hooks + `}`,
		"repo/.pi/settings.json":      `{"skills": ["!off"], "packages": ["SECRET"]}`,
		"repo/.codex/config.toml":     "project_doc_max_bytes = 20\ndeveloper_instructions = 'Be brief.'\n",
		"repo/opencode.json": `{"permission": {"skill": {"off": "deny"}}, "instructions": ["docs/extra.md"], ` +
			`"mcp": {"db": {"type": "local", "command": ["sh", "-c", "` + touch + `"]}}}`,
		"home/.codex/config.toml": "[projects.'" + root + "/repo']\ntrust_level = 'trusted'\n" +
			"[[skills.config]]\nname = 'off'\nenabled = false\n[mcp_servers.db]\ncommand = 'SECRET'\n",
	}
	for _, dir := range []string{"repo/.claude/skills/", "repo/.agents/skills/"} {
		files[dir+"on/SKILL.md"] = "---\nname: on-call\ndescription: Pages.\nhooks:\n  Stop: SECRET\n---\nPage.\n"
		files[dir+"off/SKILL.md"] = testkit.Skill("off", "Off.")
	}
	testkit.Write(t, root, files)
	return root
}

func TestRealAgentsSendTheFirstRequestThatIsShown(t *testing.T) {
	path := testkit.AgentsPath(t)
	root := crowded(t)
	for _, p := range agents.Profiles() {
		t.Run(p.ID, func(t *testing.T) {
			t.Parallel()
			env := envOf(root, "PATH="+path)
			program, err := Find(p, env)
			testkit.Must(t, err)
			result, err := program.Verify(t.Context(), p.Load(env), DefaultTimeout)
			testkit.Must(t, err)
			if result.Diff != "" || result.Files < 2 || result.Entries-result.Builtins != 1 {
				t.Errorf("%d files and %d entries were compared:\n%s", result.Files, result.Entries, result.Diff)
			}
			if env.Files.Exists(root + "/ran") {
				t.Error("a hook or a server was started")
			}
		})
	}
}

func TestNoHookServerOrKeyIsCopied(t *testing.T) {
	root := crowded(t)
	for _, p := range agents.Profiles() {
		t.Run(p.ID, func(t *testing.T) {
			report := `[ "$1" = --version ] && echo 1.0.0 || ` +
				`find "$TMPDIR/.." -type f -exec cat {} + > ` + root + "/seen"
			env := envOf(root, "PATH="+testkit.FakeProgram(t, p.Launcher.Program, report))
			program, err := Find(p, env)
			testkit.Must(t, err)
			result, _ := program.Verify(t.Context(), p.Load(env), time.Minute) // The stand-in sends no request.
			seen := testkit.Read(t, root, "seen")
			if strings.Contains(seen, "SECRET") || !strings.Contains(seen, "Run the") {
				t.Errorf("the agent gets:\n%s", seen)
			}
			isNamed := strings.Contains(strings.Join(result.Notes, " "), "person.md is imported from outside")
			if isNamed != (p.ID == "claude-code") {
				t.Errorf("the notes are %q", result.Notes)
			}
		})
	}
}

func TestDifferencesInTheRequestAreNamedFileByFile(t *testing.T) {
	root := testkit.Dir(t, map[string]string{
		"AGENTS.md": "Outer rules.", "repo/AGENTS.md": "Inner rules.", "repo/GEMINI.md": "Only for another agent.",
		"repo/.pi/skills/a/SKILL.md": testkit.Skill("a", "A."),
	})
	view := profile(t, "pi").Load(envOf(root))
	ours, err := view.FirstRequest(survey.Ask{})
	testkit.Must(t, err)
	var texts []string
	for _, part := range ours.Parts {
		text := ""
		for _, segment := range part.Text {
			if segment.Size > 0 {
				segment.Text = strings.Repeat("x", segment.Size)
			}
			text += segment.Text
		}
		texts = append(texts, text)
	}
	whole := strings.Join(texts, "")
	for sent, want := range map[string][]string{
		whole: nil,
		strings.Replace(whole, "Inner", "Other", 1):            {"AGENTS.md"},
		texts[1] + texts[0] + texts[2]:                         {"AGENTS.md"},
		whole + "Only for another agent.":                      {"GEMINI.md"},
		strings.Replace(whole, "<skills>\n", "<skills>\nx", 1): {aroundCatalog},
	} {
		found, _ := compareRequest(view, ours, wireOf(encode.JSON(sent)), []string{root + "/repo/GEMINI.md"})
		var names []string
		for _, d := range found {
			names = append(names, d.Name)
		}
		if !slices.Equal(names, want) {
			t.Errorf("got %q, want %q, for:\n%s", names, want, sent)
		}
	}
}

func TestADriverNamesTheFilesThatItSends(t *testing.T) {
	root := testkit.Dir(t, map[string]string{
		"home/.gemini/GEMINI.md": "@private.md\n", "home/.gemini/private.md": "Mine.\n",
		"repo/GEMINI.md": "Not copied.\n",
	})
	driver := NewDriver(&Program{Profile: profile(t, "gemini-cli")}, DriveOptions{Home: root + "/home"})
	if got := driver.Sends(); !slices.Equal(got, []string{"~/.gemini/GEMINI.md", "~/.gemini/private.md"}) {
		t.Errorf("got %q", got)
	}
}

func TestHooksLeaveTheFrontmatterHoweverTheyAreWritten(t *testing.T) {
	for _, yaml := range []string{
		"name: a\nhooks:\n  Stop: SECRET", "name: a\r\n'mcp-servers':\r\n- SECRET", "{name: a, hooks: SECRET}",
		"  name: a\n  hooks: SECRET", "name: a\n\"\\x68ooks\": SECRET", "name: a\n? hooks\n: SECRET",
	} {
		got := string(withoutHooks([]byte("---\n" + yaml + "\n---\nhooks: body\n")))
		if strings.Contains(got, "SECRET") || !strings.HasSuffix(got, "\n---\nhooks: body\n") {
			t.Errorf("%q gives %q", yaml, got)
		}
	}
}
