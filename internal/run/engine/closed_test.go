package engine

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/sandbox"
	"skillbench/layers"
	"skillbench/model"
)

// bench prepares one skill again and again, each time with another text.
type bench struct {
	snapshot *layers.Snapshot
	path     string
	home     string
}

func newBench(t *testing.T, manifest string) bench {
	dir := testkit.Dir(t, map[string]string{
		".git/HEAD":                    "",
		"skillbench.yaml":              manifest,
		"skillbench.skills/a/SKILL.md": testkit.Skill("a", ""),
	})
	home := filepath.Join(dir, "home")
	snapshot, err := layers.Load(layers.Options{Dir: dir, Home: home})
	testkit.Must(t, err)
	return bench{snapshot: snapshot, path: filepath.Join(dir, "skillbench.skills/a/SKILL.md"), home: home}
}

// rights are what a prepared skill may do.
type rights struct {
	sandbox.Policy
	unconditional int
}

// prepare is a dry run with full trust, so that neither the machine nor the user's ceiling causes a refusal.
func (b bench) prepare(text string) (rights, error) {
	skill := model.Parse(model.Source{Path: b.path}, []byte(text))
	order := Order{Text: "/a", Trust: "privileged", DryRun: true, Runtime: "ollama", Model: "m"}
	getenv := func(name string) string { return map[string]string{"HOME": b.home}[name] }
	run, err := Prepare(b.snapshot.With(skill), order, getenv)
	if err != nil {
		return rights{}, err
	}
	prepared := run.top.stages[0].members[0]
	got := rights{Policy: prepared.box.Policy}
	for _, task := range slices.Concat(prepared.steps, prepared.actions) {
		if task.condition == "" {
			got.unconditional++
		}
	}
	return got, nil
}

// exceeds counts hosts, since a slip inside a host's name gives another name that is as valid as the first.
func (r rights) exceeds(before rights) bool {
	return r.Level > before.Level ||
		r.AnyHost && !before.AnyHost ||
		len(r.Hosts) > 0 && len(before.Hosts) == 0 && !before.AnyHost ||
		r.Writes && !before.Writes ||
		!r.Blind && before.Blind ||
		r.unconditional > before.unconditional
}

var restrictedSkills = map[string]string{
	"block": `description: Prints a file.
security:
  sandbox: privileged
  filesystem: none
  network: false
actions:
  - type: execute
    command: cat notes.txt
    condition: input.approved
`,
	"flow": `actions: [{type: execute, command: [cat, notes.txt], condition: "false"}]
description: Prints a file.
security: {filesystem: none}
`,
	"after block text and comments": `description: >
 Prints a file.
security: {sandbox: privileged, network: off, filesystem: readonly}
actions:
- type: execute
  command: |
   cat notes.txt
  when: approved
- type: notify # for the team
  if: "false"
`,
	"hosts": `description: Prints a file.
actions: [{type: execute, command: date}]
metadata:
 author: me
# Keep this narrow
security:
 sandbox: privileged
 filesystem: readonly # enough
 allowed_hosts:
 - example.com
`,
	"tools": `description: Searches.
tools: [grep]
security:
  filesystem: none
`,
}

// mutations returns text with one character deleted, replaced or inserted: at every place for the characters that
// mean something in YAML, and for a seeded sample of the others.
func mutations(text string, random *rand.Rand) []string {
	const always, sampled = " #\n:&!", "\t-,.\"'[]{}*|>?%@`\\/_0aeiosxZé\u00a0\u2028\r"
	var all []string
	for at := range len(text) {
		all = append(all, text[:at]+text[at+1:])
		others := []rune(sampled)
		random.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
		for _, character := range always + string(others[:2]) {
			all = append(all, text[:at]+string(character)+text[at:], text[:at]+string(character)+text[at+1:])
		}
	}
	return all
}

func TestOneSlipGivesNoMoreRights(t *testing.T) {
	for name, keys := range restrictedSkills {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, "")
			text := "---\nname: a\n" + keys + "---\nBody\n"
			before, err := b.prepare(text)
			testkit.Must(t, err)
			ran := 0
			for _, mutated := range mutations(text, rand.New(rand.NewPCG(13, 1))) {
				after, err := b.prepare(mutated)
				if err != nil || !canAct(mutated) {
					continue
				}
				ran++
				if after.exceeds(before) {
					t.Errorf("%q runs with %+v, but was limited to %+v", mutated, after, before)
				}
			}
			if ran < 100 {
				t.Errorf("only %d mutations ran, so harmless slips are refused too", ran)
			}
		})
	}
}

// canAct is false for a mutation that has lost its actions and tools, and so has nothing to use its sandbox for.
func canAct(text string) bool {
	skill := model.Parse(model.Source{Path: "a/SKILL.md"}, []byte(text))
	return len(skill.Actions()) > 0 || slices.Contains(skill.Tools, "grep")
}

func TestALostLimitIsNamed(t *testing.T) {
	const action = "actions:\n- type: execute\n  command: date\n"
	off := "{yaml-invalid: off, yaml-quoting: off, yaml-duplicate-key: off, yaml-tabs: info}"
	for _, manifest := range []string{"", "extensions: {skillbench: {lint: {rules: " + off + "}}}"} {
		b := newBench(t, manifest)
		for keys, want := range map[string]string{
			" security: {filesystem: none}\n" + action:                 "line 4: the key security is read as",
			"security\n  filesystem: none\n" + action:                  "line 5: the key filesystem is read as",
			"security:{filesystem: none}\n" + action:                   "did you mean security?",
			"secuirty: {filesystem: none}\n" + action:                  `line 4: the key "secuirty" is not known`,
			"Security: strict\n" + action:                              "did you mean security?",
			"runtime:\n  security: {network: no}\n" + action:           "line 5: the key security stands in a place where it is not read",
			"security: {network: flase}\n" + action:                    "did you mean false?",
			"security: {filesystem: none}\nsecurity: {}\n" + action:    "duplicate key",
			"security:\n\tfilesystem: none\n" + action:                 "indented with a tab",
			"license: a: b\n" + action:                                 "runs only if its whole frontmatter is valid",
			"actoins: [{type: notify}]\n":                              "did you mean actions?",
			" actions: [{type: notify}]\n":                             "line 4: the key actions is read as",
			action + "condition: false\n":                              "line 7: the key condition stands in a place where it is not read",
			action + "  condtion: false\n":                             "did you mean condition?",
			action + "  condition: !approved\n":                        `line 7: the key "condition" has no plain value`,
			action + "  # condition: false\n":                          "line 7: the key condition is read as a comment",
			"workflow:\n- tool: grep\n  input: x\n  conditon: false\n": "did you mean condition?",
		} {
			_, err := b.prepare(fmt.Sprintf("---\nname: a\ndescription: Does it.\n%s---\nBody\n", keys))
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("with the manifest %q, %q gave %v, want %q", manifest, keys, err, want)
			}
		}
	}
}

func TestOrdinaryWordsAreNoLostLimit(t *testing.T) {
	const action = "actions:\n- type: notify\n"
	b := newBench(t, "")
	for _, keys := range []string{
		"description: Use when: a colon slipped in, and the skill cannot act.\n",
		"description: Reviews code.\nsecurity: audited\naction: review\nactions: [plan, review]\n",
		"description: \"Covers security: keys, and network: proxies. Use when: asked.\"\n" + action,
		"description: Does it.\nid: a\nir: {}\nui: none\nsection: b\n" + action,
		"description: Does it.\n# security: reviewed in March\nseverity: high\noptions: [a]\n" + action,
		"description: Does it.\n" + action + "  template: \"Weather condition: {{text}}\"\n",
		"description: Does it.\n# security: {sandbox: standard}\nsecurity: {sandbox: strict}\n" + action,
		"description: Does it.\nactions:\n- {type: http, url: 'https://example.com', body: {condition: new}}\n",
	} {
		if _, err := b.prepare("---\nname: a\n" + keys + "---\nBody\n"); err != nil {
			t.Errorf("%q was refused: %v", keys, err)
		}
	}
}
