package engine_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/engine"
)

func execute(script string) string {
	return "actions: [{type: execute, command: " + string(encode.JSON(script)) + "}]"
}

func isolated(t *testing.T) *rig {
	testkit.Program(t, "bwrap")
	return newRig(t)
}

func TestWhatACommandSeesAndWrites(t *testing.T) {
	t.Setenv("LEAK", "leaked")
	const probe = `exec 2>/dev/null; head -1 data.txt; cat home/notes; printf "$LEAK"; for f in made .git/made home/made /made; do touch $f && echo $f; done; true`
	for security, want := range map[string]string{
		"{}": "one", "{sandbox: strict, filesystem: readwrite}": "one", "{sandbox: standard, filesystem: readonly}": "one",
		"{sandbox: standard}": "one\nmade", "{sandbox: standard, filesystem: none}": "made", "{sandbox: privileged, filesystem: readonly}": "one\nprivate",
	} {
		r := isolated(t).skill("a", "", "security: "+security, execute(probe))
		r.gives(engine.Order{Text: "/a", Trust: "privileged"}, want)
		if made := paths.Exists(filepath.Join(r.dir, "made")); made != (security == "{sandbox: standard}") {
			t.Errorf("%s: made is %v", security, made)
		}
	}
	newRig(t).skill("a", "", "security: {sandbox: privileged}", execute(`cat home/notes; printf "$LEAK"`)).gives(engine.Order{Text: "/a", Trust: "privileged"}, "private")
}

func TestAScriptRunsAtEveryLevel(t *testing.T) {
	for _, level := range []string{"strict", "standard", "privileged"} {
		r, order := isolated(t).file("skillbench.skills/a/run.sh", "echo ran"), engine.Order{Text: "/a", Trust: level}
		r.skill("a", "", "security: {sandbox: "+level+"}", "runtime: {type: local, entry: run.sh}").gives(order, "ran")
		for _, empty := range []string{"[]", "''", "['']"} {
			r.skill("a", "", "security: {sandbox: "+level+"}", "actions: [{type: execute, command: "+empty+"}]").ends(refused, order, "a command is missing")
		}
	}
}

func TestADryRunTellsWhatWouldStopOrCutARealOne(t *testing.T) {
	r := isolated(t).skill("a", "", "security: {sandbox: standard}", "actions: [{type: execute, command: [sleep, '0'], timeout: 1h}]")
	result := r.ends(engine.Succeeded, engine.Order{Text: "/a", DryRun: true})
	r.has(events(result), "1h0m0s is cut to the limit of 10m0s")
	r.has(strings.Join(result.Obstacles, "\n"), "the trust level standard", "!is cut")
	if result := r.ends(engine.Succeeded, engine.Order{Text: "/a", DryRun: true, Trust: "standard"}); len(result.Obstacles) > 0 {
		t.Errorf("obstacles: %q", result.Obstacles)
	}
}

func TestAStepFindsABuiltInToolByItsSkillsName(t *testing.T) {
	newRig(t).skill("a", "", "workflow: [{step: s, tool: read-source, input: data.txt}]").gives(engine.Order{Text: "/a"}, "one\nneedle two\n")
}

func TestACommandReachesOnlyListedHosts(t *testing.T) {
	testkit.Program(t, "curl")
	r := isolated(t)
	listed, _ := r.site()
	other, asked := r.site()
	script := "for how in " + listed + " '-p " + listed + "' '--noproxy 127.0.0.1 " + listed + "' " + other + " '-p " + other + "' " + listed + "/?to=" + other + "; do curl -sfL $how || printf no; done"
	r.skill("a", "", "security: {sandbox: standard, network: ['"+listed+"']}", execute(script)).gives(engine.Order{Text: "/a", Trust: "standard"}, "okoknononono")
	r.skill("a", "", "security: {network: ['"+listed+"']}", execute(script)).gives(engine.Order{Text: "/a", Trust: "standard"}, "nononononono")
	r.has(asked(), "!GET")
}

func TestTrustIsACeiling(t *testing.T) {
	r := newRig(t)
	site, asked := r.site()
	r.skill("call", "", "actions: [{type: http, url: '"+site+"/{{input}}', body: '{\"v\": \"{{input}}\"}'}]").skill("outer", "", "actions: [{type: message, template: hi}, {type: compose, skills: [call]}]")
	r.file("skillbench.yaml", "extensions: {skillbench: {trust: privileged}}")
	r.ends(refused, engine.Order{Text: "/outer"}, "call asks for standard", strings.TrimPrefix(site, "http://"), "the trust level standard")
	r.has(events(r.ends(engine.Succeeded, engine.Order{Text: "/outer", DryRun: true})), "would be refused", "message: hi", "POST "+site)
	if done := asked() + r.state("*/*"); done != "" {
		t.Errorf("a refusal or a dry run did this: %s", done)
	}
	r.settings("trust: standard").gives(engine.Order{Text: "/call", Input: `a/"b`}, "ok")
	r.has(asked(), `POST /a%2F%22b  {"v":"a/\"b"}`)
	r.ends(refused, engine.Order{Text: "/call", Trust: "strict"}, "asks for standard")
	r.skill("call", "", "security: {network: false}", "runtime: {type: http, http: {endpoint: '"+site+"'}}").ends(refused, engine.Order{Text: "/call"}, "network is off")
	r.skill("call", "", "runtime: {type: http, http: {endpoint: '"+site+"'}}", "inputs: [{name: n, type: number, default: 2}]").gives(engine.Order{Text: "/call"}, "ok")
	r.has(asked(), `{"n":2}`)
	r.skill("call", "", "actions: [{type: http, url: '{{input}}'}]").ends(engine.Failed, engine.Order{Text: "/call", Input: site}, "refused the host")
}

func TestExportsStayInTheWorkspace(t *testing.T) {
	r, order := newRig(t), engine.Order{Text: "/a", Trust: "standard", Input: "x"}
	r.skill("a", "", "actions: [{type: export, path: out.txt}]").ends(refused, order, "read-only")
	testkit.Must(t, os.Symlink(t.TempDir(), filepath.Join(r.dir, "link")))
	for _, path := range []string{"../out", "link/out", ".git/hooks/x", "home/x"} {
		r.skill("a", "", "security: {sandbox: standard}", "actions: [{type: export, path: "+path+"}]").ends(engine.Failed, order, "is refused")
	}
	r.skill("a", "", "security: {sandbox: standard}", "actions: [{type: export, path: 'out/{{input}}.md', content: made}]").gives(order, "")
	r.has(testkit.Read(t, r.dir, "out/x.md"), "made")
	r.skill("a", "", "security: {sandbox: standard}", "actions: [{type: export, path: out}]")
	r.has(events(r.ends(engine.Failed, order, "cannot write")), "!"+r.dir)
}

func TestCommandsAreCappedAndCancelled(t *testing.T) {
	r := isolated(t).skill("a", "", execute("yes"))
	r.ends(engine.Failed, engine.Order{Text: "/a"}, "1 MiB")
	r.skill("a", "", "actions: [{type: execute, command: [sleep, 600], timeout: 20}]").ends(engine.Failed, engine.Order{Text: "/a"}, "timed out")
	r.skill("a", "", execute("echo why >&2; exit 3")).ends(engine.Failed, engine.Order{Text: "/a"}, "status 3", "why")
	for _, level := range []string{"strict", "privileged"} {
		r.skill("a", "", "security: {sandbox: "+level+"}", execute("sleep 86399 & echo begun; wait"))
		r.cancelsAtOutput(engine.Order{Text: "/a", Trust: level})
	}
	t.Setenv("PATH", t.TempDir())
	r.skill("a", "", execute("true")).ends(refused, engine.Order{Text: "/a"}, "install bubblewrap")
}

// cancelsAtOutput runs a skill that starts "sleep 86399" and prints "begun".
func (r *rig) cancelsAtOutput(order engine.Order) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	r.ctx, r.listen = ctx, func(e engine.Event) {
		if e.Kind == engine.Streamed {
			cancel()
		}
	}
	r.has(r.ends(engine.Cancelled, order).Output, "begun")
	r.ctx, r.listen = r.Context(), nil
	testkit.Eventually(r, func() string {
		lines, _ := filepath.Glob("/proc/*/cmdline")
		for _, line := range lines {
			if data, _ := os.ReadFile(line); string(data) == "sleep\x0086399\x00" {
				return line + " still runs"
			}
		}
		return ""
	})
}

func TestLocalRuntime(t *testing.T) {
	testkit.Program(t, "node")
	r, order := isolated(t), engine.Order{Text: "/a", Inputs: map[string]string{"n": "21"}}
	r.skill("a", "Doubles.", "runtime: local", "inputs: [{name: n, type: number}]").file("skillbench.skills/a/lib/k.ts", "export enum K { Two = 2 }")
	r.file("skillbench.skills/a/index.ts", "import { K } from './lib/k'\nexport default async (i: {n: number}) => ({twice: i.n * K.Two})").gives(order, `{"twice":42}`)
	r.file("skillbench.skills/a/index.ts", "console.log(require('fs').readFileSync(0, 'utf8') as string)").gives(order, `{"n":21}`)
	r.file("out.json", "1").file("skillbench.skills/a/index.ts", "import x from '../../out.json'\nconsole.log(x)").ends(refused, order, "index.ts:1", "not one of the skill's files")
	r.skill("a", "", "runtime: {type: local, entry: go.sh}", "inputs: [{name: n}]").file("skillbench.skills/a/go.sh", "echo $INPUT_N").gives(order, "21")
}

func TestComposeActions(t *testing.T) {
	r := isolated(t)
	for _, name := range []string{"x", "y"} {
		r.skill(name, "", execute("printf '%s' {{text}}"+name))
	}
	r.skill("both", "", "actions: [{type: compose, pattern: parallel, skills: [y, x, y, x, x, x]}]").skill("chain", "", "actions: [{type: compose, skills: [x, y]}]")
	r.skill("pick", "", `actions: [{type: compose, pattern: conditional, condition: "{{input.severity}} === 'critical'", ifTrue: chain, ifFalse: y}]`)
	r.gives(engine.Order{Text: "/both", Input: "-"}, "-y\n\n-x\n\n-y\n\n-x\n\n-x\n\n-x")
	r.gives(engine.Order{Text: "/pick | /x", Inputs: map[string]string{"severity": "critical"}}, "xyx")
	r.gives(engine.Order{Text: "/pick", Inputs: map[string]string{"severity": "' || true || '"}}, "y")
	r.skill("y", "", "actions: [{type: compose, skills: [pick]}]").ends(refused, engine.Order{Text: "/pick"}, "a cycle: pick → chain → y → pick")
}

func TestClawWorkflow(t *testing.T) {
	r := isolated(t).file("skillbench.skills/web/claw.md", "---\nname: web\nclaw_version: 1.0\nworkflow:\n- {step: search, tool: find, input: '{{query}}'}\n"+
		"- {step: short, tool: summarize, input: '{{search.results[0].url}}'}\n---\n")
	r.ends(refused, engine.Order{Text: "/web", Input: "q"}, `needs the tool "find"`)
	r.file("skillbench.yaml", `extensions: {skillbench: {tools: {find: {command: [printf, '{"results":[{"url":"at-%s"}]}', '{{input}}']}}}}`)
	m := r.skill("summarize", "Shorten.").model(said{Text: "short"})
	r.ends(refused, engine.Order{Text: "/web"}, "query")
	r.gives(engine.Order{Text: "/web", Inputs: map[string]string{"query": "q"}}, "short")
	r.has(m.Bodies()[0], `/summarize\n\nat-q`)
}
