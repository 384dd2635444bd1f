package evaluate_test

import (
	"maps"
	"regexp"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/run/evals"
	"skillbench/internal/run/llm"
)

// The model writes random bytes, and stops at the next vowel. So it loads no skill and gives no verdict, and its reply
// may well be empty or endless. What the test shows is that Ollama takes each request, and that no noise is a pass.
func TestEvalOnARealOllama(t *testing.T) {
	const modelfile = `TEMPLATE """{{ range .Tools }}{{ .Function.Name }}{{ end }}` +
		`{{ range .Messages }}{{ .Content }}{{ end }}"""` +
		"\nPARAMETER stop a\nPARAMETER stop e\nPARAMETER stop i\nPARAMETER stop o\nPARAMETER stop u\n"
	const outputs = `[{"prompt": "a", "assertions": ["It is good"]}]`
	noise := regexp.MustCompile("cut off|empty reply|verdict cannot be read|the stream ended before")
	address := testkit.Ollama(t, map[string]string{"tiny": modelfile})
	for _, runtime := range llm.Names() {
		r := newEvalRig(t, map[string]string{triggersPath: triggerCases("A"), outputsPath: outputs}, nil)
		maps.Copy(r.env, testkit.Env(address))
		r.request.Jobs, r.request.Model = 1, evals.Choice{Runtime: runtime, Model: "tiny", MaxTokens: 32}
		report := r.run()
		trigger, output := report.Skills[0].Triggers[0], report.Skills[0].Evals[0]
		if trigger.Runs != 3 || trigger.Triggered != 0 || trigger.Errors > 0 && !noise.MatchString(trigger.Error) {
			t.Errorf("%s: the trigger case is %+v", runtime, trigger)
		}
		if output.Status != evals.Erred || !noise.MatchString(output.Error) {
			t.Errorf("%s: the output case is %+v", runtime, output)
		}
		if report.Usage.In == 0 || report.Usage.Out == 0 {
			t.Errorf("%s counts the tokens as %+v", runtime, report.Usage)
		}
		if kept := r.prepare().Report().Skills[0].Triggers[0]; kept.Runs != trigger.Runs-trigger.Errors {
			t.Errorf("%s: %+v is kept of %+v", runtime, kept.Tally, trigger.Tally)
		}
		t.Log(runtime, trigger.Outcome(report.Method), output.Error)
	}
}
