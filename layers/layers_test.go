package layers_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

var skill = testkit.Skill

// stack describes an entry as "layer:path" for each copy.
func stack(s *layers.Snapshot, dir, name string) string {
	entry := s.Entry(name)
	if entry == nil {
		return ""
	}
	var copies []string
	for _, c := range entry.Copies() {
		relative := filepath.ToSlash(strings.TrimPrefix(c.Skill.Path, dir+string(filepath.Separator)))
		copies = append(copies, string(c.Layer)+":"+strings.TrimSuffix(relative, "/SKILL.md"))
	}
	return strings.Join(copies, " ")
}

func rules(s *layers.Snapshot) string {
	var found []string
	for _, d := range s.Diagnostics() {
		if d.Severity != model.Info {
			found = append(found, string(d.Severity)+":"+d.Rule)
		}
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}

func TestResolution(t *testing.T) {
	a, b := skill("caveman", "a"), skill("caveman", "b")
	const bundled = "bundled:bundled:caveman"
	for _, c := range []struct {
		name         string
		files        map[string]string
		options      layers.Options
		stack, rules string
	}{
		{name: "manifest", files: map[string]string{"mcp.yaml": "name: x\nskills: [true, ./two, ~/one, two/]\n", "mcp.skills/caveman.md": a, "two/caveman/SKILL.md": b, "home/one/caveman/SKILL.md": a},
			options: layers.Options{Manifest: "mcp.yaml"}, stack: "project:mcp.skills/caveman.md pack:two/caveman pack:home/one/caveman " + bundled},
		{name: "no skills key", files: map[string]string{"skillbench.yaml": "name: x\n"}},
		{name: "skills false", files: map[string]string{"skillbench.yaml": "skills: false\n"}},
		{name: "one path", files: map[string]string{"skillbench.yaml": "skills: p\n", "p/caveman/SKILL.md": a}, stack: "pack:p/caveman"},
		{name: "missing pack", files: map[string]string{"skillbench.yaml": "skills: [gone, true]\n"}, stack: bundled, rules: "error:folder-missing"},
		{name: "invalid manifest", files: map[string]string{"skillbench.yaml": "skills: [a\n", "skillbench.skills/caveman/SKILL.md": a}, stack: "project:skillbench.skills/caveman " + bundled, rules: "error:manifest"},
		{name: "nearest manifest", files: map[string]string{".git/HEAD": "", "skillbench.yaml": "extensions: {skillbench: {project: [docs]}}\n", "docs/caveman/SKILL.md": a, "a/b/f": ""},
			options: layers.Options{Dir: "a/b"}, stack: "project:docs/caveman"},
		{name: "not above the git root", files: map[string]string{"skillbench.yaml": "skills: false\n", "repo/.git/HEAD": ""}, options: layers.Options{Dir: "repo"}, stack: bundled},
		{name: "usual folders", files: map[string]string{"r/.git/HEAD": "", "r/.claude/skills/caveman/SKILL.md": a, "r/skills/caveman/SKILL.md": b, "home/.claude/skills/caveman/SKILL.md": a, "home/.agents/skills/caveman/SKILL.md": b, "r/sub/f": ""},
			options: layers.Options{Dir: "r/sub"}, stack: "project:r/.claude/skills/caveman project:r/skills/caveman pack:home/.agents/skills/caveman pack:home/.claude/skills/caveman " + bundled, rules: "warning:name-clash"},
		{name: "current folder", files: map[string]string{"w/x/caveman/SKILL.md": a}, options: layers.Options{Dir: "w"}, stack: "project:w/x/caveman " + bundled},
		{name: "deep in the current folder", files: map[string]string{"w/x/y/caveman/SKILL.md": a}, options: layers.Options{Dir: "w"}, stack: "project:w/x/y/caveman " + bundled},
		{name: "not deep in the home folder", files: map[string]string{"home/x/y/caveman/SKILL.md": a}, options: layers.Options{Dir: "home"}, stack: bundled},
		{name: "flags search nothing else", files: map[string]string{"skills/caveman/SKILL.md": a, "p/caveman/SKILL.md": b}, options: layers.Options{Packs: []string{"p"}, NoBundled: true}, stack: "pack:p/caveman"},
		{name: "pack inside the project", files: map[string]string{"vendor/caveman/SKILL.md": a}, options: layers.Options{Projects: []string{"."}, Packs: []string{"vendor"}, NoBundled: true}, stack: "pack:vendor/caveman"},
		{name: "shallower, then bytewise", files: map[string]string{"skills/y/caveman/SKILL.md": a, "skills/a/b/caveman/SKILL.md": b, "skills/Z/caveman/SKILL.md": skill("caveman", "c")}, options: layers.Options{NoBundled: true},
			stack: "project:skills/Z/caveman project:skills/y/caveman project:skills/a/b/caveman", rules: "warning:name-clash warning:name-clash"},
		{name: "identical copies are quiet", files: map[string]string{"skills/a/caveman/SKILL.md": a, "skills/b/caveman/SKILL.md": a}, options: layers.Options{NoBundled: true}, stack: "project:skills/a/caveman"},
		{name: "each real path once", files: map[string]string{".agents/skills/caveman/SKILL.md": a, ".claude/skills/caveman": "-> ../../.agents/skills/caveman", ".claude/skills/up": "-> ..", ".agents/skills/caveman/loop": "-> ."},
			options: layers.Options{NoBundled: true}, stack: "project:.agents/skills/caveman"},
		{name: "broken still masks", files: map[string]string{"skills/caveman/SKILL.md": "no frontmatter"}, stack: "project:skills/caveman " + bundled, rules: "error:frontmatter-missing warning:broken-mask"},
		{name: "one skill", files: map[string]string{"s/caveman/SKILL.md": a, "s/other/SKILL.md": "broken"}, options: layers.Options{Path: "s/caveman/SKILL.md", NoBundled: true}, stack: "project:s/caveman"},
		{name: "too large", files: map[string]string{"skills/caveman/SKILL.md": strings.Repeat("x", 4<<20+1)}, options: layers.Options{NoBundled: true}, stack: "project:skills/caveman", rules: "error:limit"},
		{name: "too deep", files: map[string]string{"skills/" + strings.Repeat("d/", 33) + "caveman/SKILL.md": a}, stack: bundled, rules: "error:limit"},
		{name: "no regular file", files: map[string]string{"skills/caveman/SKILL.md": "-> /dev/zero"}, options: layers.Options{NoBundled: true}, stack: "project:skills/caveman", rules: "error:limit"},
		{name: "graded", files: map[string]string{"skillbench.yaml": "extensions: {skillbench: {lint: {rules: {name-folder: error}, paths: {skillbench.skills/old: {name-folder: off}}}}}\n",
			"skillbench.skills/old/x/SKILL.md": skill("y", ""), "skillbench.skills/new/SKILL.md": a}, stack: "project:skillbench.skills/new", rules: "error:name-folder"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := testkit.Dir(t, c.files)
			c.options.Dir, c.options.Home = filepath.Join(dir, c.options.Dir), filepath.Join(dir, "home")
			s := load(t, c.options)
			if got := stack(s, dir, "caveman"); got != c.stack || rules(s) != c.rules {
				t.Errorf("got %q with %q\nwant %q with %q", got, rules(s), c.stack, c.rules)
			}
		})
	}
}

func TestAProgramsOwnBundledSkillsWin(t *testing.T) {
	own := fstest.MapFS{"caveman/SKILL.md": {Data: []byte(skill("caveman", "ours"))}, "caveman/notes.md": {Data: []byte("n")}}
	entry := load(t, layers.Options{Dir: t.TempDir(), Bundled: []fs.FS{own}}).Entry("caveman")
	contents, _ := entry.Skill.Contents()
	notes, _ := entry.Skill.ReadResource("notes.md")
	if contents.Body != "ours" || string(notes) != "n" || len(entry.Masked) != 1 || entry.Skill.Path != "bundled:caveman" {
		t.Errorf("got %+v", entry)
	}
}

func TestTheProtocolServesWithoutTheBundledLayer(t *testing.T) {
	s := load(t, layers.Options{Dir: t.TempDir(), NoBundled: true})
	if len(s.Entries()) != 0 || s.Protocol().SIP.Domain != model.Protocol {
		t.Errorf("entries %q, protocol %+v", names(s), s.Protocol())
	}
}

func TestTheManifestDeclaresADomain(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"p/a/SKILL.md": skill("a", ""), "skillbench.yaml": "skills: p\nextensions: {skillbench: {domains: {a: {domain: density, scope: files}}}}\n"})
	loaded, err := load(t, layers.Options{Dir: dir}).Entry("a").Skill.Load()
	if err != nil || loaded.SIP.Domain != model.Density || loaded.SIP.Scope != "files" {
		t.Errorf("got %+v, %v", loaded.SIP, err)
	}
}

func TestFind(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"skills/invoices/SKILL.md": skill("Invoice Helper", ""),
		"skills/trail/SKILL.md":    skill("trail", "", "triggers: [/hike, plan a walk]", "aliases: [ramble]"),
		"skills/other/SKILL.md":    "---\nname: other\ndescription: Use after /ramble, on /tmp/x or /notes.md.\n---\n",
	})
	s := load(t, layers.Options{Dir: dir})
	for typed, want := range map[string]string{
		"caveman": "caveman by name", "CAVEMAN": "caveman by name, ignoring case", "invoices": "Invoice Helper by folder name",
		"density.caveman": "caveman by domain and name", "blog": "blogger by slash command", "hike": "trail by slash command",
		"ramble": "trail by slash command", "cave": "caveman by prefix", "c": "ambiguous [caveman compress]",
		"cavmean": "unknown [caveman]", "blgo": "unknown [blogger]", "tmp": "unknown []", "notes": "unknown []", "si": "unknown []", "": "unknown []",
	} {
		found, by, err := s.Find(typed)
		var got string
		if miss, ok := errors.AsType[*model.NameError](err); ok && miss.Ambiguous {
			got = fmt.Sprint("ambiguous ", miss.Candidates)
		} else if ok {
			got = fmt.Sprint("unknown ", miss.Candidates)
		} else {
			got = found.Name + " by " + by.String()
		}
		if got != want {
			t.Errorf("Find(%q) = %s, want %s", typed, got, want)
		}
	}
}

func TestWithStandsInForAFile(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"skills/a/SKILL.md": skill("a", "saved")})
	s := load(t, layers.Options{Dir: dir})
	source := s.Entry("a").Skill.Source
	renamed := s.With(model.Parse(source, []byte(skill("caveman", "typed"))))
	contents, _ := renamed.Entry("caveman").Skill.Contents()
	if contents.Body != "typed" || renamed.Entry("a") != nil || s.Entry("a") == nil {
		t.Errorf("body %q, names %q", contents.Body, names(renamed))
	}
}

func TestReloadReadsOnlyWhatChanged(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"skills/a/SKILL.md": skill("a", "1"), "skills/b/SKILL.md": skill("b", "1")})
	before := load(t, layers.Options{Dir: dir, NoBundled: true})
	testkit.Must(t, os.Remove(filepath.Join(dir, "skills/b/SKILL.md")))
	testkit.Write(t, dir, map[string]string{"skills/a/SKILL.md": skill("a", "2"), "skills/c/SKILL.md": skill("c", "1")})
	after := before.Reload("skills/a/SKILL.md").Reload("skills/c/SKILL.md")
	if got := fmt.Sprint(after.ChangesSince(before)); got != "[{a a changed true} {c c was added to project false}]" {
		t.Errorf("changes: %s", got)
	}
	if got := fmt.Sprint(after.Reload().ChangesSince(after)); got != "[{b b was removed false}]" {
		t.Errorf("changes after a full look: %s", got)
	}
}

func Example() {
	snapshot, err := layers.Load(layers.Options{Manifest: "../examples/skillbench.yaml"})
	if err != nil {
		panic(err)
	}
	entry := snapshot.Entry("caveman")
	fmt.Println("caveman comes from", entry.Layer)
	for _, masked := range entry.Masked {
		fmt.Println(entry.Beats(masked))
	}
	// Output:
	// caveman comes from project
	// project beats pack
	// project beats bundled
}

func TestADeprecatedSkillRoutesForThirtyDays(t *testing.T) {
	for _, links := range [][2]string{{"successor_skill_id: a.new", ""}, {"deprecates: a.new", ""}, {"", "deprecates: a.old"}, {"", "successor_skill_id: a.old"}} {
		dir := testkit.Dir(t, map[string]string{
			"old.md": skill("old", "", "ir: {skill_id: a.old, lifecycle: {state: deprecated, deprecation_date: 2026-01-01, "+links[0]+"}}"),
			"new.md": skill("new", "", "ir: {skill_id: a.new, lifecycle: {"+links[1]+"}}"),
		})
		for day, want := range map[int]string{0: "old", 1: "new", 30: "new", 31: ""} {
			s := load(t, layers.Options{Path: dir, Now: func() time.Time { return time.Date(2026, 1, day, 12, 0, 0, 0, time.UTC) }})
			if serves, note, err := s.Route(s.Entry("old").Skill); (err != nil) != (want == "") || err == nil && (serves.Name != want || note == "") {
				t.Errorf("%v on day %d: got %v, %q, %v", links, day, serves, note, err)
			}
		}
	}
}
