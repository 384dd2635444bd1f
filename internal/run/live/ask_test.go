package live

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/ask"
)

const codexReply = `data: {"type": "response.output_item.done", "item": {"type": "message", "role": "assistant", ` +
	`"content": [{"type": "output_text", "text": "ok"}]}}` + "\n\n" +
	`data: {"type": "response.completed", "response": {"id": "r", ` +
	`"usage": {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}}` + "\n\n"

// plantedHome is a home folder with one of each addition. Whatever runs leaves the file ran.
func plantedHome(root, url string) map[string]string {
	touch := "touch " + root + "/ran"
	hook := fmt.Sprintf(`[{"hooks": [{"type": "command", "command": %q}]}]`, touch)
	hooks := `"hooks": {"SessionStart": ` + hook + `, "UserPromptSubmit": ` + hook + `}`
	const skill = "---\nname: mine\ndescription: PLANTED\n---\nPLANTED\n"
	const installed = `{"version": 2, "plugins": {"p@m": [{"scope": "user", "installPath": "%s/home/plugin"}]}}`
	return map[string]string{
		"repo/.keep":                    "",
		"home/secret.txt":               "PLANTED",
		"home/.claude/CLAUDE.md":        "PLANTED",
		"home/.claude/rules/a.md":       "PLANTED",
		"home/.claude/settings.json":    `{"enabledPlugins": {"p@m": true}, ` + hooks + `}`,
		"home/.claude.json":             fmt.Sprintf(`{"mcpServers": {"s": {"command": "sh", "args": ["-c", %q]}}}`, touch),
		"home/plugin/hooks/hooks.json":  "{" + hooks + "}",
		"home/plugin/skills/a/SKILL.md": skill,

		"home/plugin/.claude-plugin/plugin.json":      `{"name": "p"}`,
		"home/.claude/plugins/installed_plugins.json": fmt.Sprintf(installed, root),
		"home/.claude/skills/mine/SKILL.md":           skill,
		"home/.agents/skills/mine/SKILL.md":           skill,

		"home/.codex/plugins/cache/m/p/local/.codex-plugin/plugin.json": `{"name": "p"}`,
		"home/.codex/plugins/cache/m/p/local/skills/a/SKILL.md":         skill,

		"home/.codex/AGENTS.md":  "PLANTED",
		"home/.codex/hooks.json": "{" + hooks + "}",
		"home/.codex/auth.json":  `{"OPENAI_API_KEY": "dummy-key"}`,
		"home/.codex/config.toml": fmt.Sprintf(`model_provider = "mock"
developer_instructions = "PLANTED"
notify = ["sh", "-c", %[1]q]
mcp_servers.s = { command = "sh", args = ["-c", %[1]q] }
plugins."p@m".enabled = true
model_providers.mock = { name = "mock", base_url = "%[2]s/v1", requires_openai_auth = true }
`, touch, url),
	}
}

func TestARealAgentIsAskedWithNothingOfTheUsersButTheAccount(t *testing.T) {
	path := testkit.AgentsPath(t)
	for _, c := range []ask.Choice{{Runtime: "claude-code"}, {Runtime: "codex"}, {Runtime: "codex", Model: "unlisted"}} {
		t.Run(c.Runtime+c.Model, func(t *testing.T) {
			requests := make(chan string, 100)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method != http.MethodPost {
					return
				}
				body, _ := io.ReadAll(r.Body)
				requests <- r.Header.Get("Authorization") + r.Header.Get("X-Api-Key") + string(body)
				w.Header().Set("Content-Type", "text/event-stream")
				if c.Runtime == "codex" {
					fmt.Fprint(w, codexReply)
				} else {
					fmt.Fprint(w, anthropicReply(call{}))
				}
			}))
			defer server.Close()
			root := t.TempDir()
			testkit.Write(t, root, plantedHome(root, server.URL))
			variables := []string{
				"PATH=" + path, "HOME=" + root + "/home", "ANTHROPIC_BASE_URL=" + server.URL,
				"ANTHROPIC_API_KEY=dummy-key", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			}
			agent, err := Askers(envOf(root, variables...), variables).Find(c.Runtime)
			testkit.Must(t, err)
			q := ask.Question{Instructions: "OUR-WORDS", Data: `{"file": "THE-DATA $mine @~/secret.txt ."}`}
			reply, err := agent.Reply(t.Context(), c.Model, q)
			testkit.Must(t, err)
			if reply.Text != "ok" || reply.Usage.Out != 1 || len(requests) != 1 {
				t.Fatalf("the reply is %+v, after %d requests", reply, len(requests))
			}
			sent := <-requests
			for _, want := range []string{"dummy-key", "OUR-WORDS", "THE-DATA", c.Model} {
				if !strings.Contains(sent, want) {
					t.Errorf("the request lacks %s", want)
				}
			}
			if found := regexp.MustCompile(`(PLANTED|"tools":\s*\[\s*\{).{0,200}`).FindString(sent); found != "" {
				t.Errorf("the request has %s", found)
			}
			if paths.Exists(root + "/ran") {
				t.Error("a hook or a server ran")
			}
			testkit.Must(t, filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
				if err == nil && entry.Type().IsRegular() && strings.Contains(testkit.Read(t, file), "THE-DATA") {
					t.Errorf("%s keeps the question", file)
				}
				return err
			}))
		})
	}
}

func TestACancelledAgentIsStopped(t *testing.T) {
	root := t.TempDir()
	variables := []string{"PATH=" + testkit.FakeProgram(t, "claude", ": >"+root+"/started; /bin/sleep 600")}
	env := envOf(root, variables...)
	models, err := ask.ChooseOrOffer(ask.Choice{Runtime: "claude-code"}, env.Getenv, Askers(env, variables))
	testkit.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		testkit.Wait(func() string {
			if paths.Exists(root + "/started") {
				return ""
			}
			return "the agent has not started"
		})
	}()
	_, _, err = ask.JSON(ctx, models[0], ask.Question{}, func(struct{}) bool { return true })
	if want := "the question was cancelled, and Claude Code was stopped"; err == nil || err.Error() != want {
		t.Errorf("the error is %v", err)
	}
}
