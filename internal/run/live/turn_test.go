package live

import (
	"testing"

	"skillbench/internal/agents"
	"skillbench/internal/agents/survey"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/write/switches"
)

func TestRealAgentsObeyEachSwitch(t *testing.T) {
	path := testkit.AgentsPath(t)
	hasManualSwitch := map[string]bool{"claude-code": true, "codex": true, "opencode": true}
	for _, p := range agents.Profiles() {
		t.Run(p.ID, func(t *testing.T) {
			t.Parallel()
			folder := map[bool]string{true: ".claude", false: ".agents"}[p.ID == "claude-code"] + "/skills/"
			root := testkit.Dir(t, map[string]string{
				"repo/.git/HEAD":                   "",
				"repo/" + folder + "kept/SKILL.md": testkit.Skill("kept", "Kept."),
				"repo/" + folder + "near/SKILL.md": testkit.Skill("near", "Near."),
				"home/" + folder + "far/SKILL.md":  testkit.Skill("far", "Far."),
			})
			env := envOf(root, "PATH="+path, "HOME="+root+"/home")
			program, err := Find(p, env)
			testkit.Must(t, err)
			// turn changes the switches, and counts the user's skills in the request that the real agent then sends.
			turn := func(to survey.Position, offered int, names ...string) {
				t.Helper()
				request := switches.Request{Turn: survey.Turn{To: to}, Names: names}
				request.IsOurs = func(string) bool { return true }
				plan, err := switches.PlanTurn(p.Load(env), request)
				testkit.Must(t, err)
				testkit.Must(t, plan.Apply())
				result, err := program.Verify(t.Context(), p.Load(env), DefaultTimeout)
				testkit.Must(t, err)
				if got := result.Entries - result.Builtins; got != offered || result.Diff != "" {
					t.Errorf("%s: %d skills are offered, want %d:\n%s", plan.Message, got, offered, result.Diff)
				}
			}
			turn(survey.Off, 1, "near", "far")
			if hasManualSwitch[p.ID] {
				turn(survey.ManualOnly, 1, "near")
			}
			turn(survey.On, 3, "near", "far")
		})
	}
}
