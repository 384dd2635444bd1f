package agents

import (
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

// fateOf says what is left of a skill: listed, listed but barred to the model, only typed, or off.
func fateOf(v *survey.View, name string) string {
	c := v.Find(name)
	if c == nil {
		return "off"
	}
	if _, err := v.Invoke(c, name, survey.Call{}); err != nil {
		return "untypable"
	}
	_, refusal := v.Invoke(c, name, survey.Call{ByModel: true})
	isListed := strings.Contains(v.Catalog.Text.String(), "DESC-"+name) || len(c.Entry) > 0
	switch {
	case isListed && refusal != nil:
		return "barred"
	case isListed:
		return "listed"
	case refusal != nil:
		return "typed"
	}
	return "unlisted"
}

// Each case has the skills a, b and c in one folder, and gives their fates in that order.
func TestSwitches(t *testing.T) {
	type files = map[string]string
	const (
		trusted   = "[projects.'ROOT/w']\ntrust_level = 'trusted'\n"
		noCatalog = "[skills]\ninclude_instructions = false\n"
		aOff      = "[[skills.config]]\nname = 'a'\nenabled = false\n"
	)
	for name, test := range map[string]struct {
		agent, folder, start, option, want string
		files                              files
	}{
		"overrides by strength": {agent: "claude-code", want: "listed typed off", files: files{
			"home/.claude/settings.json":    `{"skillOverrides": {"a": "off", "c": "off"}}`,
			"w/.claude/settings.json":       `{"skillOverrides": {"a": "name-only", "b": "off"}}`,
			"w/.claude/settings.local.json": `{"skillOverrides": {"b": "user-invocable-only"}}`,
		}},
		"deny rules add up": {agent: "claude-code", want: "barred barred listed", files: files{
			"home/.claude/settings.json": `{"permissions": {"deny": ["Skill(a)"]}}`,
			"w/.claude/settings.json":    `{"permissions": {"deny": ["Skill(b *)", "Bash(c)"]}}`,
		}},
		"no tool": {agent: "claude-code", want: "typed typed typed", files: files{
			"w/.claude/settings.json": `{"permissions": {"deny": ["Skill"]}}`,
		}},
		"from a subfolder": {agent: "claude-code", start: "sub", want: "listed off listed", files: files{
			"w/.claude/settings.json":       `{"skillOverrides": {"a": "off"}}`,
			"w/.claude/settings.local.json": `{"skillOverrides": {"b": "off"}}`,
			"home/.claude.json":             `{"skillOverrides": {"c": "off"}}`,
		}},
		"by name and by path": {agent: "codex", want: "off off listed", files: files{
			"home/.codex/config.toml": aOff +
				"[[skills.config]]\npath = 'ROOT/w/.agents/skills/b/SKILL.md'\nenabled = false\n" +
				"[[skills.config]]\npath = 'ROOT/w/.agents/skills/c'\nenabled = false\n",
		}},
		"the last switch counts": {agent: "codex", want: "listed listed listed", files: files{
			"home/.codex/config.toml": aOff + "[[skills.config]]\npath = 'ROOT/w/.agents/skills/a/SKILL.md'\nenabled = true",
		}},
		"a trusted project": {agent: "codex", want: "unlisted unlisted unlisted", files: files{
			"home/.codex/config.toml": trusted,
			"w/.codex/config.toml":    noCatalog + aOff,
		}},
		"a project without trust": {agent: "codex", want: "listed listed listed", files: files{
			"w/.codex/config.toml": noCatalog,
		}},
		"any letter case, in any file": {agent: "gemini-cli", want: "off off listed", files: files{
			"w/.gemini/settings.json":      `{"skills": {"disabled": ["A"]}}`,
			"etc/gemini-cli/settings.json": `{"skills": {"disabled": ["b"]}}`,
		}},
		"permissions merge": {agent: "opencode", want: "typed listed typed", files: files{
			"home/.config/opencode/opencode.json": `{"permission": {"skill": {"a": "deny", "b": "deny"}}}`,
			"w/opencode.json":                     `{"permission": {"bash": "ask", "skill": {"b": "ask"}}}`,
			"w/.opencode/opencode.jsonc":          `{"agent": {"build": {"permission": {"skill": {"c*": "deny"}}}}}`,
		}},
		"a rule for all tools": {agent: "opencode", want: "typed listed typed", files: files{
			"w/opencode.json": `{"permission": {"*": "deny", "skill": {"b": "allow"}}}`,
		}},
		"paths and names": {agent: "pi", folder: "home/.pi/agent/skills", want: "off off off", files: files{
			"home/.pi/agent/settings.json": `{"skills": ["-skills/a", "-./skills/b/SKILL.md", "!c"]}`,
		}},
		"a kept path": {agent: "pi", want: "off listed off", files: files{
			"w/.pi/settings.json": `{"skills": ["!*", "+skills/b", "-b"]}`,
		}},
		"another scope": {agent: "pi", want: "listed listed listed", files: files{
			"home/.pi/agent/settings.json": `{"skills": ["!a"]}`,
		}},
		"user and project": {agent: "copilot-cli", want: "off off listed", files: files{
			"home/.copilot/settings.json":     `{"disabledSkills": ["a", "C"]}`,
			"w/.github/copilot/settings.json": `{"disabledSkills": ["b"]}`,
		}},
		"headless": {agent: "copilot-cli", option: "mode=headless", want: "listed listed listed", files: files{
			"w/.github/copilot/settings.json": `{"disabledSkills": ["b"]}`,
		}},
	} {
		t.Run(test.agent+"/"+name, func(t *testing.T) {
			root := testkit.Dir(t, files{"w/.git/HEAD": "", "w/sub/file": ""})
			folder := test.folder
			if test.agent == "claude-code" {
				folder = "w/.claude/skills"
			} else if folder == "" {
				folder = "w/.agents/skills"
			}
			for path, text := range test.files {
				testkit.Write(t, root, files{path: strings.ReplaceAll(text, "ROOT", root)})
			}
			names := []string{"a", "b", "c"}
			for _, name := range names {
				testkit.Write(t, root, files{folder + "/" + name + "/SKILL.md": described(name, "DESC-"+name)})
			}
			profile, err := ProfileOf(test.agent)
			testkit.Must(t, err)
			view := profile.Load(survey.Env{
				Place:   paths.Place{Dir: filepath.Join(root, "w", test.start), Home: filepath.Join(root, "home")},
				Getenv:  func(string) string { return "" },
				Options: []string{"etc=" + filepath.Join(root, "etc"), test.option},
			})
			var fates []string
			for _, name := range names {
				fates = append(fates, fateOf(view, name))
			}
			if got := strings.Join(fates, " "); got != test.want || view.Warnings != nil {
				t.Errorf("got %s with the warnings %q, want %s", got, view.Warnings, test.want)
			}
		})
	}
}

func TestPiWrapsItsCatalog(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{".pi/skills/a/SKILL.md": described("a", "d")})
	profile, err := ProfileOf("pi")
	testkit.Must(t, err)
	text := profile.Load(envIn(dir)).Catalog.Text.String()
	const start = "<skills>\n<host's own instructions, 262 bytes>\n\n<available_skills>\n"
	if !strings.HasPrefix(text, start) || !strings.HasSuffix(text, "</available_skills>\n</skills>") {
		t.Errorf("got %q", text)
	}
}
