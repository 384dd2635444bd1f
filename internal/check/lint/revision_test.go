package lint_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"skillbench/internal/check/lint"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

func TestARevisionIsLintedLikeItsFolder(t *testing.T) {
	files := map[string]string{
		"skillbench.yaml":        "skills: [./pack, ./gone]\nextensions: {skillbench: {project: [skills]}}\n",
		"README.md":              "A repository.",
		"skills/a/SKILL.md":      testkit.Skill("a", "[Here](notes/n.md), [gone](gone.md) and [above](../../README.md)."),
		"skills/a/notes/n.md":    "A note.",
		"skills/a/orphan.md":     "Nothing mentions this page.",
		"skills/a/out":           "-> ../../README.md",
		"skills/linked":          "-> ../elsewhere/b",
		"skills/dangling":        "-> ../nowhere",
		"elsewhere/b/SKILL.md":   testkit.Skill("b", "```\nA fence that stays open."),
		"pack/a/SKILL.md":        "---\nname: a\ndescription: Use when: broken\n---\n",
		"pack/other/a2/SKILL.md": testkit.Skill("a", "A rival."),
		"pack/flat.md":           testkit.Skill("flat", "See [the page](page.txt)."),
		"pack/page.txt":          "A page.",
		".git/HEAD":              "",
	}
	dir, kept := testkit.Dir(t, files), testkit.Dir(t, files)
	check := func(options layers.Options) (*layers.Snapshot, []model.Diagnostic) {
		options.Dir, options.Home = dir, filepath.Join(dir, "home")
		snapshot, err := layers.Load(options)
		testkit.Must(t, err)
		return snapshot, lint.Check(snapshot.Manifest(), snapshot)
	}
	_, want := check(layers.Options{})
	for _, name := range []string{"skillbench.yaml", "README.md", "skills", "elsewhere", "pack"} {
		testkit.Must(t, os.RemoveAll(filepath.Join(dir, name)))
	}

	revision, got := check(layers.Options{Revision: layers.Revision{Dir: dir, Files: os.DirFS(kept)}})
	if len(want) < 8 || !reflect.DeepEqual(got, want) {
		t.Errorf("the revision gave\n%v\nand the folder\n%v", got, want)
	}
	skill := revision.Entry("a").Skill
	note, err := skill.ReadResource("notes/n.md")
	if string(note) != "A note." || skill.Writable() || skill.Bundled() {
		t.Errorf("the resource is %q (%v), and the source %+v", note, err, skill.Source)
	}
}
