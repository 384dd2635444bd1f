package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/internal/dev/testkit"
)

func servedFolder(t *testing.T) string {
	dir := testkit.Dir(t, map[string]string{".git/HEAD": "", "outside.txt": "private", "skills/a/ref/a b.md": "own", "skills/a/.env": "private",
		"skills/a/SKILL.md":       testkit.Skill("a", "Greet {{who}}.", "inputs: [{name: who, required: true}]"),
		"skills/caveman/SKILL.md": testkit.Skill("caveman", "Ugh."), "skills/odd/SKILL.md": testkit.Skill("An odd name", "Odd.")})
	testkit.Must(t, os.Symlink(filepath.Join(dir, "outside.txt"), filepath.Join(dir, "skills/a/link")))
	return dir
}

func commandIn(t *testing.T, dir string, argv ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + filepath.Join(dir, "home"), "PATH=" + os.Getenv("PATH")}
	return cmd
}

// listening starts a server, and returns its URL.
func listening(t *testing.T, cmd *exec.Cmd) string {
	log, err := cmd.StderrPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if url := regexp.MustCompile(`http://\S+`).FindString(lines.Text()); url != "" {
			return url
		}
	}
	t.Fatal("it did not listen")
	return ""
}

func TestMCPWithTheGoClient(t *testing.T) {
	for _, over := range []string{"stdio", "http"} {
		t.Run(over, func(t *testing.T) {
			dir, ctx, changed := servedFolder(t), t.Context(), make(chan bool, 100)
			var transport mcp.Transport = &mcp.CommandTransport{Command: commandIn(t, dir, "skillbench", "mcp")}
			if over == "http" {
				transport = &mcp.StreamableClientTransport{Endpoint: listening(t, commandIn(t, dir, "skillbench", "mcp", "--listen", "0"))}
			}
			session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
				PromptListChangedHandler: func(context.Context, *mcp.PromptListChangedRequest) { changed <- true },
			}).Connect(ctx, transport, nil)
			testkit.Must(t, err)
			defer session.Close()
			prompt := func(name string, arguments map[string]string) string {
				result, err := session.GetPrompt(ctx, &mcp.GetPromptParams{Name: name, Arguments: arguments})
				if err != nil {
					return err.Error()
				}
				return result.Messages[0].Content.(*mcp.TextContent).Text
			}
			want, err := commandIn(t, dir, "skillbench", "render", "a", "--as", "body", "--set", "who=you").Output()
			if got := prompt("a", map[string]string{"who": "you"}); got != string(want) || err != nil {
				t.Errorf("the prompt is %q, and render gives %q", got, want)
			}
			if got := prompt("a", nil) + prompt("compose", map[string]string{"expression": "/blog | /caveman"}); !regexp.MustCompile(`(?s)who.*Step 2.*Ugh`).MatchString(got) {
				t.Error(got)
			}
			for path, readable := range map[string]bool{"ref/a%20b.md": true, "SKILL.md": true, "link": false, ".env": false, "../../outside.txt": false, "%2e%2e/caveman/SKILL.md": false} {
				if _, err := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "skill://a/" + path}); (err == nil) != readable {
					t.Errorf("%s: %v", path, err)
				}
			}
			saves := 0
			testkit.Eventually(t, func() string {
				saves++
				if saves%50 == 1 { // again, in case the client was not yet listening
					testkit.Write(t, dir, map[string]string{"skills/caveman/SKILL.md": testkit.Skill("caveman", "New"+strings.Repeat(".", saves))})
				}
				if len(changed) > 0 && strings.Contains(prompt("caveman", nil), "New") {
					return ""
				}
				return "no change was announced"
			})
		})
	}
}

func TestMCPFollowsTheLifecycle(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{".git/HEAD": "", "skills/new.md": testkit.Skill("new", "Fresh."),
		"skills/old.md":  testkit.Skill("old", "Stale.", "ir: {lifecycle: {state: deprecated, successor_skill_id: new}}"),
		"skills/gone.md": testkit.Skill("gone", "Gone.", "ir: {lifecycle: {state: deprecated, deprecation_date: 2001-01-01}}")})
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: commandIn(t, dir, "skillbench", "mcp", "--no-bundled")}, nil)
	testkit.Must(t, err)
	defer session.Close()
	for _, c := range [][3]string{
		{"list_skills", `{}`, `^- new: .*\n- old: .*$`}, {"load_skill", `{"name":"old"}`, `^\[Skill: new\]\nFresh\.$`}, {"load_skill", `{"name":"gone"}`, "unpublished"},
		{"load_skill", `{"name":"gone","path":"SKILL.md"}`, "no skill is named"}, {"load_skill", `{"name":"new","inputs":{"x":1}}`, "x is not declared"},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: c[0], Arguments: json.RawMessage(c[1])})
		testkit.Must(t, err)
		if got := result.Content[0].(*mcp.TextContent).Text; !regexp.MustCompile(c[2]).MatchString(got) {
			t.Errorf("%s %s gave %q", c[0], c[1], got)
		}
	}
}

func TestMCPWithTheTypeScriptClient(t *testing.T) {
	node, modules := testkit.Program(t, "node"), os.Getenv("SKILLBENCH_NODE_MODULES")
	if modules == "" {
		testkit.Missing(t, "SKILLBENCH_NODE_MODULES does not name a node_modules with @modelcontextprotocol/sdk")
	}
	dir := servedFolder(t)
	testkit.Must(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	testkit.Write(t, dir, map[string]string{"client.mjs": testkit.Read(t, "testdata/client.mjs")})
	for _, url := range []string{"", listening(t, commandIn(t, dir, "skillbench", "mcp", "--listen", "0"))} {
		out, err := commandIn(t, dir, node, "client.mjs", url).CombinedOutput()
		if err != nil || url == "" && strings.Count(string(out), "caveman/SKILL.md") != 1 {
			t.Errorf("%v\n%s", err, out)
		}
	}
}

func TestAKilledServerLeavesARecord(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{".git/HEAD": "", "skills/a/SKILL.md": testkit.Skill("a", "Never ends.", "triggers: [{type: api}]")})
	cmd := commandIn(t, dir, "skillbench", "serve", "--listen", "0", "--runtime", "ollama", "--model", "m")
	cmd.Env = append(cmd.Env, "OLLAMA_HOST="+testkit.NewModel(t, testkit.Said{Hang: true}).URL)
	request, _ := http.NewRequest(http.MethodPost, listening(t, cmd)+"/skills/a/runs", nil)
	request.Header.Set("Authorization", "Bearer "+testkit.Read(t, dir, "home/.local/state/skillbench/serve/token"))
	response, err := http.DefaultClient.Do(request)
	testkit.Must(t, err)
	testkit.Must(t, errors.Join(response.Body.Close(), cmd.Process.Kill()))
	if record := testkit.Read(t, dir, "home/.local/state/skillbench", response.Header.Get("Location")+".jsonl"); !strings.Contains(record, `"trigger":"api"`) {
		t.Error(record)
	}
}
