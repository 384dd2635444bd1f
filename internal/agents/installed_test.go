package agents

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/agents/claude"
	"skillbench/internal/agents/codex"
	"skillbench/internal/agents/survey"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/query"
	"skillbench/layers"
)

// shop is a tree with a publisher's folder shop, a project outer/repo and a home folder.
type shop struct {
	root     string
	snapshot *layers.Snapshot
	env      survey.Env
}

func openShop(t *testing.T, files map[string]string, only ...string) shop {
	t.Helper()
	files["outer/repo/.git/HEAD"] = ""
	files["shop/.git/HEAD"] = ""
	root := testkit.Dir(t, files)
	place := paths.Place{Dir: filepath.Join(root, "outer/repo"), Home: filepath.Join(root, "home")}
	snapshot, err := layers.Load(layers.Options{Path: filepath.Join(root, "shop"), Dir: place.Dir, Home: place.Home})
	testkit.Must(t, err)
	installation, err := survey.NewInstallation(only, snapshot)
	testkit.Must(t, err)
	return shop{root: root, snapshot: snapshot, env: survey.Env{
		Place:        place,
		Getenv:       func(string) string { return "" },
		Options:      []string{"etc=" + filepath.Join(root, "etc")},
		Installation: installation,
	}}
}

func wantEntries(t *testing.T, view *survey.View, want ...string) {
	t.Helper()
	var got []string
	for _, c := range view.Skills {
		if entry := c.Entry.String(); entry != "" {
			got = append(got, entry)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func (s shop) wantReason(t *testing.T, profile *survey.Profile, file, want string) {
	t.Helper()
	survey := survey.Take(s.env, query.Skills(s.snapshot), profile)
	row, found := survey.RowOf(filepath.Join(s.root, file))
	if !found {
		t.Fatalf("%s has no row", file)
	}
	if got := strings.Join(survey.Verdict(row, 0).Reasons, ". "); !strings.Contains(got, want) {
		t.Errorf("%s: got %q, want %q in it", file, got, want)
	}
}

func TestPluginRecordings(t *testing.T) {
	files, _ := filepath.Glob("testdata/plugins/*.json")
	if len(files) == 0 {
		t.Fatal("there are no recordings")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var recorded struct {
				Tree    map[string]string
				Catalog []string
			}
			testkit.Must(t, json.Unmarshal([]byte(testkit.Read(t, file)), &recorded))
			wantEntries(t, claude.Profile.Load(openShop(t, recorded.Tree).env), recorded.Catalog...)
		})
	}
}

func described(name, description string) string {
	return "---\nname: " + name + "\ndescription: " + description + "\n---\nBody.\n"
}

const twoPlugins = `{"name": "shop", "owner": {"name": "Team"}, "plugins": [{"name": "web", "source": "./web"}, {"name": "api", "source": "./api"},
	{"name": "far", "source": {"source": "github", "repo": "team/far"}}]}`

func mixedShop() map[string]string {
	return map[string]string{
		"shop/.claude-plugin/marketplace.json": twoPlugins,
		"shop/web/skills/review/SKILL.md":      described("review", "Of web."),
		"shop/web/drafts/later/SKILL.md":       described("later", "Unfinished."),
		"shop/web/commands/go.md":              "---\ndescription: Go.\n---\nGo to ${CLAUDE_SKILL_DIR}.\n",
		"shop/api/skills/review/SKILL.md":      described("review", "Of api."),
		"shop/old/skills/gone/SKILL.md":        described("gone", "Of no entry."),
		"shop/skills/notes/SKILL.md":           described("notes", "Loose."),
		"home/.claude/skills/notes/SKILL.md":   described("notes", "An older version."),
		"home/.claude/skills/own/SKILL.md":     described("own", "The user's."),
	}
}

func TestLooseSkillsGoIntoTheHomeFolder(t *testing.T) {
	s := openShop(t, mixedShop())
	view := claude.Profile.Load(s.env)
	wantEntries(t, view,
		"- notes: Loose.", "- own: The user's.", "- web:go: Go.", "- web:review: Of web.", "- api:review: Of api.")
	if want := "2 plugins installed, and 1 skill copied to ~/.claude/skills"; view.Assumed != want {
		t.Errorf("got %q, want %q", view.Assumed, want)
	}
	s.wantReason(t, claude.Profile, "shop/web/drafts/later/SKILL.md", "whose manifest does not ship it")
	s.wantReason(t, claude.Profile, "shop/old/skills/gone/SKILL.md", "no entry of the marketplace leads to old")

	for name, want := range map[string]string{
		"notes":  "Base directory for this skill: " + filepath.Join(s.env.Home, ".claude/skills/notes") + "\n\nBody.\n",
		"review": "Base directory for this skill: " + filepath.Join(s.root, "shop/web/skills/review") + "\n\nBody.\n",
		"web:go": "Go to ${CLAUDE_SKILL_DIR}.\n",
	} {
		invocation, err := view.Invoke(view.Find(name), name, survey.Call{})
		testkit.Must(t, err)
		if got := invocation.Parts[1].Text.String(); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAgentsWithoutPluginsGetCopies(t *testing.T) {
	s := openShop(t, mixedShop())
	for _, profile := range profiles[1:] {
		view := profile.Load(s.env)
		if !strings.Contains(view.Assumed, "without plugin names or commands") {
			t.Errorf("%s assumes %q", profile.ID, view.Assumed)
		}
		invocation, err := view.Invoke(view.Find("review"), "review", survey.Call{})
		testkit.Must(t, err)
		sent := view.Catalog.Text.String() + invocation.Longest()
		if strings.Contains(sent, filepath.Join(s.root, "shop")) || !strings.Contains(sent, s.env.Home) {
			t.Errorf("%s should name only paths in the home folder, and sends %s", profile.ID, sent)
		}
	}
	s.wantReason(t, codex.Profile, "shop/web/commands/go.md", "it is a slash command")
	s.wantReason(t, codex.Profile, "shop/web/skills/review/SKILL.md", "can hold only one folder of its name")
}

func TestOnlyTheNamedPluginIsInstalled(t *testing.T) {
	s := openShop(t, mixedShop(), "api")
	wantEntries(t, claude.Profile.Load(s.env), "- notes: An older version.", "- own: The user's.", "- api:review: Of api.")
	s.wantReason(t, codex.Profile, "shop/skills/notes/SKILL.md", "it is not shipped by api")
	for name, want := range map[string]string{"wbe": "use api or web", "far": "is remote"} {
		if _, err := survey.NewInstallation([]string{name}, s.snapshot); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q in it", name, err, want)
		}
	}
}

func TestWhatIsReadInPlaceIsNotInstalledAgain(t *testing.T) {
	s := openShop(t, map[string]string{"shop/.claude/skills/here/SKILL.md": described("here", "In place.")})
	s.env.Dir = filepath.Join(s.root, "shop")
	if c := claude.Profile.Load(s.env).Find("here"); c.Scope != "project" || c.RivalCount() > 0 {
		t.Errorf("got the %s copy with %d rivals", c.Scope, c.RivalCount())
	}
	if c := codex.Profile.Load(s.env).Find("here"); c == nil || c.InstalledAt == "" {
		t.Errorf("Codex should get a copy, and has %v", c)
	}
}

func TestTheUsersOwnPluginsLoad(t *testing.T) {
	const cache = "home/.claude/plugins/cache/shop/"
	s := openShop(t, map[string]string{
		"shop/.claude-plugin/marketplace.json": twoPlugins,
		"shop/web/skills/w/SKILL.md":           described("w", "In the marketplace."),
		cache + "web/1/skills/w/SKILL.md":      described("w", "In the cache."),
		cache + "api/1/skills/p/SKILL.md":      described("p", "Of api."),
		"home/.claude/settings.json":           `{"enabledPlugins": {"web@shop": true, "api@shop": true}}`,
	})
	write := func(file, text string) {
		testkit.Write(t, s.root, map[string]string{file: strings.ReplaceAll(text, "ROOT", filepath.ToSlash(s.root))})
	}
	write("home/.claude/plugins/installed_plugins.json", `{"version": 2, "plugins": {
		"api@shop": [{"installPath": "ROOT/`+cache+`api/1"}], "web@shop": [{"installPath": "ROOT/`+cache+`web/1"}]}}`)
	plain := s.env
	plain.Installation = nil
	wantEntries(t, claude.Profile.Load(plain), "- web:w: In the cache.", "- api:p: Of api.")
	wantEntries(t, claude.Profile.Load(s.env), "- api:p: Of api.", "- web:w: In the marketplace.")

	write("outer/repo/.claude/settings.json", `{"enabledPlugins": {"api@shop": false}}`)
	wantEntries(t, claude.Profile.Load(plain), "- web:w: In the cache.")

	write("home/.claude/plugins/known_marketplaces.json",
		`{"shop": {"source": {"source": "directory"}, "installLocation": "ROOT/shop"}}`)
	wantEntries(t, claude.Profile.Load(plain), "- web:w: In the marketplace.")
}

func TestBrokenManifestsInstallNothing(t *testing.T) {
	for file, reason := range map[string]string{
		"shop/.claude-plugin/marketplace.json": "a marketplace whose manifest has an error",
		"shop/web/.claude-plugin/plugin.json":  "the plugin web does not install",
	} {
		files := map[string]string{
			"shop/.claude-plugin/marketplace.json": twoPlugins,
			"shop/web/.claude-plugin/plugin.json":  `{"name": "web"}`,
			"shop/web/skills/a/SKILL.md":           described("a", "Shipped."),
			"shop/web/extra/b/SKILL.md":            described("b", "Not shipped."),
		}
		files[file] = "{"
		s := openShop(t, files)
		wantEntries(t, claude.Profile.Load(s.env))
		s.wantReason(t, claude.Profile, "shop/web/skills/a/SKILL.md", reason)
	}
}
