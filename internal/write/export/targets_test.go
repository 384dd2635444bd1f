package export_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"skillbench/internal/base/changeset"
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/write/export"
	"skillbench/layers"
)

func noState(string) string { return "" }

// texts exports the skill s of the files. It returns each file's text by its path, and the losses under "lost".
func texts(t *testing.T, files map[string]string, target string) map[string]string {
	t.Helper()
	result, err := exported(load(t, testkit.Dir(t, files)), "s", target)
	testkit.Must(t, err)
	got := map[string]string{"lost": strings.Join(result.Lost, "\n")}
	for _, f := range flat(result.Files) {
		got[f.Path] = string(f.Data)
	}
	return got
}

func skill(body string, keys ...string) map[string]string {
	return map[string]string{"s/SKILL.md": testkit.Skill("s", body, keys...)}
}

func withTool(method, url, schema string) map[string]string {
	return skill("Body", fmt.Sprintf(`ir: {tools: [{name: t, description: d, input_schema: %s, `+
		`implementation: {type: http_endpoint, method: %s, url: "%s"}}]}`, schema, method, url))
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%.2000s", want, text)
		}
	}
}

func jsonAt(t *testing.T, text string, path ...string) string {
	value, syntax := frontmatter.ParseJSON(text)
	if syntax != nil {
		t.Fatal(syntax)
	}
	if value = value.Get(path...); value.IsString() {
		return value.Text
	}
	data, _ := value.MarshalJSON()
	return string(data)
}

func TestAnAppVersionNeverStartsWithZero(t *testing.T) {
	for written, want := range map[string]string{"0.1.0": "1.1.0", "0.0.3-rc.1": "1.0.3", "2.5.1+x": "2.5.1", "1.4.2": "1.4.2", "next": "1.0.0"} {
		got := texts(t, skill("Body", "ir: {skill_version: '"+written+"'}"), "m365")
		if version := jsonAt(t, got["manifest.json"], "version"); version != want || strings.Contains(got["lost"], "the version") != (written != want) {
			t.Errorf("%s became %s, and lost %q", written, version, got["lost"])
		}
	}
}

func TestSchemasFitOpenAPI30(t *testing.T) {
	for _, c := range []struct{ schema, want, lost string }{
		{`{type: [string, "null"]}`, `{"type":"string","nullable":true}`, ""},
		{`{type: [integer, number]}`, `{"type":"number"}`, ""},
		{`{type: [integer, string]}`, `{"type":"integer"}`, "every type but integer"},
		{`{anyOf: [{type: integer}, {type: "null"}], title: T}`, `{"type":"integer","title":"T","nullable":true}`, ""},
		{`{const: x, examples: [x], $comment: c}`, `{"enum":["x"],"example":"x"}`, ""},
		{`{exclusiveMinimum: 0, exclusiveMaximum: 9, maximum: 5}`, `{"maximum":5,"minimum":0,"exclusiveMinimum":true}`, ""},
		{`{type: array, prefixItems: [{type: string}]}`, `{"type":"array","items":{}}`, "the keyword prefixItems"},
		{`{type: array, items: {$ref: "#/$defs/id"}}`, `{"type":"array","items":{"type":"integer","nullable":true}}`, ""},
		{`{$ref: "#/$defs/loop"}`, `{"type":"array","items":{}}`, "the $ref #/$defs/loop"},
		{`{items: {properties: {const: true}, required: []}}`, `{"items":{"properties":{"const":{}}}}`, ""},
	} {
		got := texts(t, withTool("POST", "https://example.com/x", `{type: object, properties: {p: `+c.schema+`}, `+
			`$defs: {id: {type: [integer, "null"]}, loop: {type: array, items: {$ref: "#/$defs/loop"}}}}`), "m365")
		schema := jsonAt(t, got["openapi.json"], "paths", "/x", "post", "requestBody", "content", "application/json", "schema", "properties", "p")
		if schema != c.want || !strings.Contains(got["lost"], c.lost) || strings.Contains(got["lost"], "the argument p") != (c.lost != "") {
			t.Errorf("%s became %s, and lost %q", c.schema, schema, got["lost"])
		}
	}
	got := texts(t, withTool("GET", "https://example.com/x", `{properties: {p: {$ref: "#/$defs/id"}}, $defs: {id: {type: [integer, "null"]}}}`), "custom-gpt")
	contains(t, jsonAt(t, got["openapi.json"], "paths"), `"schema":{"type":["integer","null"]}`)
}

func TestMentionsFollowARenamedFile(t *testing.T) {
	files := skill("[a](./refs/a.md#top) [b](refs/b%20c.md) `top.md`, see refs/a.md. Not https://example.com/refs/a.md or x/refs/a.md\n\n[d]: <refs/a.md>")
	files["s/refs/a.md"] = "[b](<b c.md>) [t](../top.md)"
	files["s/refs/b c.md"] = "b"
	files["s/top.md"] = "t"
	got := texts(t, files, "m365")
	want := "[a](refs-a.md.txt#top) [b](refs-b%20c.md.txt) `top.md.txt`, see refs-a.md.txt. " +
		"Not https://example.com/refs/a.md or x/refs/a.md\n\n[d]: <refs-a.md.txt>"
	if instructions := jsonAt(t, got["declarativeAgent.json"], "instructions"); instructions != want {
		t.Errorf("got %s", instructions)
	}
	contains(t, got["refs-a.md.txt"], "[b](<refs-b%20c.md.txt>) [t](top.md.txt)")
	contains(t, texts(t, files, "slack")["instructions.md"], "[a](knowledge/refs-a.md#top)")
	contains(t, texts(t, files, "custom-gpt")["instructions.md"], "[a](knowledge/refs-a.md#top)")
	contains(t, texts(t, files, "copilot-studio")["agent.mcs.yml"], "[a](knowledge/files/refs-a.md#top)")
	contains(t, texts(t, files, "agent-skill")["s/SKILL.md"], "[a](./refs/a.md#top)")
}

// instructionFiles holds the file that has each target's instructions.
var instructionFiles = map[string]string{
	"agent-skill": "s/SKILL.md", "claude": "s/SKILL.md", "chatgpt-plugin": "skills/s/SKILL.md", "copilot-studio": "agent.mcs.yml",
	"m365": "declarativeAgent.json", "custom-gpt": "instructions.md", "slack": "instructions.md",
}

func TestKnowledgeThatIsAlwaysReadIsNamed(t *testing.T) {
	files := skill("Body", "ir: {knowledge_sources: [{type: static_file, path: ./rules.md, scope: always}, {type: static_file, path: extra.md}]}")
	files["s/rules.md"], files["s/extra.md"] = "r", "e"
	for _, target := range export.IDs() {
		instructions := texts(t, files, target)[instructionFiles[target]]
		if target == "m365" {
			instructions = jsonAt(t, instructions, "instructions")
		}
		if !strings.Contains(instructions, "rules.md") || strings.Contains(instructions, "extra.md") {
			t.Errorf("%s: got %s", target, instructions)
		}
	}
}

func TestAnInputIsMappedOrLostAndNeverFails(t *testing.T) {
	inputs := "inputs: [{name: a-b, description: '{x} [[[y]]]'}, {name: a_b, type: object, default: {k: [[1]]}}"
	for i := range 600 {
		inputs += fmt.Sprintf(", {name: input%d}", i)
	}
	for _, target := range export.IDs() {
		for _, declared := range []string{inputs + "]", inputs[:strings.Index(inputs, ", {name: input0")] + "]"} {
			got := texts(t, skill("On {{ a-b }} and {{inputs.a_b}}.", declared), target)
			switch instructions := got[instructionFiles[target]]; target {
			case "slack":
				contains(t, instructions, "On {{inputs.a_b}} and {{inputs.a_b_}}.")
				contains(t, got["manifest.json"], `"a_b_": "{{inputs.a_b_}}"`)
			case "copilot-studio":
				contains(t, instructions, "On <a-b> and <a_b>.")
				fallthrough
			default:
				contains(t, got["lost"], "the filling in of {{a-b}}", "the filling in of {{a_b}}")
			}
		}
	}
}

func TestAFlowSendsNoAbsentArgument(t *testing.T) {
	const (
		limit    = "if(empty(triggerBody()?['text_1']), '', concat('&limit=', encodeUriComponent(coalesce(triggerBody()?['text_1'], ''))))"
		id       = "@{encodeUriComponent(coalesce(triggerBody()?['text'], ''))}"
		schema   = "{type: object, required: [id], properties: {id: {type: string}, limit: {type: integer}}}"
		argument = "outputs('Arguments')?"
	)
	for _, c := range []struct{ method, url, key, want string }{
		{"GET", "/x", "uri", "https://example.com/x?id=" + id + "@{" + limit + "}"},
		{"GET", "/x/{id}?limit={limit}", "uri", "https://example.com/x/" + id + "@{replace(concat('?', " + limit + "), '?&', '?')}"},
		{"POST", "/x", "body", "@union(json('{}'), setProperty(json('{}'), 'id', " + argument + "['id']), " +
			"if(empty(triggerBody()?['text_1']), json('{}'), setProperty(json('{}'), 'limit', " + argument + "['limit'])))"},
	} {
		got := ""
		for path, text := range texts(t, withTool(c.method, "https://example.com"+c.url, schema), "copilot-studio") {
			if strings.HasSuffix(path, "workflow.json") {
				got = jsonAt(t, text, "properties", "definition", "actions", "Call", "inputs", c.key)
			}
		}
		if got != c.want {
			t.Errorf("%s %s: got %s", c.method, c.url, got)
		}
	}
}

func TestAnExportThatFailsAtAnyPointLeavesNothing(t *testing.T) {
	result, err := exported(load(t, "../../../examples"), "track-order", "copilot-studio")
	testkit.Must(t, err)
	saved := changeset.Checkpoint
	t.Cleanup(func() { changeset.Checkpoint = saved })
	for point := 0; ; point++ {
		dir, left := t.TempDir(), point
		changeset.Checkpoint = func() error {
			if left--; left == -1 {
				return errors.New("stopped")
			}
			return nil
		}
		if _, err := result.Write(export.Destination{Dir: dir, Getenv: noState}); err == nil {
			if point == 0 {
				t.Error("the write passed no checkpoint")
			}
			return
		}
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			t.Fatalf("point %d left %v", point, entries)
		}
	}
}

// BenchmarkManyParameters should take ten times as long for ten times the parameters.
func BenchmarkManyParameters(b *testing.B) {
	for _, n := range []int{4_000, 40_000} {
		var inputs, body strings.Builder
		for i := range n {
			fmt.Fprintf(&inputs, `,{"name":"p%d"}`, i)
			fmt.Fprintf(&body, "{{p%d}} ", i)
		}
		text := fmt.Sprintf(`{"skill_id":"general.s","description":"d","system_prompt":%q,"parameters":[%s]}`, &body, inputs.String()[1:])
		s, err := layers.Load(layers.Options{Path: testkit.Dir(b, map[string]string{"s/skill.json": text})})
		testkit.Must(b, err)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				_, err := exported(s, "s", "agent-skill")
				testkit.Must(b, err)
			}
		})
	}
}
