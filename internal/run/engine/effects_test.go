package engine_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/ask"
	"skillbench/internal/run/engine"
	"skillbench/internal/run/llm"
)

// parrot is the real effects with a model of its own, which repeats the name of the model that was asked for.
type parrot struct{ engine.Real }

func (p parrot) Model(string) (engine.Model, error) { return p, nil }
func (parrot) Ready() error                         { return nil }
func (parrot) URL() string                          { return "parrot" }
func (parrot) JoinsSystem() bool                    { return false }

func (parrot) Chat(_ context.Context, conversation llm.Conversation, _ llm.Listener) (llm.Reply, error) {
	return llm.Reply{Text: "I am " + conversation.Model}, nil
}

func TestAModelThatIsPassedInNeedsNoKey(t *testing.T) {
	r := newRig(t).skill("a", "Say who you are.", "actions: [{type: notify}]")
	r.gives(engine.Order{Text: "/a", Runtime: "claude", Model: "m", Effects: parrot{}}, "I am m")
	r.has(r.state("outbox/*"), "I am m")
}

func TestADryRunHasNoEffect(t *testing.T) {
	r := newRig(t)
	site, asked := r.site()
	r.settings("webhook: " + site + "\nhub: " + site)
	r.skill("a", "Body", "security: {sandbox: privileged}", "ir: {knowledge_sources: [{type: hub_query}]}",
		"actions: [{type: execute, command: touch made}, {type: export, path: made}, {type: notify}, "+
			"{type: http, url: '"+site+"'}]")
	order := engine.Order{Text: "/a", Trust: "privileged", Runtime: "ollama", Model: "m", DryRun: true}
	order.Effects = struct{ engine.Effects }{} // Any use of these would panic.
	r.has(events(r.ends(engine.Succeeded, order)), "POST to your hub", "/api/chat", "touch made", "export to", site)
	if asked() != "" || paths.Exists(filepath.Join(r.dir, "made")) || paths.Exists(filepath.Join(r.dir, "home/.local")) {
		t.Errorf("the dry run wrote a file, or asked %q", asked())
	}
}

func TestAWordedErrorKeepsItsType(t *testing.T) {
	r := newRig(t).skill("a", "Body")
	order := engine.Order{Text: "/a | /a", Runtime: "ollama", Wording: func(error) string { return "pick one" }}
	_, err := engine.Prepare(r.snapshot(), order, func(name string) string { return r.env[name] })
	if lack, _ := errors.AsType[ask.NoModelError](err); lack.Runtime != "ollama" || err.Error() != "a: pick one" {
		t.Errorf("the refusal is %#v", err)
	}
}

func TestToolsFollowLinksOnlyWithinTheWorkspace(t *testing.T) {
	r := newRig(t).file("docs/a.txt", "inside")
	outside := testkit.Dir(t, map[string]string{"b.txt": "outside"})
	testkit.Must(t, os.Symlink(filepath.Join(r.dir, "docs"), filepath.Join(r.dir, "near")))
	testkit.Must(t, os.Symlink(outside, filepath.Join(r.dir, "far")))
	step := func(tool, input string) engine.Order {
		r.skill("a", "", "workflow: [{tool: "+tool+", input: "+input+"}]")
		return engine.Order{Text: "/a"}
	}
	r.gives(step("read_source", "near/a.txt"), "inside")
	r.gives(step("list_source", "near"), "near/a.txt")
	r.gives(step("list_source", "far"), "Nothing was found.")
	r.ends(engine.Failed, step("read_source", "far/b.txt"), "is refused")
	r.ends(engine.Failed, step("read_source", "docs"), "not a regular file")
}
