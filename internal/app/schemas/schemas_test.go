package schemas

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	validator "github.com/santhosh-tekuri/jsonschema/v6"

	"skillbench/internal/base/frontmatter"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
)

const repository = "../../.."

// validate judges a YAML text by the printed schema, with another library than the one that made it.
func validate(t *testing.T, name, text string) error {
	t.Helper()
	document, err := validator.UnmarshalJSON(strings.NewReader(JSON(ByName[name]())))
	testkit.Must(t, err)
	compiler := validator.NewCompiler()
	testkit.Must(t, compiler.AddResource("schema.json", document))
	schema, err := compiler.Compile("schema.json")
	testkit.Must(t, err)

	value, syntax := frontmatter.ParseYAML(text, 1)
	if syntax != nil {
		t.Fatalf("%v in\n%s", syntax, text)
	}
	data, err := json.Marshal(value)
	testkit.Must(t, err)
	instance, err := validator.UnmarshalJSON(strings.NewReader(string(data)))
	testkit.Must(t, err)
	return schema.Validate(instance)
}

func TestPublishedSchemasAreCurrent(t *testing.T) {
	for name, schema := range ByName {
		testkit.Current(t, filepath.Join(repository, "schemas", name+".schema.json"), JSON(schema()))
	}
}

func TestEveryKeyIsDescribed(t *testing.T) {
	var check func(schema *Schema)
	check = func(schema *Schema) {
		for _, form := range formsOf(schema) {
			for key, property := range form.Properties {
				if property.Description == "" {
					t.Errorf("the key %s has no description", key)
				}
				check(property)
			}
			check(form.AdditionalProperties)
		}
	}
	check(Manifest())
	check(Settings())
}

func TestStoredFilesAreValid(t *testing.T) {
	for path, name := range map[string]string{
		"testdata/version1/skillbench.yaml":      "manifest",
		"testdata/version1/settings.yaml":        "settings",
		repository + "/examples/skillbench.yaml": "manifest",
	} {
		if err := validate(t, name, testkit.Read(t, path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestWhatInitWritesIsValid(t *testing.T) {
	skill := testkit.Skill("notes", "Take notes.")
	dir := testkit.Dir(t, map[string]string{
		"work/.git/HEAD": "", "work/skills/notes/SKILL.md": skill, "home/.claude/skills/notes/SKILL.md": skill,
	})
	snapshot, err := layers.Load(layers.Options{Dir: dir + "/work", Home: dir + "/home"})
	testkit.Must(t, err)
	outcome, err := authoring.Init(snapshot, func(string) string { return "" })
	testkit.Must(t, err)
	testkit.Must(t, validate(t, "manifest", testkit.Read(t, outcome.Path)))
}

func TestExamplesInTheDocsAreValid(t *testing.T) {
	pages, err := filepath.Glob(repository + "/docs/*.md")
	testkit.Must(t, err)
	counts := map[string]int{}
	for _, page := range pages {
		for _, block := range regexp.MustCompile("(?s)```yaml\n((\\w+):.*?)```").FindAllStringSubmatch(
			testkit.Read(t, page), -1) {
			for name, schema := range ByName {
				if text, firstKey := block[1], block[2]; schema().Properties[firstKey] != nil {
					counts[name]++
					if err := validate(t, name, text); err != nil {
						t.Errorf("%s: %v", page, err)
					}
				}
			}
		}
	}
	if counts["manifest"] < 4 || counts["settings"] < 2 {
		t.Errorf("too few examples were found: %v", counts)
	}
}

func TestFaultsAreRefused(t *testing.T) {
	ours := func(text string) string { return "extensions: {skillbench: " + text + "}" }
	for name, texts := range map[string][]string{
		"manifest": {
			"skils: true", "skill: true", "extentions: {}", "extensions: {skilbench: {}}", "skills: {a: b}",
			ours("{projects: [a]}"), ours("{search: [everywhere]}"), ours("{ir: {ownr: a}}"),
			ours("{domains: {a: voyce}}"), ours("{domains: {a: {domain: voice, yield_to: [craft]}}}"),
			ours("{lint: {rule: {}}}"), ours("{lint: {rules: {body-sise: off}}}"),
			ours("{lint: {paths: {a: {body-size: loud}}}}"),
		},
		"settings": {"modle: m", "trust: total", "max_tokens: many", "prices: {m: {inpt: 1}}", "tokens: [{envs: A}]"},
	} {
		for _, text := range texts {
			if validate(t, name, text) == nil {
				t.Errorf("the schema of the %s accepts %s", name, text)
			}
		}
	}
}

func TestOtherProgramsKeysAndEmptySectionsAreAccepted(t *testing.T) {
	for _, text := range []string{"name: server\ntools: [a]\nextensions: {other: 1}", "skills:\nextensions:\n  skillbench:"} {
		testkit.Must(t, validate(t, "manifest", text))
	}
}

func TestAt(t *testing.T) {
	place := At(Manifest(), "extensions", "skillbench", "domains", "any-skill")
	if !slices.Equal(place.Keys, []string{"domain", "scope", "yields_to"}) || !slices.Contains(place.Values, "voice") {
		t.Errorf("got %+v", place)
	}
	if keys := At(Settings(), "tokens").Keys; !slices.Equal(keys, []string{"env", "archetype", "groups"}) {
		t.Errorf("got %v", keys)
	}
}
