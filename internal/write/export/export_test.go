package export_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dlclark/regexp2"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/check/lint"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/ir"
	"skillbench/internal/write/export"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
)

func load(t *testing.T, path string) *layers.Snapshot {
	s, err := layers.Load(layers.Options{Path: path})
	testkit.Must(t, err)
	return s
}

func exported(s *layers.Snapshot, name, target string) (export.Result, error) {
	source, err := export.OfSkill(s, s.Entry(name).Skill, "", "")
	if err != nil {
		return export.Result{}, err
	}
	return export.Targets()[slices.Index(export.IDs(), target)].Export(source, export.Options{})
}

func flat(files []export.File) (all []export.File) {
	for _, f := range files {
		all = append(append(all, f), f.Inside...)
	}
	return all
}

// pattern lets schemas use the lookahead of ECMAScript.
type pattern struct{ *regexp2.Regexp }

func (p pattern) MatchString(s string) bool {
	ok, _ := p.Regexp.MatchString(s)
	return ok
}

// compile reads a schema, or with a fragment one of its definitions.
func compile(t *testing.T, text, fragment string) *jsonschema.Schema {
	text = regexp.MustCompile(`"type":\s*"Language"`).ReplaceAllString(text, `"title":"Language"`) // a fault in Copilot Studio's schema
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
	testkit.Must(t, err)
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft7)
	compiler.UseRegexpEngine(func(s string) (jsonschema.Regexp, error) {
		r, err := regexp2.Compile(s, regexp2.None)
		return pattern{r}, err
	})
	testkit.Must(t, compiler.AddResource("schema.json", doc))
	schema, err := compiler.Compile("schema.json#" + fragment)
	testkit.Must(t, err)
	return schema
}

func conforms(t *testing.T, schema *jsonschema.Schema, label string, data []byte) {
	if strings.HasSuffix(label, ".yml") {
		value, err := frontmatter.ParseYAML(string(data), 1)
		if err != nil {
			t.Fatalf("%s: %v", label, err)
		}
		data, _ = value.MarshalJSON()
		var keys map[string]json.RawMessage
		testkit.Must(t, json.Unmarshal(data, &keys))
		delete(keys, "mcs.metadata") // the extension's own key, which the schema does not describe
		data, _ = json.Marshal(keys)
	}
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	testkit.Must(t, err)
	if err := schema.Validate(instance); err != nil {
		t.Errorf("%s: %.600v", label, err)
	}
}

func TestOutputsPassTheOfficialSchemas(t *testing.T) {
	schemas := map[string]*jsonschema.Schema{}
	for pattern, file := range map[string]string{
		"m365/manifest.json": "m365/teams-v1.24.schema.json", "m365/declarativeAgent.json": "m365/declarative-agent-v1.6.schema.json",
		"m365/plugin.json": "m365/plugin-v2.4.schema.json", "chatgpt-plugin/plugin.json": "agent-plugins/plugin.schema.json",
		"slack/manifest.json":          "slack/manifest.schema.1.0.0.json",
		"copilot-studio/agent.mcs.yml": "copilot-studio/bot.schema.yaml-authoring.json#/definitions/GptComponentMetadata",
		"copilot-studio/actions/*":     "copilot-studio/bot.schema.yaml-authoring.json#/definitions/TaskDialog",
	} {
		file, fragment, _ := strings.Cut(file, "#")
		schemas[pattern] = compile(t, testkit.Read(t, testkit.Fixture(t, "reference/schemas/"+file)), fragment)
	}
	checked := map[string]int{}
	corpus, _ := filepath.Glob(testkit.Fixture(t, "corpus/*/"))
	for _, dir := range append(corpus, "../../../examples") {
		if info, _ := os.Stat(dir); !info.IsDir() {
			continue
		}
		s := load(t, dir)
		for _, entry := range s.Entries() {
			for _, target := range export.IDs() {
				result, err := exported(s, entry.Skill.Name, target)
				if err != nil && (dir == "../../../examples" || target == "agent-skill" || !strings.Contains(err.Error(), "the limit is") && !strings.Contains(err.Error(), "no known way to escape") && !strings.Contains(err.Error(), "--name")) {
					t.Errorf("%v", err)
				}
				for _, f := range flat(result.Files) {
					for pattern, schema := range schemas {
						if matches, _ := path.Match(pattern, target+"/"+f.Path); matches {
							checked[pattern]++
							conforms(t, schema, entry.Skill.Name+" "+target+"/"+f.Path, f.Data)
						}
					}
					if path.Base(f.Path) == "SKILL.md" {
						if found := lint.Spec([]*model.Skill{model.Parse(model.Source{Path: "/" + f.Path}, f.Data)}); len(found) > 0 {
							t.Errorf("%v", found)
						}
					}
				}
			}
		}
	}
	t.Log(checked)
	if len(checked) != len(schemas) {
		t.Errorf("only these were checked: %v", checked)
	}
}

func TestEveryIRIsValidAndSurvivesImport(t *testing.T) {
	schema := compile(t, ir.Schema, "")
	check := func(t *testing.T, dir string) {
		for _, entry := range load(t, dir).Entries() {
			doc, _, err := ir.Build(entry.Skill, nil)
			testkit.Must(t, err)
			for _, c := range ir.Validate(doc, nil, func(path string) bool { _, err := entry.Skill.ReadResource(path); return err == nil }) {
				if !c.Passed && !entry.Skill.Broken() {
					t.Errorf("%s: %+v", entry.Skill.Name, c)
				}
			}
			if !entry.Skill.Broken() {
				conforms(t, schema, entry.Skill.Name, doc.Bytes())
			}
			files, _, err := doc.AsFolder(entry.Skill.ReadResource)
			testkit.Must(t, err)
			texts := map[string]string{}
			for path, data := range files {
				texts[doc.Name()+"/"+path] = string(data)
			}
			again, _, err := ir.Build(load(t, testkit.Dir(t, texts)).Entry(doc.Name()).Skill, nil)
			if err != nil || !bytes.Equal(again.Bytes(), doc.Bytes()) {
				t.Errorf("%s came back otherwise: %v\n%.1500s", entry.Skill.Name, err, again.Bytes())
			}
		}
	}
	check(t, "../../../examples")
	t.Run("real", func(t *testing.T) { check(t, testkit.Fixture(t, "corpus")) })
}

func TestTheSameIRGivesTheSameBytesAnywhere(t *testing.T) {
	elsewhere := t.TempDir()
	testkit.Must(t, os.CopyFS(elsewhere, os.DirFS("../../../examples")))
	for _, target := range export.IDs() {
		first, err := exported(load(t, "../../../examples"), "track-order", target)
		testkit.Must(t, err)
		for range 5 {
			if again, _ := exported(load(t, elsewhere), "track-order", target); !reflect.DeepEqual(first.Files, again.Files) || !slices.Equal(first.Lost, again.Lost) {
				t.Fatalf("%s varies", target)
			}
		}
		var texts strings.Builder
		for _, f := range flat(first.Files) {
			texts.WriteString("── " + f.Path + "\n")
			if f.Inside == nil && !strings.HasSuffix(f.Path, ".png") {
				texts.Write(append(f.Data, '\n'))
			}
		}
		testkit.Golden(t, target+".txt", texts.String())
	}
}

func TestRefusalsAndLosses(t *testing.T) {
	tool := func(url string) string {
		return "ir: {tools: [{name: t, description: d, input_schema: {type: object, properties: {'@{x}': {type: string}}}, implementation: {type: http_endpoint, method: POST, url: '" + url + "'}}]}"
	}
	s := load(t, testkit.Dir(t, map[string]string{
		"long/SKILL.md": testkit.Skill("long", strings.Repeat("é", 8001)), "fits/SKILL.md": testkit.Skill("fits", strings.Repeat("é", 8000)),
		"braces/SKILL.md": testkit.Skill("braces", "a\n{Topic.x} [[key]]"), "draft/SKILL.md": testkit.Skill("draft", "", "ir: {lifecycle: {state: draft}}"),
		"leak/SKILL.md": testkit.Skill("leak", "ghp_"+"Zq8vK2mXw7Lp4Rt9Yb3Nc6Hd1Jf5Gs0AeUiO"), "keyed/SKILL.md": testkit.Skill("keyed", "", tool("https://example.com/x?api_key=abc")),
		"at/SKILL.md": testkit.Skill("at", "b", tool("https://example.com/@me")), "at/.env": "KEY=1", "at/out": "-> ../long/SKILL.md",
		"wordy/SKILL.md": "---\nname: wordy\ndescription: 'a --- <b> " + strings.Repeat("word ", 40) + "'\n---\nb",
	}))
	for _, c := range [][3]string{
		{"long", "m365", "8,001 characters, and the limit is 8,000"}, {"fits", "custom-gpt", "instructions.md"},
		{"braces", "copilot-studio", `line 2 has "{"`}, {"braces", "m365", `line 2 has "[["`}, {"braces", "slack", "{Topic.x} [[key]]"},
		{"draft", "slack", "--allow-draft"}, {"leak", "claude", "looks like a secret"}, {"keyed", "custom-gpt", "holds a credential"},
		{"at", "copilot-studio", `"@@{x}": "@triggerBody()?['text']"`}, {"at", "copilot-studio", "/%40me"}, {"at", "agent-skill", ".env, whose name"}, {"at", "claude", "out links out"},
		{"wordy", "slack", ` word…"`}, {"wordy", "claude", `a -\u002D- ‹b›`},
	} {
		result, err := exported(s, c[0], c[1])
		got := ""
		for _, f := range flat(result.Files) {
			got += f.Path + string(f.Data)
		}
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c[2]) || strings.Contains(got, "KEY=1") {
			t.Errorf("%s to %s lacks %q: %.400s", c[0], c[1], c[2], got)
		}
	}
}

func TestAPipelineBecomesOrderedSteps(t *testing.T) {
	s := load(t, "../../../examples")
	plan, err := sip.Compose("/postmortem | /blog casual + /caveman", s)
	testkit.Must(t, err)
	source, err := export.OfComposition(s, plan, "short-report", "")
	testkit.Must(t, err)
	result, err := export.Targets()[0].Export(source, export.Options{})
	testkit.Must(t, err)
	dir := t.TempDir()
	_, err = result.Write(export.Destination{Dir: dir, Getenv: noState})
	testkit.Must(t, err)
	text := testkit.Read(t, dir, "short-report/SKILL.md")
	if at := strings.Index(text, "# Step 2"); at < strings.Index(text, "[Skill: postmortem]") || !strings.Contains(text[at:], "[density deferred to caveman]") ||
		!strings.Contains(testkit.Read(t, dir, "INSTALL.md"), "one model plays every stage") || testkit.Read(t, dir, "short-report/references/checklist.md") == "" {
		t.Errorf("got\n%s", text)
	}
}
