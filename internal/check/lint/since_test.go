package lint_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/base/revision"
	"skillbench/internal/check/changes"
	"skillbench/internal/check/lint"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

func describedAs(name, description, body string) string {
	return "---\nname: " + name + "\ndescription: " + description + "\n---\n\n" + body + "\n"
}

const (
	oldFaults = "Follow each step of [the guide](references/guide.md), and then read [the rest](lost.md).\n"
	twinText  = "Use when the monthly figures of a small team have to be gathered, checked and sent on."
)

var oldRepository = map[string]string{
	"README.md":                            "A repository.\n",
	"skills/Old_Style/SKILL.md":            testkit.Skill("Old_Style", oldFaults, "colour: red"),
	"skills/Old_Style/references/guide.md": "A long guide to it all, with [a dead link](nowhere.md).\n",
	"skills/caller/SKILL.md":               testkit.Skill("caller", "Use the `write-plan` skill, and [read](../../README.md)."),
	"skills/planning/SKILL.md":             describedAs("write-plan", `Use when the user says "make a plan".`, "Plan."),
	"skills/figures/SKILL.md":              describedAs("figures", twinText, "Gather, as `references/notes.md` says."),
	"skills/figures/references/notes.md":   "See [the helper](../../helper/references/help.md).\n",
	"skills/helper/SKILL.md":               testkit.Skill("helper", "Read `references/help.md`."),
	"skills/helper/references/help.md":     "Help.\n",
	"skills/flat.md":                       testkit.Skill("flat", "See [the page](page.txt)."),
	"skills/page.txt":                      "A page.\n",
	"skills/linked":                        "-> ../elsewhere/linked",
	"elsewhere/linked/SKILL.md":            testkit.Skill("linked", "Read references/more.md."),
	"elsewhere/linked/references/more.md":  "More.\n",
}

// edit is a change to oldRepository, and the new warnings and errors that it causes, each as "FILE RULE".
type edit struct {
	move, write map[string]string
	remove      string
	want        []string
}

var edits = map[string]edit{
	"lines move": {
		write: map[string]string{"skills/Old_Style/SKILL.md": testkit.Skill("Old_Style", "New.\n\n"+oldFaults, "colour: red")},
	},
	"a skill with old faults is renamed": {
		move:  map[string]string{"skills/Old_Style": "skills/New_Style"},
		write: map[string]string{"skills/New_Style/SKILL.md": strings.Replace(oldRepository["skills/Old_Style/SKILL.md"], "name: Old", "name: New", 1)},
	},
	"a reference gets a key": {
		write: map[string]string{"elsewhere/linked/references/more.md": "AKIA" + "Q3EGRZ7XW2LM5TJB"},
		want:  []string{"elsewhere/linked/references/more.md secret"},
	},
	"an untracked file holds a key": {
		write: map[string]string{"skills/helper/scripts/run.sh": "KEY=AKIA" + "Q3EGRZ7XW2LM5TJB\n"},
		want:  []string{"skills/helper/scripts/run.sh secret"},
	},
	"a called skill goes": {remove: "skills/planning", want: []string{"skills/caller/SKILL.md call-missing"}},
	"a called skill gets another name in place": {
		write: map[string]string{"skills/planning/SKILL.md": testkit.Skill("write-plans", "Plan.")},
		want:  []string{"skills/caller/SKILL.md call-missing"},
	},
	"a file goes that another skill links to": {remove: "README.md", want: []string{"skills/caller/SKILL.md link-dead"}},
	"the page of a flat skill goes":           {remove: "skills/page.txt", want: []string{"skills/flat.md link-dead"}},
	"a new skill copies a description": {
		write: map[string]string{"skills/accounts/SKILL.md": describedAs("accounts", twinText, "Count.")},
		want:  []string{"skills/figures/SKILL.md description-similar"},
	},
	"a new skill takes a name": {
		write: map[string]string{"skills/a/helper/SKILL.md": testkit.Skill("helper", "Another.")},
		want:  []string{"skills/a/helper/SKILL.md name-clash"},
	},
	"one file takes the place of another": {
		write:  map[string]string{"elsewhere/linked/references/key.md": "AKIA" + "Q3EGRZ7XW2LM5TJB"},
		remove: "elsewhere/linked/references/more.md",
		want:   []string{"elsewhere/linked/SKILL.md path-missing", "elsewhere/linked/references/key.md secret"},
	},
	"a description claims the phrase of an untouched one": {
		write: map[string]string{"skills/helper/SKILL.md": describedAs("helper", `Helps when asked to "make a plan".`, "Read `references/help.md`.")},
		want:  []string{"skills/planning/SKILL.md phrase-shared"},
	},
	"a dead link comes to life": {write: map[string]string{"skills/Old_Style/lost.md": "Found.\n"}},
	"a link dies in a reference": {
		write: map[string]string{"skills/helper/references/help.md": "[More](gone.md)\n"},
		want:  []string{"skills/helper/references/help.md link-dead"},
	},
	"a folder of references goes": {
		remove: "skills/helper/references",
		want:   []string{"skills/helper/SKILL.md path-missing"},
	},
	"the manifest raises a rule": {
		write: map[string]string{"skillbench.yaml": "extensions:\n  skillbench:\n    project: [skills]\n    lint: {rules: {link-dead: error}}\n"},
	},
}

func (e edit) apply(t *testing.T, dir string) {
	t.Helper()
	for from, to := range e.move {
		testkit.Must(t, os.Rename(filepath.Join(dir, from), filepath.Join(dir, to)))
	}
	testkit.Write(t, dir, e.write)
	if e.remove != "" {
		testkit.Must(t, os.RemoveAll(filepath.Join(dir, e.remove)))
	}
}

// since returns what Since finds, once that agrees with the plain way: two whole loads, and two whole checks.
func since(t *testing.T, dir string) []model.Diagnostic {
	t.Helper()
	options := layers.Options{Dir: dir, Home: filepath.Join(dir, "home")}
	now, err := layers.Load(options)
	testkit.Must(t, err)
	opened, err := revision.Open(dir, "HEAD")
	testkit.Must(t, err)
	set := changes.Since(opened, now)
	options.Revision = layers.Revision{Dir: dir, Files: os.DirFS(testkit.Dir(t, oldRepository))}
	then, err := layers.Load(options)
	testkit.Must(t, err)

	known := lint.Check(now.Manifest(), then)
	if derived := lint.Check(now.Manifest(), set.Then); !reflect.DeepEqual(derived, known) {
		t.Errorf("the derived revision has the findings\n%v\nand a whole load\n%v", derived, known)
	}
	got, want := lint.Since(now.Manifest(), set), lint.NewAmong(lint.Check(now.Manifest(), now), known, set)
	// Check names only the first skill that has an unknown key, so it cannot tell where such a key is new.
	isAboutKey := func(d model.Diagnostic) bool { return d.Rule == "unknown-key" }
	if !slices.Equal(slices.DeleteFunc(slices.Clone(got), isAboutKey), slices.DeleteFunc(want, isAboutKey)) {
		t.Errorf("Since gave\n%v\nand the plain way\n%v", got, want)
	}
	return got
}

func TestSinceReportsWhatAChangeCauses(t *testing.T) {
	for name, e := range edits {
		t.Run(name, func(t *testing.T) {
			dir := testkit.Repository(t, oldRepository)
			e.apply(t, dir)
			var got []string
			for _, d := range since(t, dir) {
				if d.Severity != model.Info {
					got = append(got, strings.TrimPrefix(d.Path, dir+"/")+" "+d.Rule)
				}
			}
			if !slices.Equal(got, e.want) {
				t.Errorf("the new findings are %q, want %q", got, e.want)
			}
		})
	}
}

func TestSinceAgreesWithThePlainWayOnMixedChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 25 {
		names := slices.Sorted(maps.Keys(edits))
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		t.Run(fmt.Sprint(names[:3]), func(t *testing.T) {
			dir := testkit.Repository(t, oldRepository)
			for _, name := range names[:3] {
				edits[name].apply(t, dir)
			}
			since(t, dir)
		})
	}
}

func TestAnOldKeyIsNotNewWhenItsFirstSkillGoes(t *testing.T) {
	dir := testkit.Repository(t, map[string]string{
		"skills/a/SKILL.md": testkit.Skill("a", "One.", "colour: red"),
		"skills/b/SKILL.md": testkit.Skill("b", "Two.", "colour: red"),
	})
	edit{remove: "skills/a"}.apply(t, dir)
	if got := sinceHead(t, dir); len(got) > 0 {
		t.Errorf("the new findings are %v", got)
	}
}

func sinceHead(t *testing.T, dir string) []model.Diagnostic {
	t.Helper()
	now, err := layers.Load(layers.Options{Dir: dir, Home: filepath.Join(dir, "home")})
	testkit.Must(t, err)
	opened, err := revision.Open(dir, "HEAD")
	testkit.Must(t, err)
	return lint.Since(nil, changes.Since(opened, now))
}

func TestOfFindingsThatAreAlikeTheAddedOneIsNew(t *testing.T) {
	const old, added = "Old\u200bline.\n", "New\u200bline.\n"
	dir := testkit.Repository(t, map[string]string{"skills/a/SKILL.md": testkit.Skill("a", old)})
	testkit.Write(t, dir, map[string]string{"skills/a/SKILL.md": testkit.Skill("a", added+old)})
	if got := sinceHead(t, dir); len(got) != 1 || got[0].Line != 6 {
		t.Errorf("the new findings are %v, want the one on line 6", got)
	}
}
