package inspect_test

import (
	"testing"
	"time"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/app"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

func TestTheRealAgentsSendOurCatalogs(t *testing.T) {
	corpus := testkit.Fixture(t, "corpus")
	root := testkit.Dir(t, map[string]string{
		"project/.git/HEAD":                    "",
		"project/.agents/skills/own/SKILL.md":  testkit.Skill("own", "Body."),
		"project/.claude/skills":               "-> ../.agents/skills",
		"project/.claude/commands/Ship.md":     "Ships it.",
		"home/.agents/skills/users/SKILL.md":   testkit.Skill("users", "Body."),
		"home/.agents/skills/own-too/SKILL.md": testkit.Skill("own", "Body."),
	})
	place := paths.Place{Dir: root + "/project", Home: root + "/home"}
	variables := map[string]string{"PATH": testkit.AgentsPath(t), "HOME": place.Home}
	getenv := func(name string) string { return variables[name] }
	snapshot, err := layers.Load(layers.Options{Path: corpus, Dir: place.Dir, Home: place.Home})
	testkit.Must(t, err)
	env := survey.Env{Place: place, Getenv: getenv, Options: []string{"descriptions=on"}}
	report, err := inspect.Verify(t.Context(), snapshot, app.AgentRequest{Env: env, Installed: true}, 5*time.Minute)
	testkit.Must(t, err)
	last := inspect.LastVerified(getenv)
	for i, profile := range agents.Profiles() {
		v := report.Agents[i]
		if v.Outcome != inspect.VerifyMatches || v.Entries-v.Builtins < 30 || v.Version != profile.Version {
			t.Errorf("%s\n%s", v.Summary, v.Diff)
		}
		if record := last[profile.ID]; !record.Matches || record.AgentVersion != profile.Version {
			t.Errorf("%s is remembered as %+v", profile.ID, record)
		}
	}
}
