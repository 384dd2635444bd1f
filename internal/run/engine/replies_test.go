package engine_test

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/app/composing"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/engine"
	"skillbench/preview"
)

func TestAnEmptyOrRefusedReplyFailsItsStage(t *testing.T) {
	eachProtocol(t, func(r *rig, order engine.Order) {
		r.skill("a", "Text.").skill("b", "Text.", "tools: [list_source]", "actions: [{type: notify}]").skill("c", "Text.")
		order.Text = "/a | /b | /c"
		failsAtB := func(cause string, replies ...said) {
			m := r.model(slices.Concat([]said{{Text: "first"}}, replies, []said{{Text: "too far"}})...)
			result := r.ends(engine.Failed, order, "b: ", cause)
			if len(m.Bodies()) != 1+len(replies) || len(result.Stages) != 2 || r.state("outbox/*") != "" || result.Output != "first" {
				r.Errorf("after %+v, the run made %d requests and gave %+v", replies, len(m.Bodies()), result)
			}
		}
		failsAtB("empty reply", said{})
		failsAtB("empty reply", said{Text: " \n\t "})
		failsAtB("empty reply", said{Text: "Looking.", Tool: "list_source", Arguments: "{}"}, said{})
		failsAtB("refused", said{Stop: "refusal"})
		failsAtB("refused", said{Stop: "content_filter"})
		if order.Runtime == "openai" {
			failsAtB(`refused ("I cannot.")`, said{Refusal: "I cannot."})
		}
	})
}

func TestAFallbackServesLaterRoundsAndStages(t *testing.T) {
	r := newRig(t).skill("a", "Text.", "tools: [list_source]").skill("b", "Text.", "tools: [grep]").skill("c", "Text.")
	m := r.model(said{Status: 400, Text: "reasoning_effort"}, said{Tool: "list_source", Arguments: "{}"}, said{Text: "done"})
	r.gives(engine.Order{Text: "/a | /b | /c", Runtime: "openai", Model: "m"}, "done")
	var without []bool
	for _, body := range m.Bodies() {
		without = append(without, strings.Contains(body, `"reasoning_effort":"none"`))
	}
	if !slices.Equal(without, []bool{false, true, true, true, false}) {
		t.Error(without)
	}
}

func TestCachedInputIsPricedApart(t *testing.T) {
	// The server reports 4 new tokens, 6 from its cache, and 3 of output.
	for price, want := range map[string]float64{"": 4 + 0.6 + 6, ", cache_read: 500000": 4 + 3 + 6, ", cache_read: 0": 4 + 6} {
		r := newRig(t).skill("a", "Text.")
		r.model(said{Text: "done"})
		r.settings("{runtime: claude, model: m, prices: {m: {input: 1000000, output: 2000000" + price + "}}}")
		if cost := *r.gives(engine.Order{Text: "/a"}, "done").Cost; math.Abs(cost-want) > 1e-9 {
			t.Errorf("with %q the cost is %v, want %v", price, cost, want)
		}
	}
}

func TestOllamasKeyStaysHiddenAndGoesToNoHostOfASkill(t *testing.T) {
	r := newRig(t)
	other, asked := r.site()
	r.skill("a", "Text.", "runtime: {type: ollama, model: m, host: '"+other+"'}").model(said{Text: "it is key-1234"})
	r.env["OLLAMA_API_KEY"] = "key-1234"
	r.gives(engine.Order{Text: "/a"}, "it is [redacted]")
	r.has(asked(), "!POST")
}

func TestEachToolIsOfferedUnderAValidNameOfItsOwn(t *testing.T) {
	r := newRig(t)
	site, asked := r.site()
	long := strings.Repeat("x", 70)
	declare := func(skill string, names ...string) string {
		var tools []string
		for _, name := range names {
			tools = append(tools, fmt.Sprintf(`{name: %s, implementation: {url: "%s/%s/%[1]s"}}`, name, site, skill))
		}
		return "ir: {tools: [" + strings.Join(tools, ", ") + "]}"
	}
	r.skill("a", "Text.", declare("a", "get.it", "get_it", long+"1", long+"2", "handoff"), "handoff: [{to: c}]")
	r.skill("b", "Text.", declare("b", "get_it"), "tools: [read-source, read_source]").skill("c", "Text.")
	composition, err := new(composing.Composer).Compose(r.snapshot(), "/a + /b", preview.Options{})
	testkit.Must(t, err)
	valid, seen := regexp.MustCompile(`^[\w-]{1,64}$`), map[string]bool{}
	var script []said
	for _, tool := range composition.Requests[0].Tools {
		if !valid.MatchString(tool.Name) || seen[tool.Name] {
			t.Errorf("the name %s is invalid, or is given twice", tool.Name)
		}
		seen[tool.Name] = true
		script = append(script, said{Tool: tool.Name, Arguments: `{"skill":"c","path":"data.txt"}`})
	}
	m := r.model(append(script, said{Text: "done"})...)
	r.has(events(r.gives(engine.Order{Text: "/a + /b", Trust: "standard"}, "done")), "get_it is offered as b_get_it", "!failed")
	r.has(asked(), "/a/get.it", "/a/get_it", "/b/get_it", "/a/handoff", long+"1", long+"2")
	r.has(m.Bodies()[len(script)], "[Skill: c]", "needle two")
	if len(script) != 8 {
		t.Errorf("the tools are %v", seen)
	}
}

func TestAToolsSchemaIsThatOfAnObject(t *testing.T) {
	for declared, want := range map[string]string{
		`{}`:                             `{"type":"object","properties":{}}`,
		`{properties: {a: {}}}`:          `{"type":"object","properties":{"a":{}}}`,
		`{type: [object, "null"]}`:       `{"type":"object","properties":{}}`,
		`{properties: {}, type: object}`: `{"properties":{},"type":"object"}`,
		`{type: string}`:                 `{"type":"object","properties":{"input":{"type":"string"}},"required":["input"]}`,
	} {
		r := newRig(t).skill("a", "Text.", "ir: {tools: [{name: t, url: 'http://h.example', input_schema: "+declared+"}]}")
		r.has(events(r.run(engine.Order{Text: "/a", DryRun: true})), `"parameters":`+want)
	}
}

func TestManyUnboundToolsGiveFewWarnings(t *testing.T) {
	var names []string
	for i := range 500 {
		names = append(names, fmt.Sprint("t", i))
	}
	r := newRig(t).skill("a", "Text.", "tools: ["+strings.Join(names, ",")+"]")
	r.model(said{Text: "done"})
	r.has(events(r.gives(engine.Order{Text: "/a"}, "done")), "t19 is not offered", "!t20 is not", "480 more")
}

// messagesOf returns a request's texts, each after its role.
func messagesOf(t *testing.T, body string) []string {
	var wire struct {
		System   []struct{ Text string }
		Messages []struct{ Role, Content string }
	}
	testkit.Must(t, json.Unmarshal([]byte(body), &wire))
	var texts []string
	for _, block := range wire.System {
		texts = append(texts, "system: "+block.Text)
	}
	for _, message := range wire.Messages {
		texts = append(texts, message.Role+": "+message.Content)
	}
	return texts
}

// previewOfRealSkills makes the skills of the protocol's authors the workspace's, and composes two of them.
func (r *rig) previewOfRealSkills(order engine.Order, outputs ...string) []composing.StageReport {
	r.file("skillbench.yaml", "skills: ['"+testkit.Fixture(r, "corpus/sip")+"']")
	s := r.snapshot()
	composition, err := new(composing.Composer).Compose(s, order.Text, preview.Options{Input: order.Input, Outputs: outputs})
	testkit.Must(r, err)
	return composition.Report(s).Stages
}

func TestRealSkillsArriveAsPreviewed(t *testing.T) {
	eachProtocol(t, func(r *rig, order engine.Order) {
		order.Text, order.Input = "/blog | /caveman", "notes"
		stages := r.previewOfRealSkills(order, "a post")
		m := r.model(said{Text: "a post"}, said{Text: "post"})
		r.gives(order, "post")
		for i, skill := range []string{"blogger", "caveman"} {
			stage := stages[i]
			r.has(stage.System[0], "[Skill: sip]")
			r.has(stage.System[1], "[Skill: "+skill+"]")
			want := []string{"system: " + stage.System[0], "system: " + stage.System[1], "user: " + stage.User}
			if order.Runtime != "claude" {
				want = []string{"system: " + stage.SystemMessage, "user: " + stage.User}
			}
			if stage.SystemMessage != strings.Join(stage.System, "\n\n") || !slices.Equal(messagesOf(r.T, m.Bodies()[i]), want) {
				r.Errorf("stage %d sent %.2000s", i+1, m.Bodies()[i])
			}
		}
	})
}

func TestTheHostsOfToolsAreListedOnce(t *testing.T) {
	var tools []string
	for i, host := range []string{"x.a.example", "b.example", "B.example", "b.example:8", "c.example:8", "c.example:9"} {
		tools = append(tools, fmt.Sprintf("{name: t%d, url: 'http://%s/'}", i, host))
	}
	r := newRig(t).skill("a", "Text.", "security: {sandbox: standard, network: ['*.a.example']}", "ir: {tools: ["+strings.Join(tools, ", ")+"]}")
	hosts := r.run(engine.Order{Text: "/a", DryRun: true}).Sandbox[0].Hosts
	if !slices.Equal(hosts, []string{"*.a.example", "b.example", "c.example:8", "c.example:9"}) {
		t.Error(hosts)
	}
}
