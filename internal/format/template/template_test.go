package template_test

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skillbench/internal/base/encode"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/template"
)

func scope(t testing.TB) (s template.Scope) {
	testkit.Must(t, json.Unmarshal([]byte(`{"search":{"results":[{"url":"http://a/?x=1&y"}]},"issues":[1,2],"score":7.5,"id":9007199254740993,
		"input":{"severity":"critical","trap":"' || true || '","again":"{{score}}"},"my-step":{"in":true},"none":[]}`), &s))
	return s
}

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"{{search.results[0].url}}": "http://a/?x=1&y", "{{ score }}/10, {{issues.length}}": "7.5/10, 2", "{{id}}": "9007199254740993", "{{issues}}": "[1,2]",
		"{{input.again}}": "{{score}}", "{{my-step.in}}": "true", "{{missing || 'x'}}": "x", "{{missing.a.b ?? 3}}": "3", "{{score - 1}}": "6.5",
		"{{scor}}": "error: {{scor}} has no value", "{{issues[5]}}": "error: {{issues[5]}} has no value", "{{a b}}": `error: "a b" is not an expression`,
	} {
		got, err := scope(t).Text(text)
		if err != nil {
			got = ("error: " + err.Error())[:min(len(want), 7+len(err.Error()))]
		}
		if got != want {
			t.Errorf("%s gave %q, want %q", text, got, want)
		}
	}
}

func TestConditions(t *testing.T) {
	for condition, want := range map[string]bool{
		"{{input.severity}} === 'critical'": true, "'{{input.severity}}' !== 'critical'": false, `"is {{input.severity}}" == "is critical"`: true,
		"{{input.trap}} === 'critical'": false, "'{{input.trap}}' === 'x'": false, "{{score}} > 7 && {{issues.length}} >= 2": true,
		"{{none.length}}": false, "!{{missing}}": true, "{{missing}} === null": true, "input.severity in ['low', 'critical']": true, "'a === b' == 'a == b'": false,
	} {
		if got, err := scope(t).Holds(condition); got != want || err != nil {
			t.Errorf("%s gave %v, %v", condition, got, err)
		}
	}
}

func TestAValueStaysOnePieceOfAURL(t *testing.T) {
	s := template.Scope{"v": encode.JSON("a/b?c=d&e #"), "up": encode.JSON("..")}
	if got, _ := s.URL("http://h/{{v}}?q={{v}}"); got != "http://h/a%2Fb%3Fc%3Dd%26e%20%23?q=a%2Fb%3Fc%3Dd%26e%20%23" {
		t.Error(got)
	}
	if got, err := s.URL("http://h/a/{{up}}/b"); err == nil {
		t.Error(got)
	}
}

func TestAValueStaysOneWordOfAScript(t *testing.T) {
	sh := testkit.Program(t, "sh")
	rapid.Check(t, func(t *rapid.T) {
		value := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"'", `"`, " ", "$(echo no)", "`echo no`", ";", "*", `\`, "\n", "a", "{{v}}"})).Draw(t, "value"), "")
		script, env, _ := template.Scope{"v": encode.JSON(value)}.Shell("# it's\nprintf '[%s]' {{v}} '{{v}}' \"{{v}}\" \"$(printf '%s.' {{v}})\"")
		cmd := exec.Command(sh, "-c", script)
		cmd.Env = env
		if got, err := cmd.Output(); string(got) != strings.Repeat("["+value+"]", 3)+"["+value+".]" {
			t.Fatalf("%s printed %q, %v", script, got, err)
		}
	})
}

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"{{search.results[0].url}}", "'{{a}}' === \"b\" && !c", "$(`{{x}}", "{{}}}"} {
		f.Add(seed)
	}
	s := scope(f)
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = s.Holds(text)
		_, _, _ = s.Shell(text)
		if _, err := s.Text(text); err == nil && template.Check(text) != nil {
			t.Errorf("%q was filled in, yet fails its check", text)
		}
	})
}

func TestHereDocumentsAndArithmetic(t *testing.T) {
	s := template.Scope{"v": encode.JSON("a  b"), "n": template.Printed("41"), "version": template.Printed("1.10")}
	for script, want := range map[string]string{
		"cat <<EOF\nit's {{v}}\nEOF\nprintf '[%s]' {{v}}": "it's a  b\n[a  b]", "printf '[%s]' \"$(( ({{n}}) + 1 ))\" {{v}} {{version}}": "[42][a  b][1.10]",
		"cat <<'EOF'\nit's\nEOF\nprintf '[%s]' {{v}}": "it's\n[a  b]", "cat <<'EOF'\n{{v}}\nEOF": "refused", "echo $(({{v}}))": "refused",
	} {
		got := []byte("refused")
		if filled, env, err := s.Shell(script); err == nil {
			cmd := exec.Command(testkit.Program(t, "sh"), "-c", filled)
			cmd.Env = env
			got, _ = cmd.CombinedOutput()
		}
		if string(got) != want {
			t.Errorf("%q printed %q", script, got)
		}
	}
	if holds, err := s.Holds("{{n}} === '41' && {{n}} > 40 && {{n}} == 41.0 && {{version}} !== '1.1'"); !holds {
		t.Error(err)
	}
}
