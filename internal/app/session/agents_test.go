package session

import (
	"fmt"
	"path/filepath"
	"testing"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

func TestASessionFollowsSettingsAndInstalledPlugins(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"repo/.git/HEAD":                   "",
		"repo/.claude/skills/own/SKILL.md": testkit.Skill("own", "Body."),
		"home/.claude/settings.json":       `{"enabledPlugins": {"kit@shop": true}}`,
		"cache/skills/a/SKILL.md":          testkit.Skill("a", "Body."),
	})
	session := watching(t, dir)
	claudeLoads := func(want string, files map[string]string) {
		t.Helper()
		testkit.Write(t, dir, files)
		testkit.Eventually(t, func() string {
			var names []string
			for _, c := range session.Survey()().Views[0].Skills {
				names = append(names, c.Name)
			}
			if got := fmt.Sprint(names); got != want {
				return "Claude Code loads " + got + ", want " + want
			}
			return ""
		})
	}
	claudeLoads("[own]", nil)
	installed := fmt.Sprintf(`{"plugins": {"kit@shop": [{"installPath": %q}]}}`, filepath.Join(dir, "cache"))
	claudeLoads("[own kit:a]", map[string]string{"home/.claude/plugins/installed_plugins.json": installed})
	claudeLoads("[own kit:a kit:b]", map[string]string{"cache/skills/b/SKILL.md": testkit.Skill("b", "Body.")})
	const ownIsOff = `{"skillOverrides": {"own": "off"}}`
	claudeLoads("[kit:a kit:b]", map[string]string{"repo/.claude/settings.local.json": ownIsOff})
	claudeLoads("[]", map[string]string{"repo/.claude/settings.json": `{"enabledPlugins": {"kit@shop": false}}`})
}

func TestWhereAgentsStartForAPath(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"home/.claude/settings.json":        "{}",
		"home/loose/a/SKILL.md":             "",
		"here/skills/a/SKILL.md":            "",
		"here/part/.pi/skills/a/SKILL.md":   "",
		"other/.git/HEAD":                   "",
		"other/deep/down/skills/a/SKILL.md": "",
	})
	user := paths.Place{Dir: filepath.Join(dir, "here"), Home: filepath.Join(dir, "home")}
	for path, want := range map[string]string{
		"":                  "here",
		"skills/a/SKILL.md": "here",
		"part/.pi/skills":   "here/part",
		"../other/deep":     "other",
		"~/loose":           "home/loose",
	} {
		if got := (app.AgentRequest{}).Start(user, path); got != filepath.Join(dir, want) {
			t.Errorf("for %q: got %s, want %s", path, got, want)
		}
	}
}

// watching opens the folder repo, with the folder home as the home folder, and follows its files.
func watching(t *testing.T, dir string) *Session {
	// The layers are named, so that the watch of the layers sees none of these changes.
	session := New(Options{
		Layers: layers.Options{
			Dir:      filepath.Join(dir, "repo"),
			Home:     filepath.Join(dir, "home"),
			Projects: []string{".claude/skills"},
		},
		Getenv:       func(string) string { return "" },
		AgentOptions: []string{"etc=" + filepath.Join(dir, "etc")},
	})
	_, err := session.Load()
	testkit.Must(t, err)
	updates := session.Watch(t.Context())
	go func() {
		for range updates { //nolint:revive // The test asks the session, and needs no update.
		}
	}()
	return session
}
