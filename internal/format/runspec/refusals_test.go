package runspec_test

import (
	"fmt"
	"strings"
	"testing"

	"skillbench/internal/core/toolset"
	"skillbench/internal/format/runspec"
	"skillbench/model"
)

// skillWith returns a skill whose given keys start on line 4.
func skillWith(keys string) *model.Skill {
	text := "---\nname: a\ndescription: Does it.\n" + keys + "\n---\nBody\n"
	return model.Parse(model.Source{Path: "/nowhere/a/SKILL.md"}, []byte(text))
}

var refused = map[string]string{
	"actions:\n- type: notify\n- type: teleport":                       `6 the action "teleport" cannot be run`,
	"actions:\n- type: execute":                                        "5 a command is missing",
	"actions:\n- type: execute\n  command: date\n  timeout: soon":      `7 the timeout "soon"`,
	"actions:\n- type: execute\n  command: date\n  condtion: 'false'":  "did you mean condition?",
	"actions:\n- type: notify\n  if: a ==":                             "6 ",
	"actions:\n- type: notify\n  text: '{{a ==}}'":                     "6 ",
	"actions:\n- type: export\n  path: out.md":                         "6 it exports to out.md",
	"actions:\n- type: http\n  url: ftp://example.com/a":               "6 \"ftp://example.com/a\" is not an http",
	"actions:\n- type: compose\n  pattern: circle\n  skills: [b]":      `5 the pattern "circle"`,
	"security: {network: off}\nruntime: {type: http, url: 'http://a'}": "5 it calls http://a",
	"security: {sandbox: total}\nactions: [{type: notify}]":            "4 security.sandbox",
	"runtime: {type: docker, command: date}":                           "4 the runtime docker needs an image",
	"ir:\n  tools:\n  - name: t":                                       "6 its tool t has neither",
	"ir:\n  knowledge_sources: [{type: static_file, path: gone.md}]":   "5 ",
}

func TestEachRefusalIsToldOnceWithItsLine(t *testing.T) {
	for keys, want := range refused {
		found := runspec.Refusals(skillWith(keys), nil)
		if len(found) != 1 || !strings.Contains(fmt.Sprint(found[0].Line, " ", found[0].Message), want) {
			t.Errorf("%q gave %v, want %q", keys, found, want)
		}
	}
}

func TestOtherUsesOfTheSameKeysAreNoRefusal(t *testing.T) {
	for _, keys := range []string{
		"actions: [plan, review]\nsecurity: audited",
		"runtime: node\ntools: [Read, Grep]",
		"workflow: [{name: plan, description: Think first.}]",
		"actions: [{name: deploy, label: Deploy}]",
		"actions: [{type: http, url: 'https://example.com/{id}', timeout: 30s, retries: 2}]",
	} {
		if found := runspec.Refusals(skillWith(keys), nil); found != nil {
			t.Errorf("%q gave %v", keys, found)
		}
	}
}

// FuzzDecode checks what the engine relies on: a part of a spec that has nothing to run has a problem that refuses it.
func FuzzDecode(f *testing.F) {
	for keys := range refused {
		f.Add(keys)
	}
	f.Add("workflow: [{tool: grep, input: {pattern: '{{x}}'}}]\nactions: [{type: compose, mode: conditional, if: a}]")
	f.Fuzz(func(t *testing.T, keys string) {
		skill := skillWith(keys)
		spec := runspec.Decode(skill, toolset.NewCatalog(nil))
		for _, a := range spec.Actions {
			if a.Call == nil && a.Export == nil && a.Post == nil && a.Compose == nil && len(a.Problems) == 0 {
				t.Errorf("the action %q does nothing, and is not refused", a.Type)
			}
			if a.Compose != nil && a.Compose.Pattern == runspec.Conditional && len(a.Compose.Parts) != 2 {
				t.Errorf("a conditional has the parts %q", a.Compose.Parts)
			}
		}
		for _, runtime := range runspec.CodeRuntimes {
			if call := spec.Code(runtime); (call.Request == nil) == (call.Command == nil) {
				t.Errorf("the runtime %s is not one of a request and a command", runtime)
			}
		}
		if s := spec.Security; s.Level == runspec.Strict && (s.Writes || s.AnyHost || len(s.Hosts) > 0) {
			t.Errorf("a strict skill gets %+v", s)
		}
		runspec.Doubts(skill, true)
		for _, refusal := range runspec.Refusals(skill, nil) {
			if refusal.Line < 1 || refusal.Message == "" {
				t.Errorf("a refusal lacks its line or its cause: %+v", refusal)
			}
		}
	})
}
