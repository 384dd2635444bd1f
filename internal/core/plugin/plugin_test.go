package plugin

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/tree"
	"skillbench/internal/dev/testkit"
)

const (
	marketFile = ".claude-plugin/marketplace.json"
	ownFile    = "kit/.claude-plugin/plugin.json"
	listsKit   = `{"name": "shop", "owner": {"name": "Team"}, "plugins": [{"name": "kit", "source": "./kit"}]}`
)

// inMemory returns a folder that holds a small plugin and the given files. A skill lies beside it, out of bounds.
func inMemory(parent string, files map[string]string) (view tree.Tree, root string) {
	all := fstest.MapFS{"secret/SKILL.md": {}}
	for _, file := range []string{"kit/skills/a/SKILL.md", "kit/extra/b/SKILL.md", "kit/commands/deep/er.md"} {
		all["shop/"+file] = &fstest.MapFile{}
	}
	for file, text := range files {
		all["shop/"+file] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree.Tree{Dir: parent, Files: all}, filepath.Join(parent, "shop")
}

// describe gives each plugin as NAME[COMMANDS SKILLS], with a ! if it fails.
func describe(set *Set) string {
	var plugins []string
	for _, p := range set.Plugins {
		var names []string
		for _, item := range slices.Concat(p.Commands, p.Skills) {
			if item.Name == "" {
				item.Name = filepath.Base(filepath.Dir(item.Path)) + "/"
			}
			names = append(names, item.Name)
		}
		text := fmt.Sprint(p.Name, names, p.Remote)
		if p.Fails {
			text += "!"
		}
		plugins = append(plugins, text)
	}
	return strings.Join(plugins, " ")
}

func TestManifests(t *testing.T) {
	entry := func(keys string) string {
		return `{"name": "shop", "owner": {"name": "Team"}, "plugins": [` + "\n" + `{"name": "kit", ` + keys + `}]}`
	}
	own := func(keys string) string { return `{"name": "kit",` + "\n" + keys + `}` }
	for name, test := range map[string]struct{ market, own, want, problem string }{
		"no manifest of its own": {market: listsKit, want: "kit[deep:er a]"},
		"no marketplace":         {own: `{"name": "solo"}`, want: "solo[deep:er a]"},
		"its own name counts":    {market: listsKit, own: `{"name": "tools"}`, want: "tools[deep:er a]"},
		"a BOM and CRLF":         {own: "\ufeff{\r\n\"name\": \"kit\"\r\n}\r\n", want: "kit[deep:er a]"},
		"skills add":             {own: own(`"skills": "./extra"`), want: "kit[deep:er a b]"},
		"a skill's own folder":   {own: own(`"skills": ["./extra/b"]`), want: "kit[deep:er a b/]"},
		"commands replace":       {own: own(`"commands": []`), want: "kit[a]"},
		"commands by name": {
			own:  own(`"commands": {"go": {"source": "./commands/deep/er.md"}}`),
			want: "kit[go a]",
		},
		"a root for plugins": {
			market: `{"name": "shop", "owner": {"name": "Team"}, ` +
				`"metadata": {"pluginRoot": "./"}, "plugins": [{"name": "kit", "source": "kit"}]}`,
			want: "kit[deep:er a]",
		},
		"a remote source": {
			market: entry(`"source": {"source": "github", "repo": "team/kit"}`),
			want:   "kit[]github team/kit",
		},
		"a path to nothing": {
			own: own(`"skills": "./gone"`), want: "kit[deep:er a]", problem: `2: the skills path "./gone" does not exist`,
		},
		"a path to a file": {
			own: own(`"skills": "./extra/b/SKILL.md"`), want: "kit[deep:er a]", problem: "2: the skills path",
		},
		"a path without a dot": {
			own: own(`"skills": "extra"`), want: "kit[deep:er a b]!", problem: `2: the skills path "extra" does not start`,
		},
		"a path that leaves": {
			own: own(`"skills": "./../../secret"`), want: "kit[deep:er a]!", problem: "leads out of the plugin",
		},
		"a source that leaves": {market: entry(`"source": "./../secret"`), problem: "2: the source"},
		"a folder of agents":   {own: own(`"agents": "./agents"`), want: "kit[deep:er a]!", problem: "2: the agents path"},
		"a number as version":  {own: own(`"version": 1`), want: "kit[deep:er a]!", problem: `2: the value of "version"`},
		"a space in the name":  {own: `{"name": "My Kit"}`, want: "My Kit[deep:er a]!", problem: "has a space"},
		"broken JSON":          {own: own(`"skills": `), want: "kit[deep:er a]!", problem: "2: the manifest is not valid"},
		"two lists, not strict": {
			market: entry(`"source": "./kit", "strict": false, "skills": "./extra"`), own: `{"name": "kit"}`,
			want: "kit[deep:er a b]!", problem: `2: the entry sets skills with "strict": false`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{}
			for file, text := range map[string]string{marketFile: test.market, ownFile: test.own} {
				if text != "" {
					files[file] = text
				}
			}
			view, root := inMemory(paths.Real(t.TempDir()), files)
			set := Find(view, root, []string{root, filepath.Join(root, "kit")})
			if got := describe(set); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
			var problems []string
			for _, problem := range set.Problems {
				problems = append(problems, fmt.Sprintf("%d: %s", problem.Line, problem.Message))
			}
			got := strings.Join(problems, "\n")
			if len(problems) != min(1, len(test.problem)) || !strings.Contains(got, test.problem) {
				t.Errorf("got the problems %q, want %q", got, test.problem)
			}
		})
	}
}

func TestLinksDoNotLeadOutOfBounds(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"secret/SKILL.md":        "",
		"secret/note.md":         "",
		"shop/" + marketFile:     listsKit,
		"shop/common/d/SKILL.md": "",
		"shop/kit/skills/d":      "-> ../../common/d",
		"shop/kit/skills/out":    "-> ../../../secret",
		"shop/kit/commands/x.md": "-> ../../../secret/note.md",
	})
	root := filepath.Join(dir, "shop")
	if got := describe(Find(tree.Tree{}, root, []string{root})); got != "kit[d]" {
		t.Errorf("got %s", got)
	}
}

func TestInstalledPluginsFollowTheSettings(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"cache/skills/a/SKILL.md":             "",
		"config/settings.json":                `{"enabledPlugins": {"z@s": true, "off@s": true, "a@s": true, "own@s": true}}`,
		"project/.claude/settings.local.json": `{"enabledPlugins": {"off@s": false, "z@s": true, "gone@s": true}}`,
	})
	record := fmt.Sprintf(`[{"installPath": %q}]`, filepath.Join(dir, "cache"))
	forOneProject := fmt.Sprintf(`[{"installPath": %q, "projectPath": %q}]`,
		filepath.Join(dir, "cache"), filepath.Join(dir, "other"))
	testkit.Write(t, dir, map[string]string{"config/plugins/installed_plugins.json": fmt.Sprintf(
		`{"plugins": {"a@s": %[1]s, "off@s": %[1]s, "unnamed@s": %[1]s, "z@s": %[1]s, "own@s": %[2]s}}`,
		record, forOneProject)})
	for project, want := range map[string]string{"project": "z[a] a[a]", "other": "z[a] off[a] a[a] own[a]"} {
		set := Installed(tree.Tree{}, filepath.Join(dir, "config"), filepath.Join(dir, project))
		if got := describe(set); got != want {
			t.Errorf("in %s: got %s, want %s", project, got, want)
		}
	}
}

// FuzzFind checks that no manifest leads out of bounds, and that each problem has its place.
func FuzzFind(f *testing.F) {
	f.Add(listsKit, `{"name": "kit", "skills": ["./extra", "../../secret", 5], "agents": "./a.md"}`)
	f.Add(listsKit, `{"name": "kit", "commands": {"a": {"content": "x"}, "b": {"source": "./"}}, "dependencies": [{}]}`)
	f.Add(`{"metadata": {"pluginRoot": ".."}, "plugins": [{"name": "k", "source": "secret"}]}`, "../../"+marketFile)
	f.Add(`{"plugins": [null, {"name": "k", "source": {"source": "local", "path": "/"}}]}`, "[")
	parent := paths.Real(f.TempDir())
	f.Fuzz(func(t *testing.T, market, own string) {
		view, root := inMemory(parent, map[string]string{marketFile: market, ownFile: own})
		set := Find(view, root, []string{root, filepath.Join(root, "kit")})
		for _, p := range set.Plugins {
			for _, item := range slices.Concat(p.Commands, p.Skills) {
				if _, inside := paths.Within(root, item.Real); !inside {
					t.Errorf("%s lies out of bounds", item.Real)
				}
			}
		}
		for _, problem := range set.Problems {
			if !view.Exists(problem.Path) || problem.Message == "" {
				t.Errorf("the problem %+v lacks its file or its message", problem)
			}
		}
	})
}

// PowerShell writes UTF-16, which claude plugin validate refuses.
func TestAManifestInUTF16IsReadAndReported(t *testing.T) {
	wide := "\xff\xfe" + strings.Join(strings.Split(`{"name": "kit"}`, ""), "\x00") + "\x00"
	view, root := inMemory(t.TempDir(), map[string]string{marketFile: listsKit, ownFile: wide})
	set := Find(view, root, []string{root})
	if len(set.Plugins) != 1 || len(set.Problems) != 1 || !strings.Contains(set.Problems[0].Message, "UTF-16") {
		t.Errorf("got %s, with %v", describe(set), set.Problems)
	}
}
