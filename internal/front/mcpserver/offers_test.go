package mcpserver_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/internal/app/session"
	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/front/mcpserver"
	"skillbench/layers"
)

// client talks to a server that follows the folder dir.
type client struct {
	*mcp.ClientSession
	t   *testing.T
	dir string
}

type entry struct {
	URI       string `json:"uri"`
	Resources []struct {
		URI    string `json:"uri"`
		Digest string `json:"digest"`
	} `json:"resources"`
	Frontmatter struct {
		Metadata json.RawMessage `json:"metadata"`
	} `json:"frontmatter"`
}

type listing struct {
	mcp.ResultBase
	Skills []entry `json:"skills"`
}

func connect(t *testing.T, files map[string]string) client {
	dir := testkit.Dir(t, files)
	followed := session.New(session.Options{Layers: layers.Options{Path: dir, Home: t.TempDir()}, Settle: true})
	snapshot, err := followed.Load()
	testkit.Must(t, err)
	server, err := mcpserver.New(snapshot, "test")
	testkit.Must(t, err)
	updates := followed.Watch(t.Context())
	<-updates
	go func() {
		for update := range updates {
			server.Update(update.Snapshot)
		}
	}()
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	_, err = server.Connect(context.Background(), serverEnd, nil)
	testkit.Must(t, err)
	caller := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	testkit.Must(t, mcp.AddSendingCustomMethod[*mcp.ParamsBase, *listing](caller, "skills/list"))
	session, err := caller.Connect(t.Context(), clientEnd, nil)
	testkit.Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return client{ClientSession: session, t: t, dir: dir}
}

func (c client) call(tool, arguments string) *mcp.CallToolResult {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	testkit.Must(c.t, err)
	return result
}

func (c client) want(isError bool, text, tool, arguments string) {
	c.t.Helper()
	result := c.call(tool, arguments)
	if got := result.Content[0].(*mcp.TextContent).Text; result.IsError != isError || !strings.Contains(got, text) {
		c.t.Errorf("%s %s gave %q with isError %v; want %q", tool, arguments, got, result.IsError, text)
	}
}

func (c client) entries() []entry {
	result, err := mcp.CallCustomMethod[*mcp.ParamsBase, *listing](c.t.Context(), c.ClientSession, "skills/list", &mcp.ParamsBase{})
	testkit.Must(c.t, err)
	return result.Skills
}

// places names the lists that a skill is in.
func (c client) places(name string) string {
	var places []string
	uri := "skill://" + name + "/SKILL.md"
	prompts, err := c.ListPrompts(c.t.Context(), nil)
	testkit.Must(c.t, err)
	if slices.ContainsFunc(prompts.Prompts, func(p *mcp.Prompt) bool { return p.Name == name }) {
		places = append(places, "prompts")
	}
	if strings.Contains(c.call("list_skills", "{}").Content[0].(*mcp.TextContent).Text, "- "+name+":") {
		places = append(places, "tools")
	}
	resources, err := c.ListResources(c.t.Context(), nil)
	testkit.Must(c.t, err)
	if slices.ContainsFunc(resources.Resources, func(r *mcp.Resource) bool { return r.URI == uri }) {
		places = append(places, "resources")
	}
	if slices.ContainsFunc(c.entries(), func(e entry) bool { return e.URI == uri }) {
		places = append(places, "skills")
	}
	return strings.Join(places, " ")
}

const everywhere = "prompts tools resources skills"

func TestWhoIsOfferedWhatWhateverTheLintSettings(t *testing.T) {
	for _, rules := range []string{"{}", "{description-missing: off}", "{name-style: error}"} {
		c := connect(t, map[string]string{
			"skillbench.yaml":     "skills: [s, true]\nextensions: {skillbench: {lint: {rules: " + rules + "}}}\n",
			"s/plain/SKILL.md":    testkit.Skill("plain", "Plain.", "tools: [grep]"),
			"s/deploy/SKILL.md":   testkit.Skill("deploy", "Ship it.", "disable-model-invocation: true"),
			"s/deploy/steps.md":   "The steps.",
			"s/lore/SKILL.md":     testkit.Skill("lore", "Lore.", "user-invocable: false"),
			"s/old/SKILL.md":      testkit.Skill("old", "Old.", "ir: {lifecycle: {state: deprecated, successor_skill_id: deploy}}"),
			"s/Odd_Name/SKILL.md": testkit.Skill("Odd_Name", "Odd."),
			"s/bare/SKILL.md":     "---\nname: bare\n---\nNo description.\n",
			"s/colon/SKILL.md":    "---\nname: colon\ndescription: Use when: asked\n---\nNot YAML.\n",
		})
		for name, want := range map[string]string{
			"plain": everywhere, "caveman": everywhere, "deploy": "prompts", "old": "prompts", "lore": "tools resources skills",
			"Odd_Name": "prompts tools resources", "bare": "", "colon": "", "grep": "", "read-source": "", "list-source": "",
		} {
			if got := c.places(name); got != want {
				t.Errorf("with the rules %s, %s is in %q; want %q", rules, name, got, want)
			}
		}
		for _, arguments := range []string{`{"name":"deploy"}`, `{"name":"DEPLOY"}`, `{"name":"old"}`, `{"name":"deploy","path":"./SKILL.md"}`} {
			c.want(true, "only the user", "load_skill", arguments)
		}
		c.want(true, "only the user", "compose", `{"expression":"/plain | /deploy"}`)
		c.want(true, "shows the names", "load_skill", `{"name":"deplyo"}`)
		c.want(false, "The steps.", "load_skill", `{"name":"deploy","path":"steps.md"}`)
		c.want(false, "Odd.", "compose", `{"expression":"Odd_Name"}`)
		c.want(true, "is invalid", "load_skill", `{"name":"bare"}`)
		c.want(true, "is invalid", "compose", `{"expression":"/bare"}`)
		c.want(true, "does not have", "load_skill", `{"name":"grep"}`)
		for _, prompt := range []*mcp.GetPromptParams{{Name: "deploy"}, {Name: "compose", Arguments: map[string]string{"expression": "/deploy"}}} {
			result, err := c.GetPrompt(t.Context(), prompt)
			testkit.Must(t, err)
			if text := result.Messages[0].Content.(*mcp.TextContent).Text; !strings.Contains(text, "Ship it.") {
				t.Errorf("the prompt %s is %q", prompt.Name, text)
			}
		}
	}
}

func TestFilesComeCompleteAndByteForByte(t *testing.T) {
	files := map[string]string{
		"outer/SKILL.md":               testkit.Skill("outer", "Outer."),
		"outer/logo.png":               "\x89PNG\r\n\x1a\n\xff",
		"outer/zeros":                  "a\x00b",
		"outer/in/inner/SKILL.md":      testkit.Skill("inner", "Inner."),
		"outer/in/inner/ref.md":        "é",
		"outer/in/inner/deep/SKILL.md": testkit.Skill("deep", "Deep."),
	}
	c := connect(t, files)
	testkit.Write(t, c.dir, map[string]string{"outer/in/inner/.env": "private"})
	entries := c.entries()
	outer := entries[slices.IndexFunc(entries, func(e entry) bool { return e.URI == "skill://outer/SKILL.md" })]
	if len(outer.Resources) != len(files) {
		t.Errorf("the files are %v", outer.Resources)
	}
	for _, file := range outer.Resources {
		want := []byte(files[strings.TrimPrefix(file.URI, "skill://")])
		result, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: file.URI})
		testkit.Must(t, err)
		got := append(result.Contents[0].Blob, result.Contents[0].Text...)
		if !bytes.Equal(got, want) || file.Digest != "sha256:"+textfile.Hash(want) {
			t.Errorf("%s is %q, with the digest %s", file.URI, got, file.Digest)
		}
	}
	for _, file := range []string{"logo.png", "zeros"} {
		content := c.call("load_skill", `{"name":"outer","path":"`+file+`"}`).Content[0]
		if blob, ok := content.(*mcp.EmbeddedResource); !ok || string(blob.Resource.Blob) != files["outer/"+file] {
			t.Errorf("%s came as %+v", file, content)
		}
	}
	c.want(true, "credentials", "load_skill", `{"name":"outer","path":"in/inner/.env"}`)
}

func TestWrongArgumentsAreToolErrors(t *testing.T) {
	c := connect(t, map[string]string{"a.md": testkit.Skill("a", "Order {{n}}.", "inputs: [{name: n, type: number}]")})
	for _, arguments := range []string{`{"name":7}`, `{}`, `null`, `[]`, `{"name":"a","path":true}`, `{"name":"a","inputs":"n"}`} {
		c.want(true, "arguments", "load_skill", arguments)
	}
	c.want(true, "expression", "compose", `{"expression":["/a"]}`)
	c.want(false, "Order 9007199254740993.", "load_skill", `{"name":"a","inputs":{"n":9007199254740993},"reason":"x"}`)
	c.want(false, "- a:", "list_skills", `null`)
}

func TestASkillOutlastsASaveByRename(t *testing.T) {
	c := connect(t, map[string]string{"a/SKILL.md": testkit.Skill("a", "Text."), "b.md": testkit.Skill("b", "Other.")})
	file := filepath.Join(c.dir, "a/SKILL.md")
	for _, ask := range []func(){
		func() { c.want(false, "- a:", "list_skills", `{}`) },
		func() { c.want(false, "Text.", "load_skill", `{"name":"a"}`) },
		func() { c.want(false, "Text.", "load_skill", `{"name":"a","path":"SKILL.md"}`) },
		func() { c.want(false, "Text.", "compose", `{"expression":"/b | /a"}`) },
		func() {
			if got := c.places("a"); got != everywhere {
				t.Errorf("during a save, a is only in %q", got)
			}
		},
	} {
		testkit.SaveByRename(t, file, ask)
	}
	testkit.Must(t, os.Remove(file))
	testkit.Eventually(t, func() string { return c.places("a") })
}

func TestOneNameInTwoPluginsIsServedTwice(t *testing.T) {
	c := connect(t, map[string]string{
		"api/.claude-plugin/plugin.json": `{"name": "api"}`,
		"web/.claude-plugin/plugin.json": `{"name": "web"}`,
		"api/skills/review/SKILL.md":     testkit.Skill("review", "Check the routes."),
		"api/skills/review/routes.md":    "GET /",
		"web/skills/review/SKILL.md":     testkit.Skill("review", "Check the markup."),
	})
	for uri, want := range map[string]string{
		"skill://api/review/SKILL.md":  "Check the routes.",
		"skill://api/review/routes.md": "GET /",
		"skill://web/review/SKILL.md":  "Check the markup.",
	} {
		read, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		testkit.Must(t, err)
		if got := read.Contents[0].Text; !strings.Contains(got, want) {
			t.Errorf("%s holds %q, want %q in it", uri, got, want)
		}
	}
	listed, err := mcp.CallCustomMethod[*mcp.ParamsBase, *listing](t.Context(), c.ClientSession, "skills/list", nil)
	testkit.Must(t, err)
	if !slices.ContainsFunc(listed.Skills, func(e entry) bool { return e.URI == "skill://web/review/SKILL.md" }) {
		t.Errorf("skills/list lacks web:review: %v", listed.Skills)
	}
}
