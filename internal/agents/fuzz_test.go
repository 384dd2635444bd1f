package agents

import (
	"reflect"
	"strings"
	"testing"

	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

func envIn(dir string) survey.Env {
	return survey.Env{
		Place:   paths.Place{Dir: dir, Home: dir},
		Getenv:  func(string) string { return "" },
		Options: []string{"etc=" + dir},
	}
}

// FuzzFrontmatter gives one file to the reader of every agent.
func FuzzFrontmatter(f *testing.F) {
	f.Add("---\nname: a\ndescription: Does b.\n---\nUse $1, \\$0 and !`ls`.\n", "x 'y z'")
	f.Add("\ufeff---\r\nname: a\r\ndescription: when: b\r\n\tmore\r\n---", "")
	f.Add("---\nname: [a\nname: 2026-01-01\ndescription: |\n  b\narguments: c\n---\n$c $ARGUMENTS[1]", "x")
	env := envIn(f.TempDir())
	nothingRead := survey.Take(env, nil, profiles...)
	f.Fuzz(func(t *testing.T, text, args string) {
		for _, p := range profiles {
			for _, call := range []survey.Call{{Args: args}, {ByModel: true}} {
				c, invocation, err := nothingRead.Try(p, env.Abs("a/SKILL.md"), []byte(text), call)
				if c.IsDropped() && err == nil {
					t.Errorf("%s sends a skill that it drops", p.ID)
				}
				if err == nil && len(invocation.Parts) == 0 {
					t.Errorf("%s neither sends nor refuses the skill", p.ID)
				}
			}
		}
	})
}

// FuzzSettings puts one text in a settings file of every agent. pi and OpenCode
// are left out when the text may name folders, so that no search leaves the test's own.
func FuzzSettings(f *testing.F) {
	f.Add(`{"skillOverrides": {"a": "off"}, "skillListingMaxDescChars": -1, /* b */ "permission": "deny",}`)
	f.Add(`{"skills": {"disabled": ["a"]}} // b`)
	f.Add("project_root_markers = []\n[skills]\nmax_context_tokens = 1\n")
	f.Fuzz(func(t *testing.T, text string) {
		skill := testkit.Skill("a", "Body.")
		files := map[string]string{".git/HEAD": "", ".claude/skills/a/SKILL.md": skill, ".agents/skills/a/SKILL.md": skill}
		names := []string{".claude/settings.json", ".codex/config.toml", ".gemini/settings.json"}
		if !strings.ContainsAny(text, `\~.`) && !strings.Contains(text, `"/`) {
			names = append(names, "opencode.json", ".pi/settings.json")
		}
		for _, name := range names {
			files[name] = " " + text // The space keeps testkit from taking the text for a link.
		}
		env := envIn(testkit.Dir(t, files))
		for _, p := range profiles {
			v := p.Load(env)
			if len(v.Files) == 0 {
				t.Errorf("%s no longer comes across the skill", p.ID)
			}
			for _, c := range v.Skills {
				if c.IsDropped() {
					t.Errorf("%s loads %s, which it drops", p.ID, c.Path)
				}
			}
		}
	})
}

func TestSettingsMayHaveComments(t *testing.T) {
	var got map[string][]string
	testkit.Must(t, survey.FromJSON([]byte(`{/* a */ "b": ["//c", "d,]",],} // e`), &got))
	if want := map[string][]string{"b": {"//c", "d,]"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if err := survey.FromJSON([]byte(strings.Repeat("[", 8<<20)), &got); err == nil {
		t.Error("endless nesting is accepted")
	}
}
