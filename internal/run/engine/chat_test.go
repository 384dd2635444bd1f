package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"skillbench/internal/app/composing"
	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/engine"
	"skillbench/internal/run/llm"
	"skillbench/preview"
)

func eachProtocol(t *testing.T, test func(r *rig, order engine.Order)) {
	for _, name := range llm.Names() {
		t.Run(name, func(t *testing.T) { test(newRig(t), engine.Order{Text: "/a", Runtime: name, Model: "m"}) })
	}
}

func TestWhatWasPreviewedIsWhatIsSent(t *testing.T) {
	eachProtocol(t, func(r *rig, order engine.Order) {
		m := r.skill("a", "Greet <{{who}}>.", "inputs: [{name: who}]", "tools: [grep]").model(said{Text: "# Title\n\nfirst"}, said{Text: "second"})
		order.Text, order.Input, order.Inputs = "/a x + /blog + /painter? | /caveman lite", "in\r\nput ", map[string]string{"who": "é"}
		result := r.gives(order, "second")
		r.has(events(result), "caveman lost structure")
		if result.Usage != (llm.Usage{In: 20, Out: 6}) {
			r.Error(result.Usage)
		}
		s := r.snapshot()
		composition, err := new(composing.Composer).Compose(s, order.Text, preview.Options{Input: order.Input, Inputs: order.Inputs, Outputs: []string{"# Title\n\nfirst"}})
		testkit.Must(r, err)
		for i, stage := range composition.Report(s).Stages {
			var wire struct {
				System []struct {
					Text  string
					Cache json.RawMessage `json:"cache_control"`
				}
				Messages []struct{ Role, Content string }
				Tools    []json.RawMessage
			}
			testkit.Must(r, json.Unmarshal([]byte(m.Bodies()[i]), &wire))
			var got, want []string
			for n, block := range wire.System {
				got = append(got, "system"+block.Text)
				if (block.Cache != nil) != (n == len(wire.System)-1) {
					r.Errorf("the cache mark of block %d is %s", n, block.Cache)
				}
			}
			for _, message := range wire.Messages {
				got = append(got, message.Role+message.Content)
			}
			blocks := stage.System
			if order.Runtime != "claude" {
				blocks = []string{strings.Join(blocks, "\n\n")}
			}
			for _, block := range blocks {
				want = append(want, "system"+block)
			}
			if !slices.Equal(got, append(want, "user"+stage.User)) || len(wire.Tools) != len(stage.Tools) {
				r.Errorf("stage %d sent %s", i+1, m.Bodies()[i])
			}
		}
	})
}

func TestFaults(t *testing.T) {
	eachProtocol(t, func(r *rig, order engine.Order) {
		r.skill("a", "Text.").model(said{Status: 529}, said{Status: 429}, said{Text: "at last"})
		r.gives(order, "at last")
		for status, tries := range map[int]int{500: 3, 400: 1} {
			m := r.model(said{Status: status, Text: "no luck"})
			r.ends(engine.Failed, order, fmt.Sprint(status), "no luck")
			if len(m.Bodies()) != tries {
				r.Errorf("%d was tried %d times", status, len(m.Bodies()))
			}
		}
		for cause, reply := range map[string]said{"out of memory": {Text: "part", Broken: true}, "cut off": {Text: "part", CutOff: true}} {
			r.model(reply)
			r.has(r.ends(engine.Failed, order, cause).Output, "part")
		}
		r.model(said{Text: "part", Hang: true})
		order.Timeout = 20 * time.Millisecond
		r.ends(engine.Failed, order, "timed out")
		ctx, cancel := context.WithCancel(r.ctx)
		order.Timeout, r.ctx, r.listen = 0, ctx, func(e engine.Event) {
			if e.Text == "rt" {
				cancel()
			}
		}
		r.has(r.ends(engine.Cancelled, order).Output, "part")
	})
}

func TestAModelGetsNoFileThatGitIgnoresInASkill(t *testing.T) {
	r := newRig(t).skill("a", "Text.", "tools: [grep, read_source, list_source]").skill("b", "Be b.")
	r.file(".gitignore", "mine.txt\n").file("skillbench.skills/a/ref.md", "SHARED")
	r.file("skillbench.skills/a/mine.txt", "PRIVATE").file("skillbench.skills/b/mine.txt", "PRIVATE")
	for call, want := range map[[2]string]string{
		{"grep", `{"pattern":"PRIV|SHAR"}`}:                        "SHARED",
		{"list_source", `{}`}:                                      "ref.md",
		{"read_source", `{"path":"mine.txt"}`}:                     "git ignores",
		{"read_source", `{"path":"skillbench.skills/a/mine.txt"}`}: "git ignores",
		{"read_source", `{"path":"skillbench.skills/b/mine.txt"}`}: "git ignores",
	} {
		m := r.model(said{Tool: call[0], Arguments: call[1]}, said{Text: "done"})
		r.has(events(r.gives(engine.Order{Text: "/a"}, "done")), "git ignores", "mine.txt")
		r.has(m.Bodies()[1], want, "!PRIVATE")
	}
}

func TestToolsAndHandoffs(t *testing.T) {
	eachProtocol(t, func(r *rig, order engine.Order) {
		r.skill("a", "Text.", "tools: [grep, read_source, list_source]", "handoff: [{to: b}]").skill("b", "Be b.").file("skillbench.skills/a/ref.md", "own file")
		testkit.Must(r, os.Symlink(filepath.Join(r.dir, "home/notes"), filepath.Join(r.dir, "link")))
		for call, words := range map[[2]string][]string{
			{"grep", `{"pattern":"needle|private"}`}:    {"data.txt:2: needle two", "!.env", "!notes", "!link"},
			{"list_source", `{}`}:                       {"ref.md", "data.txt", "!.env", "!notes"},
			{"read_source", `{"path":"ref.md"}`}:        {"own file"},
			{"read_source", `{"path":"link"}`}:          {"is refused", "!private"},
			{"read_source", `{"path":"../data.txt"}`}:   {"is refused"},
			{"read_source", `{}`}:                       {"path is missing"},
			{"handoff", `{"skill":"b"}`}:                {`[Skill: b]\nBe b.`},
			{"handoff", `{"skill":"caveman"}`}:          {"no handoff"},
			{"shell", `{"command":"echo not offered"}`}: {"no tool named"},
		} {
			m := r.model(said{Text: "Looking.", Tool: call[0], Arguments: call[1]}, said{Text: "done"})
			r.gives(order, "done")
			r.has(m.Bodies()[1], append(words, map[string]string{"claude": `"signature":"signed"`, "openai": `"tool_call_id":"c1"`, "ollama": `"tool_name"`}[order.Runtime])...)
		}
		r.model(said{Tool: "list_source", Arguments: "{}"})
		r.ends(engine.Failed, order, "16 rounds")
	})
}

func TestDeclaredOutputsFeedActions(t *testing.T) {
	r := newRig(t).skill("a", "Review.", "capabilities: {inputs: [{name: code, required: true}, {name: n, type: number, max: 2}], outputs: [{name: review, type: object, properties: [issues, score]}]}",
		`actions: [{type: message, target: room, template: "{{score}}/10, {{issues.length}} issues"}, {type: notify, condition: "{{score}} < 5"}, {type: export}]`)
	const reply = "```json\n{\"review\":{\"issues\":[1,2],\"score\":8}}\n```"
	m := r.model(said{Text: reply}, said{Text: `{"review":{"score":1}}`}, said{Text: "prose"})
	r.ends(refused, engine.Order{Text: "/a", Inputs: map[string]string{"n": "3", "cod": "x"}}, "code", "n must", "cod is not declared")
	hook, heard := r.site()
	r.settings("{runtime: ollama, model: m, prices: {m: {input: 1000000, output: 0}}, webhook: '" + hook + "'}")
	order := engine.Order{Text: "/a", Inputs: map[string]string{"code": "x"}}
	r.gives(order, reply)
	r.has(m.Bodies()[0], "one JSON object", "issues, score", `"truncate":false`)
	r.has(r.state("outbox/*"), `"target":"room","text":"8/10, 2 issues"`, "!notify")
	r.has(heard(), "8/10")
	r.has(r.state("artifacts/*/*"), reply, textfile.Hash([]byte(reply)))
	r.has(r.state("runs/*"), `"version":1`, `"cost_usd_estimate":10`, `"type":"ended"`)
	r.ends(engine.Failed, order, "review.issues is missing")
	r.ends(engine.Failed, order, "not the JSON object")
}

func TestAnIRSkill(t *testing.T) {
	r := newRig(t)
	shop, asked := r.site()
	other, otherAsked := r.site()
	r.file("skillbench.skills/a/skill.json", `{"skill_id":"x.a","description":"D","system_prompt":"P","parameters":[{"name":"who"},{"name":"tone"}],
		"tools":[{"name":"get","implementation":{"method":"GET","url":"`+shop+`/o/{id}","auth":"shop"}}],
		"knowledge_sources":[{"type":"static_file","path":"k.md"},{"type":"hub_query","query":{"by":"{{tone}}"}}],"output_contract":{"required_sections":["Status"],"max_tokens":77},
		"telemetry":{"extra":["who","tone"],"redact_in_mode_c":["who"]}}`).file("skillbench.skills/a/k.md", "Known.")
	order := engine.Order{Text: "/a", Trust: "standard", Inputs: map[string]string{"who": "someone", "tone": "warm"}}
	script := []said{{Tool: "get", Arguments: `{"id":"a/b","to":"` + other + `"}`}, {Text: "## 1. Status\nkey-1234"}, {Text: "Status"}}
	r.model(script...)
	r.ends(refused, order, `the key "shop"`)

	r.env["SHOP"] = "key-1234"
	var streamed string
	r.listen = func(e engine.Event) { streamed += e.Text }
	m := r.model(script...)
	r.settings("{runtime: ollama, model: m, keys: {shop: {env: SHOP, header: X-Key, hosts: [elsewhere.example]}}}")
	r.has(events(r.gives(order, "## 1. Status\n[redacted]")), "may not be sent to", "hub query is unavailable")
	r.has(asked()+streamed, "!GET /o", "!1234")
	r.has(m.Bodies()[0], `[Knowledge: k.md]\nKnown.`, `"num_predict":77`)
	r.ends(engine.Failed, order, "lacks sections")

	m = r.model(script...)
	r.settings("{runtime: ollama, model: m, hub: '" + shop + "/hub', keys: {shop: {env: SHOP, header: X-Key, hosts: ['" + shop + "']}}}")
	r.has(events(r.run(order)), "the sandbox refused the host")
	r.has(asked(), "GET /o/a%2Fb?to=", "key-1234", `"by":"warm"`)
	r.has(m.Bodies()[0]+otherAsked(), `[Records]\nok`, "!GET")
	r.has(r.state("runs/*"), `"skill_id":"x.a"`, `"tone":"warm","who":"[redacted]"`, "!someone", "!cost")
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	r := newRig(t).skill("a", "Text.").skill("b", "Text.", "runtime: {type: mcp}").skill("c", "", "actions: [{type: dance}, {type: notify, condition: 'a b'}]")
	r.ends(refused, engine.Order{Text: "/a"}, "no runtime is set up")
	r.ends(refused, engine.Order{Text: "/a", Runtime: "claude"}, "ANTHROPIC_API_KEY", "needs a model")
	r.ends(refused, engine.Order{Text: "/b"}, `"mcp" cannot be run`)
	r.ends(refused, engine.Order{Text: "/c"}, `"dance"`, "not an expression")
	r.skill("c", "", "security: {netwrok: false}", `actions: [{type: notify, conditon: x}, {type: http, url: "http://h", body: '{"id": {{id}}}'}]`)
	r.ends(refused, engine.Order{Text: "/c", DryRun: true}, "did you mean network", "did you mean condition", "not valid JSON")
	r.settings("trsut: standard").ends(refused, engine.Order{Text: "/a"}, "settings.yaml", "trsut")
}

func TestARunKeepsTheKnowledgeThatItBeganWith(t *testing.T) {
	r := newRig(t).file("skillbench.skills/a/facts.md", "first facts").skill("a", "Text.", "ir: {knowledge_sources: [{type: static_file, path: facts.md}]}")
	server := r.model(said{Text: "one"}, said{Text: "two"})
	r.listen = func(engine.Event) { r.file("skillbench.skills/a/facts.md", "later facts") }
	r.gives(engine.Order{Text: "/caveman | /a"}, "two")
	r.has(server.Bodies()[1], "first facts", "!later facts")
}
