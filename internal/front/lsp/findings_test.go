package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/dev/treegen"
)

const (
	notes  = "skills/take-notes/SKILL.md"
	report = "skills/report/SKILL.md"
	style  = "skills/report/references/style.md"
)

func skill(name, body string, keys ...string) string {
	return strings.Replace(testkit.Skill(name, body, keys...), " work.", " work, and no other.", 1)
}

func collection() map[string]string {
	return map[string]string{
		notes:       skill("take-notes", "Take notes."),
		report:      "---\nname: report\ndescription: Sums up a week for the whole team.\n---\n\n" + reportBody,
		style:       "Be brief, as /take-notes is.\n",
		"README.md": "See [this](gone.md), and the `take-nots` skill.\n",
	}
}

const reportBody = "😀 Run /take-notes first.\nSee [the style](references/style.md).\n"

func TestEachKindOfFileIsCheckedAsItIsTyped(t *testing.T) {
	files := collection()
	files[".claude-plugin/plugin.json"] = `{"name": "kit"}`
	files["skillbench.yaml"] = "extensions: {skillbench: {search: repository}}\n"
	files["skills/report/evals/evals.json"] = `{"evals": [{"prompt": "Go.", "assertions": ["It is short."]}]}`
	c := start(t, files)
	for _, edit := range []struct{ path, added, rule string }{
		{report, "Use the `take-nots` skill.", "call-missing"},
		{style, "See [more](references/gone.md).", "link-dead"},
		{style, "Use the `take-nots` skill.", "call-missing"},
		{"skills/report/evals/evals.json", "}", "eval-file"},
		{".claude-plugin/plugin.json", "}", "plugin-manifest"},
		{"skillbench.yaml", "skils: true", "manifest"},
	} {
		c.openSaved(edit.path)
		c.wantRules(edit.path)
		c.change(edit.path, object{"text": files[edit.path] + edit.added})
		c.wantRules(edit.path, edit.rule)
		c.notify("textDocument/didClose", c.about(edit.path))
		c.wantRules(edit.path)
	}
}

func TestSilenceOnOtherFiles(t *testing.T) {
	c := start(t, collection())
	for _, path := range []string{"README.md", "docs/new.md", "package.json", "skills/README.md"} {
		c.open(path, collection()["README.md"])
		for _, method := range []string{"hover", "completion", "definition", "references", "codeLens", "codeAction"} {
			if got := c.try("textDocument/"+method, c.at(path, 0, 32)); string(got.Result) != "null" {
				t.Errorf("%s in %s gives %s %+v", method, path, got.Result, got.Error)
			}
		}
		c.notify("textDocument/didClose", c.about(path))
	}
	c.settle()
	if len(c.published)+len(c.heard) > 0 {
		t.Errorf("the server said %v %v", c.published, c.heard)
	}
}

func TestPositionsAreInUTF16(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		c := start(t, collection())
		c.open(style, strings.ReplaceAll("\ufeff😀 Use the `take-nots` skill.\né😀 Use the `take-notes` skill.\n", "\n", end))
		c.change(style, object{"range": span(1, 21, 22), "text": ""}, object{"range": span(1, 0, 1), "text": "😀"})
		c.settle()
		want := []diagnostic{{span(0, 13, 22), "call-missing"}, {span(1, 14, 23), "call-missing"}}
		if got := c.published[c.uri(style)]; !slices.Equal(got, want) {
			t.Errorf("with %q: got %v, want %v", end, got, want)
		}
	}
}

func TestUnsavedSkillsAnswerToCalls(t *testing.T) {
	const fresh = "skills/plan-week/SKILL.md"
	c := start(t, collection())
	c.open(style, "Use the `plan-week` skill, then the `take-notes` skill.")
	c.wantRules(style, "call-missing")
	c.open(fresh, "---\nname: plan-week\n---\nPlan.\n")
	c.wantRules(fresh, "description-missing")
	c.wantRules(style)
	c.change(fresh, object{"text": skill("take-notes", "Other notes.")})
	c.openSaved(notes)
	c.notify("textDocument/didClose", c.about(fresh))
	c.wantRules(style, "call-missing")

	c.open("skills/z/SKILL.md", skill("take-notes", "Other notes."))
	c.wantRules("skills/z/SKILL.md", "name-clash", "name-folder")
}

func TestFindingsOfTheSavedCollectionFollowTheirLine(t *testing.T) {
	files := collection()
	const description = "description: Turns long meeting transcripts into short action lists for busy project teams.\n"
	for _, name := range []string{"one", "two"} {
		files["skills/"+name+"/SKILL.md"] = "---\nname: " + name + "\n" + description + "---\nDo " + name + ".\n"
	}
	const two = "skills/two/SKILL.md"
	c := start(t, files)
	c.openSaved(two)
	c.change(two, object{"range": span(2, 0, 0), "text": "license: MIT\n"})
	c.wantRules(two, "description-similar")
	if line := c.published[c.uri(two)][0].Range.Start.Line; line != 3 {
		t.Errorf("the finding is on line %d", line)
	}
	c.change(two, object{"range": span(3, 13, 99), "text": "Waters the plants in the garden each day."})
	c.wantRules(two)
}

func TestChangesOnDiskAreFollowed(t *testing.T) {
	c := start(t, collection())
	c.open(style, "Use the `take-notes` skill.")
	c.wantRules(style)
	testkit.Must(t, os.RemoveAll(filepath.Join(c.dir, "skills/take-notes")))
	testkit.Eventually(t, func() string {
		if rules := c.rules(style); !slices.Equal(rules, []string{"call-missing"}) {
			return fmt.Sprint("the findings are ", rules)
		}
		return ""
	})
}

func TestRoots(t *testing.T) {
	files := map[string]string{"link é": "-> real #1"}
	for path, text := range collection() {
		files["real #1/"+path] = text
	}
	dir := filepath.Join(testkit.Dir(t, files), "link é")
	for name, params := range map[string]object{
		"rootUri":          {"rootUri": strings.Replace(paths.FileURI(dir), "link", "%6cink", 1)},
		"workspaceFolders": {"workspaceFolders": []object{{"uri": paths.FileURI(t.TempDir())}, {"uri": paths.FileURI(dir)}}},
		"neither":          {"rootUri": nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			c := connect(t, dir)
			c.call("initialize", params, nil)
			c.open(style, "Use the `take-notes` skill.\nUse the `take-nots` skill.")
			c.wantRules(style, "call-missing")
			want := c.uri(notes)
			if name == "neither" {
				want = "/real%20%231/" + notes
			}
			wantIn(t, string(c.try("textDocument/definition", c.at(style, 0, 12)).Result), want)
		})
	}
}

// BenchmarkChange reports the median time from a change to its findings at 10,000 skills, as a ratio to that at 10.
func BenchmarkChange(b *testing.B) {
	var clients []*client
	for _, count := range []int{10, 10_000} {
		c := start(b, collection())
		testkit.Must(b, treegen.Write(filepath.Join(c.dir, "skills"), count))
		c.openSaved(report)
		c.settle()
		clients = append(clients, c)
	}
	saved := collection()[report]
	for _, kind := range []struct{ name, path, format string }{
		{name: "body", path: report, format: saved + "Do it %d times."},
		{name: "name", path: report, format: strings.Replace(saved, "name: report", "name: report-%d", 1)},
		{name: "stale call", path: report, format: saved + "Use the `" + treegen.Name(3) + "x%d` skill."},
		{name: "reference", path: style, format: "Run /take-notes %d times."},
		{name: "manifest", path: "skillbench.yaml", format: "skills: true # %d"},
		{name: "plugin", path: ".claude-plugin/plugin.json", format: `{"name": "kit-%d"}`},
	} {
		b.Run(kind.name, func(b *testing.B) {
			for _, c := range clients {
				c.open(kind.path, "")
				defer c.notify("textDocument/didClose", c.about(kind.path))
			}
			var times [2][]time.Duration
			for round := 0; b.Loop(); round++ {
				text := fmt.Sprintf(kind.format, round)
				for i, c := range clients {
					began := time.Now()
					c.change(kind.path, object{"text": text})
					c.settle()
					times[i] = append(times[i], time.Since(began))
				}
			}
			median := func(all []time.Duration) float64 {
				slices.Sort(all)
				return float64(all[len(all)/2].Microseconds())
			}
			b.ReportMetric(median(times[0]), "µs-at-10")
			b.ReportMetric(median(times[1])/median(times[0]), "ratio")
		})
	}
}
