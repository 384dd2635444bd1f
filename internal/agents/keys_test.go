package agents

import (
	"strings"
	"testing"
)

func TestEachAgentHasMeasuredFactsOnTheCommonKeys(t *testing.T) {
	for _, agent := range Profiles() {
		for _, key := range []string{"name", "description", "disable-model-invocation"} {
			if fact := FactOf(agent, key); fact.Evidence != Measured {
				t.Errorf("%s on %s: %+v", agent.ID, key, fact)
			}
		}
		if fact := FactOf(agent, "made-up"); fact.Evidence == Measured {
			t.Errorf("%s claims to have measured a key that does not exist", agent.ID)
		}
	}
}

func TestFactsAgreeWithTheProfiles(t *testing.T) {
	const text = "---\nname: a\ndescription: Does a.\ndisable-model-invocation: true\n---\nBody.\n"
	env := Env{Getenv: func(string) string { return "" }}
	for _, agent := range Profiles() {
		isSaidToObey := strings.HasPrefix(FactOf(agent, "disable-model-invocation").Text, "keeps")
		if obeys := agent.Inspect(env, "/skills/a/SKILL.md", []byte(text)).Manual; obeys != isSaidToObey {
			t.Errorf("the fact about %s contradicts its profile", agent.ID)
		}
	}
}
