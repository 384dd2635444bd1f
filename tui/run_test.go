package tui

import (
	"maps"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestRunStreamsStagesAndShowsTheRequest(t *testing.T) {
	d := start(t, map[string]string{file: skill("a", "Text.", "actions: [{type: notify, template: 'told {{output}}'}]")})
	server := testkit.NewModel(t, testkit.Said{Text: "draft"}, testkit.Said{Text: "final \x1b[2J words"})
	maps.Copy(d.env, testkit.Env(server.URL))
	d.press("6").golden("run-80x24")
	d.press("d").shows("/a  from the Skills tab", "no runtime is set up").press("2").typed("/blog | /a").press("enter 6 enter").shows("no runtime is set up")
	d.press("m").typed("ollama").press("tab").typed("m").press("ctrl+s d").shows("nothing was done", "/api/chat", "○ blogger").hides("✓")
	if len(server.Bodies()) > 0 {
		t.Error("the dry run called the model")
	}
	d.press("enter").shows("✓ blogger", "✓ a", "[2J words", "20 tokens in, 6 out").press("k").shows("draft")
	d.press("]").shows("model: m", "- role: system", "[Skill: sip]  ").press("y ]").shows("notify: told final")
	if d.copied != server.Bodies()[0] {
		t.Errorf("copied %.100q, and not the request", d.copied)
	}
}

func TestRunAsksForConsent(t *testing.T) {
	server := testkit.NewModel(t, testkit.Said{Text: "reached"})
	d := start(t, map[string]string{file: skill("a", "", "runtime: {type: http, url: '"+server.URL+"/api/chat'}")})
	d.press("2").typed("/a").press("enter 6 enter").shows("Allow this run?", "a asks for standard", "127.0.0.1").press("enter").shows("refused")
	if len(server.Bodies()) > 0 {
		t.Error("it ran without consent")
	}
	d.press("enter y").shows("✓ a", "done_reason").press("enter").shows("Allow this run?")
}

func TestTriggersCanBeTriedAndASkillRunByKey(t *testing.T) {
	d := start(t, map[string]string{file: skill("a", "", "triggers: [{type: event, event: saved}]", "actions: [{type: notify, template: told}]")})
	d.press("t").typed("saved").press("ctrl+s").shows("fires a: saved matches saved").press("esc ! enter").shows("✓ a", "told")
}
