package layers_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
	"skillbench/model"
)

type files = map[string]string

// openRepository loads a repository with these files, as skillbench does when it is started there.
func openRepository(t *testing.T, tree files, options layers.Options) (*layers.Snapshot, string) {
	t.Helper()
	dir := testkit.Dir(t, files{"repo/.git/HEAD": ""})
	options.Dir, options.Home, options.NoBundled = filepath.Join(dir, "repo"), filepath.Join(dir, "home"), true
	testkit.Write(t, options.Dir, tree)
	return load(t, options), options.Dir
}

// overview has a line for each entry: its name, its copies, and its other places.
func overview(s *layers.Snapshot, dir string) string {
	short := strings.NewReplacer(filepath.ToSlash(dir)+"/", "", filepath.ToSlash(filepath.Dir(dir)), "..", "/SKILL.md", "")
	var lines []string
	for _, entry := range s.Entries() {
		line := entry.Skill.Name
		for _, c := range entry.Copies() {
			line += " " + c.Skill.Path
		}
		for _, place := range entry.Places {
			line += fmt.Sprintf(" (%s %s)", place.Kind, place.Path)
		}
		lines = append(lines, short.Replace(filepath.ToSlash(line)))
	}
	return strings.Join(lines, "\n")
}

func plugin(name string) string { return `{"name": "` + name + `"}` }

func TestARepositoryIsSearched(t *testing.T) {
	a, other, b := skill("a", "One."), skill("a", "Two."), skill("b", "")
	for _, c := range []struct {
		name        string
		tree        files
		want, rules string
		setAside    int
	}{
		{
			name:  "the usual folders come first",
			tree:  files{"a/SKILL.md": a, "skills/x/a/SKILL.md": other, "deep/er/still/b/SKILL.md": b},
			want:  "a skills/x/a a\nb deep/er/still/b",
			rules: "warning:name-clash",
		},
		{
			name: "what git ignores is skipped, but not an agent's folder",
			tree: files{
				".gitignore": "dist/\r\n.codex\r\n*-work\r\n", "dist/a/SKILL.md": other, ".codex/skills/a/SKILL.md": a,
				".codex/cache/b/SKILL.md": b, "skills/a-work/b/SKILL.md": b, "x/.gitignore": "/b", "x/b/SKILL.md": b,
			},
			want: "a .codex/skills/a",
		},
		{
			name: "fixtures are set aside",
			tree: files{
				"tests/fixtures/a/SKILL.md": "broken", "skills/b/SKILL.md": b, "skills/b/testdata/c/SKILL.md": "broken",
				"skills/test/a/SKILL.md": a, "tests/kit/.claude-plugin/plugin.json": "{",
			},
			want: "a skills/test/a\nb skills/b", setAside: 2,
		},
		{
			name: "a fixture that is linked in counts",
			tree: files{"tests/a/SKILL.md": a, ".claude/skills/a": "-> ../../tests/a"},
			want: "a .claude/skills/a",
		},
		{
			name: "a page about skills is none",
			tree: files{"skills/a/SKILL.md": a, "docs/skill.md": "# Skills", "docs/b.md": b, "b.md": b},
			want: "a skills/a",
		},
		{
			name: "a second checkout is skipped",
			tree: files{"skills/a/SKILL.md": a, "x/.git": "gitdir: /r/.git/worktrees/x", "x/skills/a/SKILL.md": other},
			want: "a skills/a",
		},
		{
			name: "links are other places, and lend their rank",
			tree: files{
				"lib/a/SKILL.md": a, ".claude/skills/a": "-> ../../lib/a", "skills/a/SKILL.md": other,
				".gemini/skills/a/SKILL.md": "-> ../../../lib/a/SKILL.md",
			},
			want:  "a lib/a skills/a (link .gemini/skills/a) (link .claude/skills/a)",
			rules: "warning:name-clash",
		},
		{
			name: "a usual folder that is a link",
			tree: files{"skills/a/SKILL.md": a, ".claude/skills": "-> ../skills"},
			want: "a skills/a (link .claude/skills/a)",
		},
		{
			name: "the search does not follow a link out",
			tree: files{"skills/a/SKILL.md": a, "../outside/b/SKILL.md": b, "vendor": "-> ../outside", "gone": "-> nothing"},
			want: "a skills/a",
		},
		{
			name: "copies, mirrors and translations",
			tree: files{
				"skills/a/SKILL.md": a, ".agents/skills/a/SKILL.md": a, ".cursor/skills/a/SKILL.md": skill("a", "One.", "origin: x"),
				".kiro/skills/a/SKILL.md": skill("a", "<!-- Generated from a.tmpl -->"), "docs/de/skills/a/SKILL.md": other,
			},
			want: "a skills/a (copy .agents/skills/a) (mirror .cursor/skills/a) (mirror .kiro/skills/a) (translation docs/de/skills/a)",
		},
		{
			name: "links in text",
			tree: files{
				"skills/a/SKILL.md": a, "skills/b/SKILL.md": b, ".claude/skills/a/SKILL.md": "../../../skills/a/SKILL.md",
				".claude/skills/b": "../../skills/b", ".agents/skills": "../skills", ".codex/skills/gone": "../../gone",
			},
			want:  "a skills/a (text-link .claude/skills/a) (text-link .agents/skills)\nb skills/b (text-link .claude/skills/b) (text-link .agents/skills)",
			rules: "warning:text-link",
		},
		{
			name:  "a link in text cannot lead out, or in a ring",
			tree:  files{"../a/SKILL.md": a, "skills/a": "../../a", "skills/b/SKILL.md": "../c/SKILL.md", "skills/c/SKILL.md": "../b/SKILL.md"},
			rules: "warning:text-link warning:text-link warning:text-link",
		},
		{
			name: "one name in two plugins and the project",
			tree: files{
				"web/.claude-plugin/plugin.json": plugin("web"), "web/skills/a/SKILL.md": a, ".claude/skills/a/SKILL.md": other,
				"api/.codex-plugin/plugin.json": plugin("api"), "api/skills/a/SKILL.md": a,
			},
			want: "a .claude/skills/a\napi:a api/skills/a\nweb:a web/skills/a",
		},
		{
			name: "the project's plugin masks a pack",
			tree: files{".claude-plugin/plugin.json": plugin("kit"), "skills/a/SKILL.md": a, "../home/.codex/skills/a/SKILL.md": other},
			want: "a skills/a ../home/.codex/skills/a",
		},
		{
			name: "commands",
			tree: files{
				".claude-plugin/plugin.json": plugin("kit"), "skills/a/SKILL.md": a, "commands/a.md": "Go.", "commands/skill.md": "Go.",
				".claude/commands/git/push.md": "Push.", ".claude/commands/b.md": "Go.", ".claude/skills/b/SKILL.md": b,
			},
			want:  "a commands/a.md skills/a\nb .claude/skills/b .claude/commands/b.md\ngit:push .claude/commands/git/push.md\nskill commands/skill.md",
			rules: "warning:command-hides-skill warning:name-clash",
		},
		{
			name: "a broken manifest leaves the skills",
			tree: files{"kit/.claude-plugin/plugin.json": "{\n,}", "kit/skills/a/SKILL.md": a},
			want: "a kit/skills/a", rules: "error:plugin-manifest",
		},
		{
			name: "no manifest leads out",
			tree: files{
				"../out/skills/a/SKILL.md": a, "../out/commands/c.md": "Go.", "kit/commands": "-> ../../out/commands", "door": "-> ../out",
				"kit/.claude-plugin/plugin.json":  `{"name": "kit", "skills": ["../../out/skills"]}`,
				".claude-plugin/marketplace.json": `{"name": "shop", "owner": {"name": "Shop"}, "plugins": [{"name": "x", "source": "./../out"}, {"name": "y", "source": "./door"}]}`,
			},
			rules: "error:plugin-path error:plugin-path error:plugin-path",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, dir := openRepository(t, c.tree, layers.Options{})
			if got := overview(s, dir); got != c.want || rules(s) != c.rules || len(s.SetAside()) != c.setAside {
				t.Errorf("got\n%s\nwith %q and %v aside; want\n%s\nwith %q", got, rules(s), s.SetAside(), c.want, c.rules)
			}
			if again := s.Reload(); describe(again) != describe(s) {
				t.Errorf("a reload gives\n%s\nand not\n%s", describe(again), describe(s))
			}
		})
	}
}

func TestAllBringsInTheFixtures(t *testing.T) {
	s, dir := openRepository(t, files{"tests/fixtures/a/SKILL.md": skill("a", "")}, layers.Options{All: true})
	if got := overview(s, dir); got != "a tests/fixtures/a" || len(s.SetAside()) > 0 {
		t.Errorf("got %q with %v aside", got, s.SetAside())
	}
}

var twoPlugins = files{
	"web/.claude-plugin/plugin.json": plugin("web"), "web/skills/review/SKILL.md": skill("review", "Markup."),
	"api/.claude-plugin/plugin.json": plugin("api"), "api/skills/review/SKILL.md": skill("review", "Routes."),
	"api/skills/folder/SKILL.md": skill("front", "Only."),
}

func TestPluginNamesAreFound(t *testing.T) {
	s, _ := openRepository(t, twoPlugins, layers.Options{})
	for name, want := range map[string]string{
		"api:review": "Routes.", "WEB:Review": "Markup.", "front": "Only.", "api:front": "Only.", "api:folder": "Only.", "api:fr": "Only.",
	} {
		found, _, err := s.Find(name)
		testkit.Must(t, err)
		loaded, err := found.Load()
		testkit.Must(t, err)
		if contents, _ := loaded.Contents(); contents.Body != want || loaded.Name != found.Name {
			t.Errorf("%s leads to %s with %q, want %q", name, loaded.Name, contents.Body, want)
		}
	}
	_, _, err := s.Find("review")
	if wrong, _ := errors.AsType[*model.NameError](err); wrong == nil || !wrong.Ambiguous || !slices.Equal(wrong.Candidates, []string{"api:review", "web:review"}) {
		t.Errorf("the bare name gives %v", err)
	}
	if _, _, err := s.Find("web:front"); err == nil || !strings.Contains(err.Error(), "api:front") {
		t.Errorf("the wrong prefix gives %v", err)
	}
}

func TestABufferStandsInForAPluginsSkill(t *testing.T) {
	s, dir := openRepository(t, twoPlugins, layers.Options{})
	edit := func(s *layers.Snapshot, path, text string) *layers.Snapshot {
		return s.With(model.Parse(model.Source{Path: filepath.Join(dir, path)}, []byte(text)))
	}
	s = edit(s, "api/skills/folder/SKILL.md", skill("front", "First."))
	s = edit(s, "api/skills/review/SKILL.md", skill("review", "Second."))
	for name, want := range map[string]string{"front": "First.", "api:review": "Second."} {
		found := s.Entry(name).Skill
		if contents, _ := found.Contents(); contents.Body != want || found.Plugin != "api" {
			t.Errorf("%s has %q in the plugin %q", name, contents.Body, found.Plugin)
		}
	}
}

func TestAFolderInsideAPluginKeepsThePrefix(t *testing.T) {
	tree := maps.Clone(twoPlugins)
	tree[".claude-plugin/marketplace.json"] = `{"name": "shop", "owner": {"name": "Shop"}, "plugins": [{"name": "gone", "source": "./gone"}]}`
	s, _ := openRepository(t, tree, layers.Options{Path: "api/skills/review"})
	if len(s.Entries()) != 1 || s.Entries()[0].Skill.FullName() != "api:review" || rules(s) != "" {
		t.Errorf("got %s", describe(s))
	}
}

func TestASearchOutsideARepositoryGivesUp(t *testing.T) {
	if testing.Short() {
		t.Skip("this test makes 5,100 folders")
	}
	tree := files{"0/0/deep/a/SKILL.md": skill("a", "")}
	for i := range 5100 {
		tree[fmt.Sprintf("%d/%d/f", i/100, i%100)] = ""
	}
	dir := testkit.Dir(t, tree)
	s := load(t, layers.Options{Dir: dir, Home: t.TempDir(), NoBundled: true})
	if len(s.Entries()) != 0 || rules(s) != "warning:limit" {
		t.Errorf("got %s", describe(s))
	}
}

func TestTheTopOfTheDiskIsNotSearched(t *testing.T) {
	nearTop, err := os.MkdirTemp("", "near-top")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(nearTop) })
	testkit.Write(t, nearTop, map[string]string{"SKILL.md": testkit.Skill("near-top", "")})
	top := filepath.VolumeName(nearTop) + string(filepath.Separator)
	s := load(t, layers.Options{Dir: top, Home: t.TempDir(), NoBundled: true})
	if slices.ContainsFunc(s.Roots(), func(r layers.Root) bool { return r.Path == top }) {
		t.Errorf("the top of the disk is among the roots %v", s.Roots())
	}
}
