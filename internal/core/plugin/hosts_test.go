package plugin

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/base/paths"
)

// The expectations are what Claude Code 2.1.358, Codex 0.177.4 and Copilot CLI 1.0.102 installed.
func TestEachHostHasItsOwnRules(t *testing.T) {
	type files = map[string]string
	const (
		codex, copilot, root = "kit/" + codexManifest, "kit/" + copilotManifest, "kit/" + rootManifest
		codexMarket          = ".agents/plugins/marketplace.json"
		portable             = `"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"`
		owner                = `"owner": {"name": "Team"}, `
		entries              = `"plugins": [{"name": "kit", "source": "./kit"}]}`
	)
	kit := func(keys string) string { return `{"name": "kit", ` + keys + `}` }
	for name, test := range map[string]struct {
		files         files
		want, problem string
	}{
		"Codex looks deep": {
			files: files{codex: kit(`"version": "1"`), "kit/skills/g/c/SKILL.md": "", "kit/skills/a/in/SKILL.md": ""},
			want:  "kit[deep:er a/ in/ c/]",
		},
		"Codex replaces": {files: files{codex: kit(`"skills": "./extra"`)}, want: "kit[deep:er b/]"},
		"Codex ignores a bare path": {
			files: files{codex: kit(`"skills": "extra"`)}, want: "kit[deep:er a/]", problem: "warning: Codex ignores",
		},
		"Codex has no root skill": {
			files: files{codex: kit(`"skills": "./commands"`), "kit/SKILL.md": ""}, want: "kit[deep:er]",
		},
		"Codex wants one name": {
			files: files{codexMarket: listsKit, codex: `{"name": "other"}`},
			want:  "other[deep:er a/]!", problem: `error: the manifest calls the plugin "other"`,
		},
		"Codex wants a manifest": {
			files: files{codexMarket: listsKit}, want: "kit[deep:er a/]!", problem: "error: the plugin's folder has no",
		},
		"Codex takes Claude Code's manifest": {
			files: files{codexMarket: listsKit, ownFile: `{"name": "kit"}`}, want: "kit[deep:er a] kit[deep:er a/]",
		},
		"Codex wants a dot": {
			files: files{codexMarket: strings.Replace(listsKit, "./kit", "kit", 1), codex: `{"name": "kit"}`},
			want:  "kit[deep:er a/]!", problem: `error: the source "kit" does not start with ./, so Codex`,
		},
		"Copilot replaces": {files: files{copilot: kit(`"skills": "extra"`)}, want: "kit[deep:er b/]"},
		"Copilot stops at a skill": {
			files: files{copilot: `{"name": "kit"}`, "kit/skills/g/c/SKILL.md": "", "kit/skills/a/in/SKILL.md": ""},
			want:  "kit[deep:er a/ c/]",
		},
		"Copilot wants an owner": {
			files: files{".github/plugin/marketplace.json": `{"name": "shop", ` + entries},
			want:  "kit[deep:er a/]!", problem: "error: the marketplace has no owner",
		},
		"a portable manifest":                {files: files{root: kit(portable + `, "skills": "./extra"`)}, want: "kit[a] kit[a/]"},
		"a plain root manifest is Copilot's": {files: files{root: `{"name": "kit"}`}, want: "kit[deep:er a/]"},
		"a broken root manifest": {
			files: files{root: `{` + portable + `, name}`},
			want:  "kit[deep:er a/]! kit[deep:er a/]!", problem: "error: the manifest is not valid JSON",
		},
		"another program's plugin.json": {files: files{rootManifest: `{"id": "panel",`}},
		"no owner": {
			files: files{marketFile: `{"name": "shop", ` + entries}, want: "kit[deep:er a]!", problem: "has no owner",
		},
		"no name": {files: files{marketFile: `{` + owner + entries}, want: "kit[deep:er a]!", problem: "has no name"},
		"a space": {
			files: files{marketFile: `{"name": "my shop", ` + owner + entries}, want: "kit[deep:er a]!", problem: "a space",
		},
		"a reserved name": {
			files: files{marketFile: `{"name": "Agent-Skills", ` + owner + entries},
			want:  "kit[deep:er a]!", problem: "reserves",
		},
		"Anthropic's own name": {
			files: files{marketFile: `{"name": "agent-skills", "owner": {"name": "Anthropic"}, ` + entries},
			want:  "kit[deep:er a]",
		},
		"hooks without a dot": {
			files: files{ownFile: kit(`"hooks": "hooks.json"`)}, want: "kit[deep:er a]!", problem: "the hooks path",
		},
		"hooks in the manifest": {files: files{ownFile: kit(`"hooks": {"Stop": []}`)}, want: "kit[deep:er a]"},
		"an author as text":     {files: files{ownFile: kit(`"author": "Me"`)}, want: "kit[deep:er a]", problem: "warning"},
	} {
		t.Run(name, func(t *testing.T) {
			view, top := inMemory(paths.Real(t.TempDir()), test.files)
			set := Find(view, top, []string{top, filepath.Join(top, "kit"), filepath.Join(top, "kit/.github/plugin")})
			var problems []string
			for _, problem := range set.Problems {
				problems = append(problems, fmt.Sprintf("%s: %s", problem.Severity, problem.Message))
			}
			isReported := len(problems) == min(1, len(test.problem)) && strings.Contains(fmt.Sprint(problems), test.problem)
			if got := describe(set); got != test.want || !isReported {
				t.Errorf("got %s with %q, want %s with %q", got, problems, test.want, test.problem)
			}
		})
	}
}

func TestAGeminiExtensionHasItsCommandsInTOML(t *testing.T) {
	view, top := inMemory(t.TempDir(), map[string]string{
		"kit/gemini-extension.json":    `{"name": "kit"}`,
		"kit/commands/git/deploy.toml": "",
	})
	p := Find(view, top, []string{filepath.Join(top, "kit")}).Plugins[0]
	if len(p.Commands) != 0 || len(p.TOMLCommands) != 1 || p.TOMLCommands[0].Name != "git:deploy" {
		t.Errorf("got %v in Markdown and %v in TOML", p.Commands, p.TOMLCommands)
	}
}
