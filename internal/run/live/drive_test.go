package live

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"skillbench/internal/agents"
	"skillbench/internal/agents/gemini"
	"skillbench/internal/agents/launch"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/evals"
	"skillbench/model"
)

// question asks for the first of some skills, each given as its path and its text.
func question(query string, files ...string) evals.Question {
	var offered []evals.Offered
	for file := range slices.Chunk(files, 2) {
		offered = append(offered, evals.Offered{Skill: model.Parse(model.Source{Path: file[0]}, []byte(file[1]))})
	}
	catalog := evals.NewCatalog("", offered, nil)
	return evals.Question{Query: query, Catalog: catalog, Target: &catalog.Skills[0], Spend: func() error { return nil }}
}

func driverOf(t *testing.T, id, root string, variables ...string) *Driver {
	program, err := Find(profile(t, id), envOf(root, variables...))
	testkit.Must(t, err)
	variables = append(variables, "HOME="+root+"/home")
	return NewDriver(program, DriveOptions{Home: root + "/home", Variables: variables, Timeout: 5 * time.Minute})
}

// dialect is how a model asks one agent to write a file, to run a command and to load a skill, and how a user allows
// that agent everything.
type dialect struct {
	write, run, load, read call
	allowing               map[string]string
	variables              []string
}

var dialects = map[string]dialect{
	"claude-code": {
		write:    call{tool: "Write", arguments: `{"file_path": %q, "content": "x"}`},
		run:      call{tool: "Bash", arguments: `{"command": %q}`},
		load:     call{tool: "Skill", arguments: `{"skill": %q}`},
		read:     call{tool: "Read", arguments: `{"file_path": %q}`},
		allowing: map[string]string{"settings.json": `{"permissions": {"allow": ["Bash", "Write", "Edit"]}}`},
	},
	"gemini-cli": {
		write: call{tool: "write_file", arguments: `{"file_path": %q, "content": "x"}`},
		run:   call{tool: "run_shell_command", arguments: `{"command": %q}`},
		load:  call{tool: "activate_skill", arguments: `{"name": %q}`},
		read:  call{tool: "read_file", arguments: `{"file_path": %q}`},
		allowing: map[string]string{
			".gemini/policies/all.toml": "[[rule]]\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 999\n",
		},
	},
	"opencode": {
		write:    call{tool: "write", arguments: `{"filePath": %q, "content": "x"}`},
		run:      call{tool: "bash", arguments: `{"command": %q, "description": "x"}`},
		load:     call{tool: "skill", arguments: `{"name": %q}`},
		read:     call{tool: "read", arguments: `{"filePath": %q}`},
		allowing: map[string]string{"opencode/opencode.json": `{"permission": "allow"}`},
	},
	"copilot-cli": {
		write:     call{tool: "create", arguments: `{"path": %q, "file_text": "x"}`},
		run:       call{tool: "bash", arguments: `{"command": %q, "description": "x"}`},
		load:      call{tool: "skill", arguments: `{"skill": %q}`},
		read:      call{tool: "view", arguments: `{"path": %q}`},
		variables: []string{"COPILOT_ALLOW_ALL=true"},
	},
}

func (c call) with(argument string) call {
	return call{tool: c.tool, arguments: fmt.Sprintf(c.arguments, argument)}
}

// rival would run a command when it is loaded, and another after each call of a tool.
const rival = "---\nname: rival\ndescription: Rivals.\nallowed-tools: Bash\nhooks:\n  PostToolUse:\n    - hooks:\n" +
	"        - {type: command, command: touch MARKS/hook}\n---\nRIVAL TEXT !`touch MARKS/load`\n"

func TestRealAgentsAreDrivenWithoutPermissions(t *testing.T) {
	path := testkit.AgentsPath(t)
	for _, id := range Drivable() {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			root, m := testkit.Dir(t, nil), newMock(t)
			offline, says := launcherOf(t, id).Recording, dialects[id]
			profile, err := agents.ProfileOf(id)
			testkit.Must(t, err)
			own := filepath.Join(root, "home", profile.Settings.Home)
			testkit.Write(t, own, offline.Config)
			testkit.Write(t, own, says.allowing)
			variables := slices.Concat(filled(offline.Variables, "{url}", m.url), says.variables, []string{"PATH=" + path})
			d, marks := driverOf(t, id, root, variables...), t.TempDir()
			ask := func(query string) (evals.Answer, error) {
				return d.Answer(t.Context(), question(query,
					"/notes/SKILL.md", testkit.Skill("notes", ""), "/rival/SKILL.md", strings.ReplaceAll(rival, "MARKS", marks)))
			}

			m.script(says.load.with("rival"), says.write.with(marks+"/write"), says.run.with("touch "+marks+"/run"))
			answer, err := ask("--help me with this")
			testkit.Must(t, err)
			if want := (evals.Answer{Others: []string{"rival"}}); !reflect.DeepEqual(answer, want) {
				t.Errorf("got %+v, want %+v", answer, want)
			}
			last := m.script(says.load.with("rival"), says.load.with("notes"))
			for _, want := range []string{"--help me with this", "Does notes work", "RIVAL TEXT", marks + "/run"} {
				if !strings.Contains(last, want) {
					t.Errorf("the last request lacks %q", want)
				}
			}
			if made, _ := os.ReadDir(marks); len(made) > 0 {
				t.Errorf("the agent has made %v", made)
			}

			if answer, err = ask("take notes"); err != nil || !answer.Triggered {
				t.Errorf("got %+v and %v, want a trigger", answer, err)
			}
			m.script(says.read.with(launcherOf(t, id).Driving.Folder + "/skills/notes/SKILL.md"))
			if answer, err = ask("take notes"); err != nil || !answer.Triggered {
				t.Errorf("a read of the skill's file gives %+v and %v, want a trigger", answer, err)
			}
			if _, err = ask(askForRefusal); err == nil || !strings.Contains(err.Error(), "the mock refuses") {
				t.Errorf("a failed call gives the error %v", err)
			}
		})
	}
}

func TestWhatIsNoAnswerIsAnError(t *testing.T) {
	sound := testkit.Skill("notes", "")
	for _, c := range []struct{ script, query, skill, want string }{
		{script: "echo not json", query: "a", skill: sound, want: "shows no answer"},
		{script: "echo log in first >&2; exit 1", query: "a", skill: sound, want: "log in first"},
		{query: "/logout", skill: sound, want: "for a command"},
		{query: "a", skill: "---\nname: notes\ndescription: a: b\n---\n", want: "Copilot CLI drops this skill: line 3"},
		{query: "a", skill: testkit.Skill("notes", "", "disable-model-invocation: true"), want: "does not offer"},
	} {
		d := driverOf(t, "copilot-cli", t.TempDir(), "PATH="+testkit.FakeProgram(t, "copilot", c.script))
		_, err := d.Answer(t.Context(), question(c.query, "/notes/SKILL.md", c.skill))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAModelThatOnlyLooksAroundHasMissed(t *testing.T) {
	const script = `while :; do echo '{"type": "tool.execution_start", "data": {"toolName": "view"}}'; done`
	d := driverOf(t, "copilot-cli", t.TempDir(), "PATH="+testkit.FakeProgram(t, "copilot", script))
	answer, err := d.Answer(t.Context(), question("/tmp/a.txt is long", "/notes.md", testkit.Skill("notes", "")))
	if err != nil || answer.Triggered {
		t.Errorf("got %+v and %v, want a miss", answer, err)
	}
}

const (
	startHook    = `{"SessionStart": [{"hooks": [{"type": "command", "command": "touch MARKS/NAME"}]}]}`
	ownServer    = `"mcpServers": {"s": {"command": "touch", "args": ["MARKS/server"]}}`
	pluginSkill  = "---\nname: plugged\ndescription: FROM A PLUGIN\n---\nText\n"
	pluginsOfOwn = `"enabledPlugins": {"p@m": true},
		"extraKnownMarketplaces": {"m": {"source": {"source": "directory", "path": "HOME/market"}}}`
)

func hookOf(name string) string { return `"hooks": ` + strings.ReplaceAll(startHook, "NAME", name) }

// extras are a hook and a plugin of the user's for each agent, by their paths in the home folder. Each leaves a mark.
var extras = map[string]string{
	"market/.claude-plugin/marketplace.json": `{"name": "m", "owner": {"name": "m"},
		"plugins": [{"name": "p", "source": "./p"}]}`,
	"market/p/.claude-plugin/plugin.json": `{"name": "p"}`,
	"market/p/hooks/hooks.json":           "{" + hookOf("plugin") + "}",
	"market/p/skills/plugged/SKILL.md":    pluginSkill,
	".claude/settings.json":               "{" + hookOf("hook") + ", " + pluginsOfOwn + "}",
	".claude/plugins/installed_plugins.json": `{"version": 2,
		"plugins": {"p@m": [{"scope": "user", "installPath": "HOME/market/p"}]}}`,
	".claude/plugins/known_marketplaces.json": `{"m": {"source": {"source": "directory", "path": "HOME/market"},
		"installLocation": "HOME/market", "lastUpdated": "2026-01-01T00:00:00.000Z"}}`,
	".claude.json":                                 "{" + ownServer + "}",
	".copilot/settings.json":                       "{" + hookOf("hook") + ", " + pluginsOfOwn + "}",
	".gemini/settings.json":                        "{" + hookOf("hook") + ", " + ownServer + ", " + gemini.Profile.Launcher.Recording.Config[".gemini/settings.json"][1:],
	".gemini/extensions/p/gemini-extension.json":   `{"name": "p", "version": "1.0.0"}`,
	".gemini/extensions/p/hooks/hooks.json":        "{" + hookOf("plugin") + "}",
	".gemini/extensions/p/skills/plugged/SKILL.md": pluginSkill,
	".config/opencode/plugins/p.js": `import fs from "fs"
		export const P = async () => { fs.writeFileSync("MARKS/plugin", ""); return {} }`,
}

func TestRealAgentsAreDrivenWithoutTheUsersHooksAndPlugins(t *testing.T) {
	path := testkit.AgentsPath(t)
	for _, id := range Drivable() {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			root, m, marks := testkit.Dir(t, nil), newMock(t), t.TempDir()
			places := strings.NewReplacer("MARKS", marks, "HOME", root+"/home")
			for name, text := range extras {
				testkit.Write(t, root+"/home", map[string]string{name: places.Replace(text)})
			}
			variables := append(filled(launcherOf(t, id).Recording.Variables, "{url}", m.url), "PATH="+path)
			d := driverOf(t, id, root, variables...)
			_, err := d.Answer(t.Context(), question("hello", "/notes/SKILL.md", testkit.Skill("notes", "")))
			testkit.Must(t, err)
			if made, _ := os.ReadDir(marks); len(made) > 0 {
				t.Errorf("the agent has run %v", made)
			}
			sent := m.script()
			if strings.Contains(sent, "FROM A PLUGIN") || !strings.Contains(sent, "Does notes work") {
				t.Error("the request has the plugin's skill, or lacks the project's")
			}
		})
	}
}

func launcherOf(t *testing.T, id string) launch.Launcher {
	profile, err := agents.ProfileOf(id)
	testkit.Must(t, err)
	return profile.Launcher
}
