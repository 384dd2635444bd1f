package layers_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

func load(t testing.TB, options layers.Options) *layers.Snapshot {
	t.Helper()
	if options.Home == "" {
		options.Home = t.TempDir()
	}
	snapshot, err := layers.Load(options)
	testkit.Must(t, err)
	return snapshot
}

func names(s *layers.Snapshot) []string {
	var out []string
	for _, entry := range s.Entries() {
		out = append(out, entry.Skill.Name)
	}
	return out
}

// causes gives the rule that each faulty case must be reported under.
var causes = map[string]string{
	"04": "encoding", "08": "frontmatter-misplaced", "10": "frontmatter-missing", "11": "frontmatter-unclosed", "12": "frontmatter-missing",
	"15": "yaml-quoting", "17": "yaml-misread", "22": "yaml-quoting", "25": "yaml-quoting", "27": "yaml-tabs", "28": "yaml-duplicate-key",
	"31": "name-missing", "32": "description-missing", "33": "name-folder", "35": "description-length", "37": "file-name",
	"45": "name-clash", "48": "dangling-link",
}

func TestReaderCases(t *testing.T) {
	cases, _ := filepath.Glob("testdata/reader/*")
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, source := range cases {
		t.Run(filepath.Base(source), func(t *testing.T) {
			dir := t.TempDir()
			testkit.Must(t, os.CopyFS(dir, os.DirFS(source)))
			if _, err := os.Stat(filepath.Join(dir, "setup.sh")); err == nil {
				testkit.Must(t, exec.Command(testkit.Program(t, "sh"), filepath.Join(dir, "setup.sh")).Run())
			}
			var expect struct {
				Skills []struct {
					Name, Description string
					BodyContains      string `json:"body_contains"`
				}
				Warns bool
			}
			testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, dir, "expect.json")), &expect))
			snapshot := load(t, layers.Options{Projects: []string{filepath.Join(dir, "skills")}, NoBundled: true})
			if len(snapshot.Entries()) != len(expect.Skills) {
				t.Fatalf("got the skills %q", names(snapshot))
			}
			for _, want := range expect.Skills {
				entry := snapshot.Entry(want.Name)
				if entry == nil {
					t.Fatalf("%s is not among %q", want.Name, names(snapshot))
				}
				contents, err := entry.Skill.Contents()
				if want.Description != "" && entry.Skill.Description != want.Description || err != nil || !strings.Contains(contents.Body, want.BodyContains) {
					t.Errorf("%s: description %q, body %q, %v", want.Name, entry.Skill.Description, contents.Body, err)
				}
			}
			var rules []string
			for _, d := range snapshot.Diagnostics() {
				if d.Severity != model.Info {
					rules = append(rules, d.Rule)
				}
			}
			if cause := causes[filepath.Base(source)[:2]]; expect.Warns && !slices.Contains(rules, cause) || !expect.Warns && len(rules) > 0 {
				t.Errorf("got the findings %v, want %q", snapshot.Diagnostics(), cause)
			}
		})
	}
}

func TestCorpusLoadsWithTheRightNames(t *testing.T) {
	for folder, others := range map[string][]string{
		"anthropic": nil, "superpowers": nil, "sip": {"sip"},
		"society": {"claude-code", "github-code-review", "nanobot", "openclaw", "rare-disease-consult", "research-synthesis"},
	} {
		dir := testkit.Fixture(t, "corpus/"+folder)
		entries, err := os.ReadDir(dir)
		testkit.Must(t, err)
		want := others
		for _, entry := range entries {
			if entry.IsDir() {
				want = append(want, entry.Name())
			}
		}
		slices.Sort(want)
		snapshot := load(t, layers.Options{Projects: []string{dir}, NoBundled: true})
		if !slices.Equal(names(snapshot), want) {
			t.Errorf("%s: got %q, want %q", folder, names(snapshot), want)
		}
		for _, d := range snapshot.Diagnostics() {
			if d.Rule != "description-length" || !strings.Contains(d.Path, "claude-api") {
				t.Errorf("unexpected: %s", d)
			}
		}
	}
}
