package rename_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/write/rename"
	"skillbench/layers"
)

func TestASlashWordThatMayBeARouteIsListedAndLeft(t *testing.T) {
	for _, line := range []string{
		"Set an HTTP check at /review.",
		"`/review` must hold no token.\nTokens go through `POST /session`.",
		"Open /review, /api/status or both.",
		"Watch /review and /metrics.",
		"```\nawait load(\"/review\")\n```",
		"## Endpoints\n\n- `/review`",
		"Use /review to see whether it returns 200.",
	} {
		dir := testkit.Dir(t, template(map[string]string{
			"skills/§/SKILL.md":    skill("§", ""),
			"skills/tag/SKILL.md":  skill("tag", ""),
			"skills/ship/SKILL.md": skill("ship", "Run /tag, and run /§ against the endpoint.\n\n"+line+"\n"),
		})("review"))
		made := plan(t, dir, "review", rename.Request{New: "audit"})
		if !strings.HasPrefix(made.Summary(), "the name in 2 places") || len(made.Left) != 1 {
			t.Errorf("%q: got %s, and left %+v", line, made.Summary(), made.Left)
		}
	}
}

func TestARouteInTheProjectsCodePutsOnlyUnsureCallsInDoubt(t *testing.T) {
	roundTrip(t, "review", template(map[string]string{
		"server.js":           "app.get('/review', answer)\n",
		"skills/§/SKILL.md":   skill("§", "# /§\n"),
		"skills/tag/SKILL.md": skill("tag", "Invoke /§.\n"),
		"README.md":           "Add nothing to `/review`.\n\n| `/§` | Reviews. |\n| `/tag` | Tags. |\n",
	}))
}

func TestTheProjectsSettingsFollow(t *testing.T) {
	roundTrip(t, "review", template(map[string]string{
		".gitignore":                ".claude/settings.local.json\n",
		".claude/skills/§/SKILL.md": skill("§", ""),
		".claude/settings.json": "{\r\n  // review is off\r\n  \"skillOverrides\": {\"§\": \"off\", " +
			"\"a\": \"on\"},\r\n  \"model\": \"review\"\r\n}\r\n",
		".claude/settings.local.json":   `{"permissions": {"deny": ["Skill(§)", "Skill(§ *)", "Bash(review)"]}}`,
		"web/.claude/settings.json":     "\ufeff" + `{"permissions": {"ask": ["Skill(§:*)", "Skill(review-notes)"]}}`,
		".gemini/settings.json":         `{"skills": {"disabled": ["§"]}, "tools": {"disabled": ["review"]}} // mine`,
		".github/copilot/settings.json": `{"disabledSkills": ["§"]}`,
		".pi/settings.json":             `{"skills": ["!§", "-skills/§", "-skills/§/SKILL.md", "+skills/other"]}`,
		".codex/config.toml": "[mcp]\nname = \"review\"\n" +
			"[[skills.config]]\nname = \"§\" # off\nenabled = false\n",
		"opencode.jsonc": `{"permission": {"skill": {"*": "allow", /* no */ "§": "deny",}},
			"agent": {"review": {"permission": {"skill": {"§": "ask"}}}}}
			// The last line has no line feed.`,
	}))
}

// planAtHome plans the rename of review in the folder "work", beside the folder "home".
func planAtHome(t *testing.T, files map[string]string) (string, *rename.Plan, error) {
	t.Helper()
	files["work/.git/HEAD"], files["work/.claude/skills/review/SKILL.md"] = "", skill("review", "")
	dir := testkit.Dir(t, files)
	s, err := layers.Load(layers.Options{Dir: filepath.Join(dir, "work"), Home: filepath.Join(dir, "home")})
	testkit.Must(t, err)
	made, err := rename.Make(s, rename.Request{Entry: s.Entry("review"), New: "audit"})
	return dir, made, err
}

func TestASwitchThatMayServeAnotherSkillStaysAndIsRepeated(t *testing.T) {
	const table = "[[skills.config]]\r\nname = \"review\"\r\nenabled = false\r\n"
	for _, example := range []struct{ path, was, want string }{
		{"work/.claude/settings.json", `{"permissions": {"deny": ["Skill(rev*)", "Skill(*)"]}}`,
			`{"permissions": {"deny": ["Skill(rev*)", "Skill(audit)", "Skill(*)"]}}`},
		{"work/opencode.json", `{"permission": {"skill": {"re*": "deny"}}}`,
			`{"permission": {"skill": {"re*": "deny", "audit": "deny"}}}`},
		{"home/.claude/settings.json", `{"skillOverrides": {"review": "off"}}`,
			`{"skillOverrides": {"review": "off", "audit": "off"}}`},
		{"home/.gemini/settings.json", `{"skills": {"disabled": ["Review"]}}`,
			`{"skills": {"disabled": ["Review", "audit"]}}`},
		{"home/.codex/config.toml", table, table + "\r\n" + strings.Replace(table, "review", "audit", 1)},
	} {
		dir, made, err := planAtHome(t, map[string]string{example.path: example.was})
		testkit.Must(t, err)
		testkit.Must(t, historyIn(t, t.TempDir()).Apply(made, time.Now()))
		if got := testkit.Read(t, dir, example.path); got != example.want {
			t.Errorf("%s holds %q, want %q", example.path, got, example.want)
		}
		isOutside := strings.HasPrefix(example.path, "home")
		if isOutside != (len(made.Outside) > 0) {
			t.Errorf("%s: the plan asks about %q", example.path, made.Outside)
		}
	}
}

func TestASettingForTheNewNameMayNotLiftABan(t *testing.T) {
	_, _, err := planAtHome(t, map[string]string{
		"work/.claude/settings.json":       `{"skillOverrides": {"review": "off"}}`,
		"work/.claude/settings.local.json": `{"skillOverrides": {"audit": "on"}}`,
	})
	if err == nil || !strings.Contains(err.Error(), `sets audit to "on"`) {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatCannotBeReadIsNamed(t *testing.T) {
	_, made, err := planAtHome(t, map[string]string{
		"work/.claude/skills/ship/SKILL.md": skill("ship", ""),
		"work/.claude/skills/ship/big.md":   strings.Repeat("x", 1+textfile.MaxSize),
		"work/.gemini/settings.json":        `{"skills": {"disabled": ["review"`,
		"work/opencode.json":                `{"review": ` + strings.Repeat("[", 2_000_000),
	})
	testkit.Must(t, err)
	notes := strings.Join(made.Notes, "\n")
	if !strings.Contains(notes, "big.md cannot be read") || strings.Count(notes, ".json is not valid") != 2 {
		t.Errorf("the user is told %q", notes)
	}
}
