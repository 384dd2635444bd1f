package agents

import (
	"strings"
	"testing"

	"skillbench/internal/agents/survey"
)

func TestEachAgentHasMeasuredFactsOnTheCommonKeys(t *testing.T) {
	for _, agent := range Profiles() {
		for _, key := range []string{"name", "description", "disable-model-invocation"} {
			if fact := agent.FactOf(key); fact.Evidence != survey.Measured {
				t.Errorf("%s on %s: %+v", agent.ID, key, fact)
			}
		}
		if fact := agent.FactOf("made-up"); fact.Evidence == survey.Measured {
			t.Errorf("%s claims to have measured a key that does not exist", agent.ID)
		}
	}
}

func TestFactsAgreeWithTheProfiles(t *testing.T) {
	const text = "---\nname: a\ndescription: Does a.\ndisable-model-invocation: true\n---\nBody.\n"
	env := survey.Env{Getenv: func(string) string { return "" }}
	for _, agent := range Profiles() {
		isSaidToObey := strings.HasPrefix(agent.FactOf("disable-model-invocation").Text, "keeps")
		if obeys := agent.Inspect(env, "/skills/a/SKILL.md", []byte(text)).Manual; obeys != isSaidToObey {
			t.Errorf("the fact about %s contradicts its profile", agent.ID)
		}
	}
}
