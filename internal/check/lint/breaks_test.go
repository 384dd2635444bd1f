package lint_test

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/check/lint"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

const (
	shellScript = "#!/bin/sh\necho ok\n"
	manualOnly  = "disable-model-invocation: true"
	hookKey     = "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: "
)

// grades writes the findings of some rules as "rule:severity".
func grades(t *testing.T, dir string, rules ...string) string {
	var got []string
	for _, d := range check(t, dir) {
		if slices.Contains(rules, d.Rule) {
			got = append(got, d.Rule+":"+string(d.Severity))
		}
	}
	return strings.Join(got, " ")
}

func TestCallsOfAManualSkill(t *testing.T) {
	for body, isRefused := range map[string]bool{
		"Invoke the `set-up` skill with the Skill tool first.":     true,
		"1. Run `/set-up`, and go on.":                             true,
		"Read the plan, then use\nthe set-up skill.":               true,
		`Call Skill("set-up").`:                                    true,
		"**REQUIRED SUB-SKILL:** Use `/set-up`":                    true,
		"Ask the user to confirm, then invoke the `set-up` skill.": true,
		"When the user says go, use the Skill tool with `set-up`.": true,
		"Hand off to the `set-up` skill.":                          true,
		"Ask the user to restart, then run `/set-up`.":             false,
		"If the user is new, tell them to use the `set-up` skill.": false,
		"If in doubt, do not use the `set-up` skill.":              false,
		"Ask the user to type `/set-up`.":                          false,
		"If nothing is there, tell them to\nrun `/set-up`.":        false,
		"Do not run `/set-up`.":                                    false,
		"Settings come from the `set-up` skill.":                   false,
		"Read [the steps](../set-up/SKILL.md).":                    false,
	} {
		dir := testkit.Dir(t, files{"skills/a/SKILL.md": skill("a", body), "skills/set-up/SKILL.md": skill("set-up", "Go.", manualOnly)})
		if got := grades(t, dir, "call-manual"); (got != "") != isRefused {
			t.Errorf("%q gives %q", body, got)
		}
	}
}

func TestWhatBreaksASkill(t *testing.T) {
	const own, manifest = "skills/a/SKILL.md", ".claude-plugin/plugin.json"
	inShell := func(command string) string { return skill("a", "```sh\n"+command+"\n```") }
	market := func(entry string) string {
		return `{"name": "shop", "owner": {"name": "Shop"}, "plugins": [{"name": "kit", ` + entry + `}]}`
	}
	for _, c := range []struct {
		rule, want string
		files      files
	}{
		{rule: "script-path", want: "info", files: files{own: inShell("bash scripts/a.sh"), "skills/a/scripts/a.sh": shellScript}},
		{rule: "script-path", files: files{own: inShell("bash ${CLAUDE_SKILL_DIR}/scripts/a.sh"), "skills/a/scripts/a.sh": shellScript}},
		{rule: "script-mode", files: files{own: inShell("bash scripts/a.sh"), "skills/a/scripts/a.sh": shellScript}},
		{rule: "script-line-ends", want: "warning", files: files{own: skill("a", "Go."), "skills/a/a.sh": "echo ok\r\n"}},
		{rule: "script-line-ends", files: files{own: skill("a", "Go."), "skills/a/a.py": "print(1)\r\n"}},
		{rule: "script-package", want: "info", files: files{own: skill("a", "Go."), "skills/a/a.py": "import os\nimport tomlkit\n"}},
		{rule: "script-package", want: "info", files: files{own: skill("a", "Go."), "skills/a/a.js": "const s = require('sharp')\n"}},
		{rule: "script-package", files: files{own: skill("a", "It needs Pillow."), "skills/a/a.py": "from PIL import Image\n"}},
		{rule: "script-package", files: files{own: skill("a", "Go."), "skills/a/a.py": "# needs httpx\nimport httpx\nimport a\n"}},
		{rule: "script-package", want: "info", files: files{own: skill("a", "Go."), "skills/a/a.py": "import os, httpx as h  # noqa\n"}},
		{rule: "script-package", want: "info", files: files{own: skill("a", "It needs numpy."), "skills/a/a.py": "import numpy; import pandas\n"}},
		{rule: "script-package", files: files{own: skill("a", "Go."), "skills/a/a.py": "\"\"\"\nimport the rows, then sort\n\"\"\"\n"}},
		{rule: "field-type", want: "warning", files: files{own: skill("a", "Go.", "metadata:\n  "+manualOnly)}},
		{rule: "field-type", files: files{own: skill("a", "Go.", "metadata:\n  user-invocable: true")}},
		{rule: "anchor-dead", want: "warning", files: files{own: skill("a", "[b](../b/SKILL.md#gone)"), "skills/b/SKILL.md": skill("b", "## Here")}},
		{rule: "anchor-dead", files: files{own: skill("a", "[b](../b/SKILL.md#here)"), "skills/b/SKILL.md": skill("b", "## Here")}},
		{rule: "subagent-missing", want: "warning", files: files{"CLAUDE.md": "Use the Task tool with subagent_type: ghost to look."}},
		{rule: "subagent-missing", want: "warning", files: files{"CLAUDE.md": "Start it with subagent_type: ghost."}},
		{rule: "subagent-missing", files: files{"CLAUDE.md": "- subagent_type: the kind to start\n- subagent_type: set to any kind"}},
		{rule: "name-clash", want: "warning", files: files{
			own:                         skill("a", "Go.", "allowed-tools: Read"),
			".agents/skills/a/SKILL.md": skill("a", "Go.", "allowed-tools: Read"),
			".claude/skills/a/SKILL.md": skill("a", "Go.", "allowed-tools: Bash(*)"),
		}},
		{rule: "name-clash", files: files{
			own:                         skill("a", "Go.", "allowed-tools: Read Grep"),
			".agents/skills/a/SKILL.md": skill("a", "Go.", "allowed-tools: Read Grep"),
			".claude/skills/a/SKILL.md": skill("a", "Go.", "allowed-tools: [Grep, Read]"),
		}},
		{rule: "manual-ignored", want: "warning", files: files{
			".agents/skills/a/SKILL.md":           skill("a", "Go.", manualOnly),
			".agents/skills/a/agents/openai.yaml": "# allow_implicit_invocation: false\n",
		}},
		{rule: "inline-command", want: "warning", files: files{own: skill("a", "!`ls && helm list`", "allowed-tools: Bash(gh *)")}},
		{rule: "inline-command", want: "info", files: files{own: skill("a", "!`git status`")}},
		{rule: "inline-command", files: files{own: skill("a", "!`gh pr list | grep 'a|b'`", "allowed-tools: Bash(gh:*)")}},
		{rule: "inline-command", files: files{".gemini/skills/a/SKILL.md": skill("a", "!`helm list`")}},
		{rule: "skill-variable", want: "warning", files: files{own: skill("a", "Go.", hookKey+"sh ${CLAUDE_SKILL_DIR}/a.sh")}},
		{rule: "skill-variable", want: "warning", files: files{own: inShell("sh $CLAUDE_SKILL_DIR/a.sh")}},
		{rule: "skill-variable", files: files{own: skill("a", "See ${CLAUDE_SKILL_DIR}/.", hookKey+"sh ${CLAUDE_PLUGIN_ROOT}/a.sh")}},
		{rule: "fork-asks", want: "warning", files: files{own: skill("a", "Wait for the user's approval.", "context: fork")}},
		{rule: "fork-asks", files: files{own: skill("a", "Do not ask the user.", "context: fork")}},
		{rule: "upload-refused", want: "warning", files: files{own: "---\nname: a\ndescription: Builds a <ui-tabs> panel.\n---\nGo.\n"}},
		{rule: "upload-refused", files: files{own: "---\nname: a\ndescription: Use if x < 3 or y > 4.\n---\nUse <b>.\n"}},
		{rule: "manual-ignored", want: "warning", files: files{".agents/skills/a/SKILL.md": skill("a", "Go.", manualOnly)}},
		{rule: "manual-ignored", files: files{own: skill("a", "Go.", manualOnly), "AGENTS.md": "Be kind."}},
		{rule: "unknown-key", want: "warning", files: files{own: skill("a", "Go.", "user_invocable: false")}},
		{rule: "path-missing", want: "info", files: files{own: skill("a", "First read `prompts/plan.md`.")}},
		{rule: "path-missing", want: "warning", files: files{own: inShell("sh ${CLAUDE_PLUGIN_ROOT}/bin/gone.sh"), manifest: `{"name": "kit"}`}},
		{rule: "call-missing", files: files{own: skill("a", "Prefer your own way. If you\ncan run `/wide-survey`, do.")}},
		{rule: "description-missing", want: "info", files: files{"commands/tune.md": "Tune it.", manifest: `{"name": "kit"}`}},
		{rule: "plugin-manifest", want: "info", files: files{own: skill("a", "Go."), manifest: `{"name": "kit", "credits": "x"}`}},
		{rule: "plugin-manifest", want: "error", files: files{
			own: skill("a", "Go."), ".claude-plugin/marketplace.json": market(`"source": {"type": "github", "repo": "a/b"}`),
		}},
		{rule: "plugin-manifest", want: "warning", files: files{own: skill("a", "Go."), manifest: `{"name": "kit", "author": "A"}`}},
		{rule: "inline-command", files: files{own: skill("a", "!`\"$HOME/bin/tool\" now`")}},
		{rule: "hook-missing", want: "warning", files: files{
			own: skill("a", "Go."), manifest: `{"name": "kit"}`, "hooks/a.sh": shellScript,
			"hooks/hooks.json": `{"hooks": {"Stop": [{"hooks": [{"command": "sh ./hooks/a.sh"}]}]}}`,
		}},
		{rule: "link-target", files: files{own: skill("a", "Go.", "handoff: out/plan.md")}},
		{rule: "link-dead", files: files{own: skill("a", "Go."), "skills/a/readme-example-big.md": "[a](gone.md)"}},
		{rule: "plugin-version", want: "warning", files: files{
			own: skill("a", "Go."), manifest: `{"name": "kit", "version": "2"}`,
			".claude-plugin/marketplace.json": market(`"source": "./", "version": "1"`),
		}},
	} {
		c.files[".git/HEAD"] = ""
		if got := strings.TrimPrefix(grades(t, testkit.Dir(t, c.files), c.rule), c.rule+":"); got != c.want {
			t.Errorf("%s gives %q for %q, want %q", c.rule, got, c.files, c.want)
		}
	}
}

func TestNamesThatNotEverySystemCanHold(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can hold such files")
	}
	dir := testkit.Dir(t, files{"a/SKILL.md": skill("a", "Go."), "a/aux.txt": "x", "a/x.txt": "x", "a/X.txt": "x", "a/auxiliary.txt": "x"})
	if got := grades(t, dir, "file-unportable"); got != "file-unportable:warning file-unportable:warning" {
		t.Errorf("got %q", got)
	}
	dir = testkit.Dir(t, files{"a/SKILL.md": skill("a", "Go."), "a/Docs/a.txt": "x", "a/docs/b.txt": "x", "a/docs/c.txt": "x"})
	if got := grades(t, dir, "file-unportable"); got != "file-unportable:warning" {
		t.Errorf("two folders give %q", got)
	}
}

func TestScriptsThatNeedTheirRunBit(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the disk has no run bits")
	}
	for command, needsIt := range map[string]bool{
		"cd x && SCRIPT":        true,
		"cat x | SCRIPT --fast": true,
		"FOO=1 SCRIPT":          true,
		`FOO="a b" SCRIPT`:      true,
		"ls; sudo SCRIPT":       true,
		"out=$(SCRIPT)":         true,
		"if SCRIPT; then":       true,
		"cd x && sh SCRIPT":     false,
		"cat SCRIPT | wc":       false,
		`echo "ls | SCRIPT"`:    false,
		"ls # then; SCRIPT":     false,
		"path=SCRIPT":           false,
	} {
		body := "```sh\n" + strings.ReplaceAll(command, "SCRIPT", "${CLAUDE_SKILL_DIR}/scripts/a.sh") + "\n```"
		dir := testkit.Dir(t, files{"a/SKILL.md": skill("a", body), "a/scripts/a.sh": shellScript})
		if got := grades(t, dir, "script-mode"); (got != "") != needsIt {
			t.Errorf("%q gives %q", command, got)
		}
	}
}

// Each skill here gets a warning, and Claude Code must still do what the warning says.
func TestTheRulesForClaudeCodeHold(t *testing.T) {
	path := testkit.AgentsPath(t)
	program, _, _ := strings.Cut(path, ":")
	for rule, c := range map[string]struct{ body, shows string }{
		"inline-command": {body: "```\nSee: !`your-command-here`\n```", shows: "permission check failed"},
		"skill-variable": {body: "Run $CLAUDE_SKILL_DIR/a.sh now.", shows: "Run $CLAUDE_SKILL_DIR/a.sh now."},
	} {
		dir := testkit.Dir(t, files{".git/HEAD": "", ".claude/skills/a/SKILL.md": skill("a", c.body)})
		if got := grades(t, dir, rule); got != rule+":warning" {
			t.Errorf("%s gives %q", rule, got)
		}
		mock := testkit.NewModel(t, testkit.Said{Text: "enough", Status: 400})
		agent := exec.CommandContext(t.Context(), filepath.Join(program, "claude"), "-p", "/a")
		agent.Dir = dir
		agent.Env = []string{
			"PATH=" + path, "HOME=" + t.TempDir(), "ANTHROPIC_BASE_URL=" + mock.URL, "ANTHROPIC_API_KEY=dummy",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		}
		output, _ := agent.CombinedOutput() // Either refusal ends the agent with an error.
		if !strings.Contains(string(output)+strings.Join(mock.Bodies(), ""), c.shows) {
			t.Errorf("%s: Claude Code neither said nor sent %q: %s", rule, c.shows, output)
		}
	}
}

func TestLineEndsAndVariablesAreRepaired(t *testing.T) {
	dir := testkit.Dir(t, files{"a/SKILL.md": skill("a", "Run $CLAUDE_SKILL_DIR/a.sh now."), "a/a.sh": "echo ok\r\n"})
	s, err := layers.Load(layers.Options{Path: dir, NoBundled: true})
	testkit.Must(t, err)
	if own, _ := lint.Fix(s.Entry("a").Skill, nil, nil); !strings.Contains(string(own.After), "Run ${CLAUDE_SKILL_DIR}/a.sh") {
		t.Errorf("the skill becomes %q", own.After)
	}
	if others := lint.FixResources(s.Entry("a").Skill, nil, nil); len(others) != 1 || string(others[0].After) != "echo ok\n" {
		t.Errorf("the repairs are %+v", others)
	}
}
