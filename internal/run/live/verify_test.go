package live

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"skillbench/internal/agents"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

// verifyClaude verifies whatever PATH has under that name, and checks that no temporary folder is left.
func verifyClaude(ctx context.Context, t *testing.T, root, path string, timeout time.Duration) (Comparison, error) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	env := envOf(root, "PATH="+path, "ANTHROPIC_API_KEY=SECRET")
	program, err := Find(profile(t, "claude-code"), env)
	testkit.Must(t, err)
	result, err := program.Verify(ctx, program.Profile.Load(env), timeout)
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%s is left behind", left[0].Name())
	}
	return result, err
}

func TestDifferencesAreNamedEntryByEntry(t *testing.T) {
	root := testkit.Dir(t, map[string]string{
		"repo/.git/HEAD":                    "",
		"repo/.claude/skills/same/SKILL.md": "---\ndescription: Same.\n---\n",
		"repo/.claude/skills/cut/SKILL.md":  "---\ndescription: Long text.\n---\n",
		"repo/.claude/skills/lost/SKILL.md": "---\ndescription: Lost.\n---\n",
	})
	path := testkit.FakeClaude(t, "", `- cut: Long\n- same: Same.\n- new (alias): New.\n- init: Short.`)
	result, err := verifyClaude(t.Context(), t, root, path, time.Minute)
	testkit.Must(t, err)
	for _, want := range []Difference{
		{Name: "cut", Ours: "- cut: Long text.\n", Real: "- cut: Long\n"},
		{Name: "lost", Ours: "- lost: Lost.\n"},
		{Name: "new", Real: "- new (alias): New.\n"},
		{Name: "init", Ours: "<built-in skill init, 67 bytes>\n", Real: "<built-in skill init, 14 bytes>\n"},
	} {
		if !slices.Contains(result.Differences, want) {
			t.Errorf("%q is not among %q", want, result.Differences)
		}
	}
	for _, want := range []string{"+++ Claude Code 9.9.9 on ", "\n-- lost: Lost.\n", "\n - same: Same.\n"} {
		if !strings.Contains(result.Diff, want) {
			t.Errorf("the diff lacks %q:\n%s", want, result.Diff)
		}
	}
}

func TestTheAgentGetsSkillsAndNothingElse(t *testing.T) {
	const shop = `{"name": "kit", "hooks": {"SessionStart": "SECRET"}, "mcpServers": {"a": "SECRET"}}`
	root := testkit.Dir(t, map[string]string{
		"repo/.git/HEAD":                     "",
		"repo/.git/config":                   "SECRET",
		"repo/.mcp.json":                     "SECRET",
		"repo/.claude/settings.json":         `{"hooks": "SECRET", "skillOverrides": {"own": "off"}}`,
		"repo/.claude/skills/own/SKILL.md":   testkit.Skill("own", "OWN"),
		"repo/.claude/skills/own/.env":       "SECRET",
		"repo/.claude/skills/hooks/SKILL.md": "-> ../../settings.json",
		"repo/.claude/skills/up":             "-> ..",
		"repo/.claude/skills/linked":         "-> ../../../store",
		"store/SKILL.md":                     testkit.Skill("linked", "LINKED"),
		"home/.claude/.credentials.json":     "SECRET",

		"home/.claude/skills/kit/.claude-plugin/plugin.json": shop,
		"home/.claude/skills/kit/skills/tool/SKILL.md":       testkit.Skill("tool", "SHIPPED"),
	})
	t.Setenv("GITHUB_TOKEN", "SECRET")
	seen := filepath.Join(root, "seen")
	report := `{ env; cat .claude/skills/linked/SKILL.md; find "$TMPDIR/.." -type f -exec cat {} +; } > ` + seen
	result, err := verifyClaude(t.Context(), t, root, testkit.FakeClaude(t, report, "- own"), time.Minute)
	testkit.Must(t, err)
	got := testkit.Read(t, seen)
	for _, want := range []string{"OWN", "SHIPPED", "ANTHROPIC_API_KEY=dummy", "HTTPS_PROXY=http://127.0.0.1:"} {
		if !strings.Contains(got, want) {
			t.Errorf("the agent does not get %s", want)
		}
	}
	if strings.Contains(got, "SECRET") || strings.Contains(got, "HOME="+root) || strings.Count(got, "LINKED") != 2 {
		t.Errorf("the agent gets:\n%s", got)
	}
	if !strings.Contains(got, `{"skillOverrides":{"own":"off"}}`) || len(result.Notes) != 0 {
		t.Errorf("the notes are %q", result.Notes)
	}
}

func TestAFailureNamesItsCause(t *testing.T) {
	for script, want := range map[string]string{
		`echo 1.0.0; [ "$1" = --version ] || { echo "no such flag" >&2; exit 3; }`: "exit status 3: no such flag",
		"echo 1.0.0": "without sending a request",
		"echo hello": "prints no version",
	} {
		_, err := verifyClaude(t.Context(), t, t.TempDir(), testkit.FakeProgram(t, "claude", script), time.Minute)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
}

func TestNoProcessOutlivesATimeoutOrAnInterrupt(t *testing.T) {
	if !paths.Exists("/proc/self") {
		t.Skip("processes that leave their group are found only on Linux")
	}
	for want, timeout := range map[string]time.Duration{"stopped after 3s": 3 * time.Second, "canceled": time.Minute} {
		root := testkit.Dir(t, map[string]string{"pids": ""})
		pids := func() []string {
			data, _ := os.ReadFile(root + "/pids")
			return strings.Fields(string(data))
		}
		script := `trap "" TERM INT; (sleep 600 & echo $! >> PIDS); setsid sleep 600 & echo $! $$ >> PIDS; wait`
		path := testkit.FakeClaude(t, strings.ReplaceAll(script, "PIDS", root+"/pids"), "")
		ctx, interrupt := context.WithCancel(t.Context())
		go func() {
			testkit.Wait(func() string { return map[bool]string{true: "too few"}[len(pids()) < 3] })
			if want == "canceled" {
				interrupt()
			}
		}()
		_, err := verifyClaude(ctx, t, root, path, timeout)
		interrupt()
		if err == nil || !strings.Contains(err.Error(), want) || len(pids()) != 3 {
			t.Errorf("got %v and the processes %v, want %q and three", err, pids(), want)
		}
		testkit.Eventually(t, func() string {
			for _, pid := range pids() {
				if status, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil && !strings.Contains(string(status), ") Z") {
					return "the process " + pid + " still runs"
				}
			}
			return ""
		})
	}
}

func TestTheStoredRecord(t *testing.T) {
	want := Record{AgentVersion: "1.10.0", Time: time.Date(2026, 12, 25, 20, 0, 0, 0, time.UTC), Matches: true, Entries: 38}
	stored := testkit.Read(t, "testdata/verified-1.json")
	state := testkit.Dir(t, map[string]string{
		"skillbench/verified/pi.json":       stored,
		"skillbench/verified/codex.json":    strings.Replace(stored, `"version":1`, `"version":2`, 1),
		"skillbench/verified/opencode.json": "{",
	})
	getenv := lookUpIn([]string{"XDG_STATE_HOME=" + state})
	if got, _ := Records(getenv).Get("pi"); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, agent := range []string{"codex", "opencode", "gemini-cli"} {
		if got, isKnown := Records(getenv).Get(agent); isKnown {
			t.Errorf("%s has the record %v", agent, got)
		}
	}
	testkit.Must(t, Records(getenv).Put("codex", want))
	if got := testkit.Read(t, state, "skillbench/verified/codex.json"); got != stored {
		t.Errorf("got %s, want %s", got, stored)
	}
}

// FuzzOutput gives one text to the reader of each agent's request and events.
func FuzzOutput(f *testing.F) {
	f.Add(`{"a": "<available_skills>\n<skill>\n<name>a</name>\n</location>\n</skill>\n</available_skills>"}`)
	f.Add(`["Skill tool:\n\n- a (b): c\nd\n- e", "### Available skills\n- a:b: (file: r0)\n"]`)
	f.Add(`{"type": "assistant", "message": {"content": [{"type": "tool_use", "name": "Skill", "input": 3}]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, profile := range agents.Profiles() {
			id, l := profile.ID, profile.Launcher
			for _, e := range l.Recording.Layout.EntriesIn([]byte(text)) {
				if !strings.Contains(e.Text, e.Name) {
					t.Errorf("%s: the entry %q lacks its name %q", id, e.Text, e.Name)
				}
			}
			if l.Driving == nil {
				continue
			}
			if e := l.Driving.Read([]byte(text)); len(e.Skills) > e.ToolCalls || e.IsAnswered && e.Failure != "" {
				t.Errorf("%s: the event %+v contradicts itself", id, e)
			}
		}
	})
}
