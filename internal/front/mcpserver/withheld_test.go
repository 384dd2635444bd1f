package mcpserver_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
)

func TestIgnoredAndGuardedTextsAreNotServed(t *testing.T) {
	c := connect(t, map[string]string{
		".git/HEAD":    "ref: refs/heads/main\n",
		".gitignore":   "local.json\n",
		"a/SKILL.md":   testkit.Skill("a", "A.", "guardrails: [{deny: payroll}]"),
		"a/local.json": "{}",
		"a/pay.md":     "The payroll.",
		"a/open.md":    "Open to all.",
		"b/SKILL.md":   "---\nname: b\ndescription: About the payroll.\nguardrails: [{deny: payroll}]\n---\nB.\n",
	})
	c.want(false, "Open to all.", "load_skill", `{"name":"a","path":"open.md"}`)
	c.want(true, "local.json, which git ignores", "load_skill", `{"name":"a","path":"local.json"}`)
	c.want(true, "withholds the file pay.md", "load_skill", `{"name":"a","path":"pay.md"}`)
	c.want(true, "withholds the description", "load_skill", `{"name":"b"}`)
	if listed := c.entries()[0]; len(listed.Resources) != 2 {
		t.Errorf("the extension lists %v", listed)
	}
	if places := c.places("b"); places != "" {
		t.Errorf("the guarded description is among the %s", places)
	}
	if _, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "b"}); err == nil {
		t.Error("the guarded skill is still a prompt")
	}
}

func TestTheExtensionListsWhatAStrictHostWouldParse(t *testing.T) {
	const keys = `metadata: {a: 010, b: "010", c: 0x1F, d: True, e: .5, f: yes, g: 1.2.3}`
	text := testkit.Skill("a", "A.", keys)
	c := connect(t, map[string]string{"a/SKILL.md": "\ufeff" + text})
	listed := c.entries()[0]
	metadata, _ := json.Marshal(listed.Frontmatter.Metadata)
	if want := `{"a":10,"b":"010","c":31,"d":true,"e":0.5,"f":"yes","g":"1.2.3"}`; string(metadata) != want {
		t.Errorf("the metadata is %s; want %s", metadata, want)
	}
	result, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: listed.URI})
	testkit.Must(t, err)
	served := result.Contents[0].Text
	if !strings.HasPrefix(served, "---") || listed.Resources[0].Digest != "sha256:"+textfile.Hash([]byte(served)) {
		t.Errorf("the file is %q, with the digest %s", served, listed.Resources[0].Digest)
	}
}
