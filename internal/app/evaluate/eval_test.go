package evaluate_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/app"
	"skillbench/internal/app/evaluate"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/run/evals"
	"skillbench/internal/run/llm"
	"skillbench/layers"
	"skillbench/model"
)

const (
	notesPath    = "skills/notes/SKILL.md"
	triggersPath = "skills/notes/evals/trigger_evals.json"
	outputsPath  = "skills/notes/evals/evals.json"
)

func describedAs(name, description, body string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n%s\n", name, description, body)
}

// evalRig is a repository with the skills notes and blog, a home folder, and a scripted model.
type evalRig struct {
	*testing.T
	dir     string
	env     map[string]string
	server  *testkit.Model
	request evaluate.EvalRequest
}

func newEvalRig(t *testing.T, files map[string]string, answer func(body string) testkit.Said) *evalRig {
	files[notesPath] = describedAs("notes", "Writes release notes.", "NOTES BODY")
	files["skills/blog/SKILL.md"] = describedAs("blog", "Writes blog posts.", "BLOG BODY")
	r := &evalRig{T: t, dir: testkit.Repository(t, files)}
	r.server = testkit.NewModelThat(t, func(_ int, body string) testkit.Said { return answer(body) })
	r.env = testkit.Env(r.server.URL)
	r.env["HOME"] = t.TempDir()
	r.request.Model = evals.Choice{Runtime: "openai", Model: "m"}
	return r
}

func (r *evalRig) getenv(name string) string { return r.env[name] }

func (r *evalRig) snapshot() *layers.Snapshot {
	s, err := layers.Load(layers.Options{Dir: r.dir, Home: r.env["HOME"]})
	testkit.Must(r, err)
	return s
}

func (r *evalRig) prepare() *evaluate.EvalRun {
	prepared, err := evaluate.PrepareEval(r.snapshot(), r.request, r.getenv)
	testkit.Must(r, err)
	return prepared
}

func (r *evalRig) run() evaluate.EvalReport {
	report, err := r.prepare().Execute(r.Context(), nil)
	testkit.Must(r, err)
	return report
}

func (r *evalRig) write(path, text string) { testkit.Write(r, r.dir, map[string]string{path: text}) }

func (r *evalRig) expect(report evaluate.EvalReport, want ...string) {
	r.Helper()
	var got []string
	for _, row := range report.Skills[0].Rows(report.Method) {
		got = append(got, string(row.Status)+": "+strings.Join(append([]string{row.Outcome}, row.Details...), " | "))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		r.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func (r *evalRig) expectCalls(want int) {
	r.Helper()
	if got := r.run().Calls; got != want {
		r.Errorf("the run made %d calls, want %d", got, want)
	}
}

func loads(name string) testkit.Said {
	return testkit.Said{Tool: "load_skill", Arguments: `{"name":"` + name + `"}`}
}

func triggerCases(queries ...string) string {
	var cases []string
	for _, query := range queries {
		cases = append(cases, fmt.Sprintf(`{"query": %q, "should_trigger": %t}`, query, !strings.HasPrefix(query, "NO-")))
	}
	return "[" + strings.Join(cases, ",\n") + "]"
}

func TestEvalOfTriggersInEachProtocol(t *testing.T) {
	cases := triggerCases("DIRECT", "LOOKS", "DETOUR", "STOLEN", "REFUSED", "CUT", "NO-PLAIN", "NO-DIRECT", "NO-REFUSED")
	for _, runtime := range llm.Names() {
		r := newEvalRig(t, map[string]string{triggersPath: cases}, func(body string) testkit.Said {
			has := func(text string) bool { return strings.Contains(body, text) }
			switch {
			case !has("Writes blog posts.") || has("NOTES BODY") || has("REFUSED"):
				return testkit.Said{Status: 400, Text: "no, key-of-the-user"}
			case has("DIRECT"), has("LOOKS") && has("no tool named"), has("DETOUR") && has("BLOG BODY"):
				return loads("notes")
			case has("LOOKS"):
				return testkit.Said{Tool: "ls", Arguments: "{}"}
			case has("DETOUR"), has("STOLEN") && !has("BLOG BODY"):
				return loads("blog")
			}
			return testkit.Said{Text: "Done.", CutOff: has("CUT")}
		})
		r.env["OPENAI_API_KEY"], r.request.Model.Runtime = "key-of-the-user", runtime
		report := r.run()
		const loaded = "passed: loaded in 3 of 3 runs"
		r.expect(report, loaded, loaded, loaded, "failed: loaded in 0 of 3 runs, blog took 3", "error: 3 errors",
			"error: 3 errors: the reply was cut off", "passed: loaded in 0 of 3", "failed: loaded in 3", "error: 3 errors")
		if len(report.Steals) != 1 || report.Steals[0].String() != "blog took 1 request meant for notes" {
			t.Errorf("the steals are %v", report.Steals)
		}
		if strings.Contains(report.Markdown(), "key-of-the-user") || report.Calls != len(r.server.Bodies()) {
			t.Errorf("%d calls are counted as %d in\n%s", len(r.server.Bodies()), report.Calls, report.Markdown())
		}
		r.expectCalls(9) // Only the errors are asked again.
		r.write(notesPath, describedAs("notes", "Writes release notes.", "A body that no trigger case sees."))
		r.expectCalls(9)
		r.write("skills/blog/SKILL.md", describedAs("blog", "Writes blog posts.", "BLOG BODY, changed"))
		r.expectCalls(9 + 2*3*2) // The two cases that loaded blog have two turns in each run.
	}
}

func TestEvalOfOutputsInEachProtocol(t *testing.T) {
	const cases = `{"evals": [
		{"prompt": "ONE", "files": ["files/in.txt"], "assertions": ["SECRET claim", {"contains": "STYLE"}]},
		{"prompt": "TWO", "assertions": [{"regex": "^never$"}]},
		{"prompt": "THREE", "assertions": ["GARBLE"]},
		{"prompt": "FOUR", "files": ["../blog/SKILL.md"], "assertions": ["x"]}]}`
	for _, runtime := range llm.Names() {
		files := map[string]string{
			outputsPath: cases, "skills/notes/evals/files/in.txt": "INPUT", "skills/notes/style.md": "STYLE",
			"skills/notes/evals/answers.md": "SECRET", "skills/notes/.env": "SECRET",
		}
		tries := []string{
			".", "evals/evals.json", "evals/answers.md", "link.md", ".env", "../blog/SKILL.md", "files/in.txt", "style.md",
		}
		r := newEvalRig(t, files, func(body string) testkit.Said {
			has := func(text string) bool { return strings.Contains(body, text) }
			if has("You grade") {
				if has("NOTES BODY") || has("notes") {
					t.Errorf("the judge learns of the skill: %s", body)
				}
				if has("GARBLE") {
					return testkit.Said{Text: `It says {"passed": true, "evidence": "x"} but I cannot tell.`}
				}
				return testkit.Said{Text: fmt.Sprintf(`{"passed": %t, "evidence": "seen"}`, has("STYLE"))}
			}
			if has("SECRET") || has("BLOG BODY") {
				t.Errorf("the model reads what it must not: %s", body)
			}
			turn := strings.Count(body, `"role":"assistant"`)
			if has("ONE") && turn < len(tries) {
				return testkit.Said{Tool: "read_file", Arguments: `{"path":"` + tries[turn] + `"}`}
			}
			return testkit.Said{Text: fmt.Sprint("read ", has("INPUT"), map[bool]string{true: " STYLE"}[has("STYLE")])}
		})
		testkit.Must(t, os.Symlink("evals/answers.md", filepath.Join(r.dir, "skills/notes/link.md")))
		r.request.Model.Runtime = runtime
		if estimate := r.prepare().Report().Estimate; estimate.Calls != 10 || len(r.server.Bodies()) > 0 {
			t.Errorf("the estimate is %v, after %d calls", estimate, len(r.server.Bodies()))
		}
		report := r.run()
		r.expect(report, "passed: assertions: 2/2 with the skill, 0/2 without",
			"failed: assertions: 0/1 with the skill, 0/1 without | regex: the pattern matches nothing",
			"error: the judge's verdict cannot be read", `error: the file "../blog/SKILL.md" is outside`)
		first := report.Skills[0].Evals[0]
		if first.With[0].Text != "read true STYLE" || first.Without[0].Text != "read true" ||
			first.With[0].Grades[0].Evidence != "seen" {
			t.Errorf("the first case is %+v", first)
		}
		r.expectCalls(2) // the two verdicts that could not be read
		r.write(outputsPath, strings.Replace(cases, "GARBLE", "another claim", 1))
		r.expectCalls(2) // A new assertion is graded on the outputs that are kept.
		r.write("skills/notes/style.md", "STYLE, changed")
		r.expectCalls(len(tries) + 1 + 2 + 2) // The runs without the skill are kept.
	}
}

func TestEvalComparesTwoVersions(t *testing.T) {
	r := newEvalRig(t, map[string]string{triggersPath: triggerCases("A")}, func(body string) testkit.Said {
		if strings.Contains(body, "PUSHY") {
			return loads("notes")
		}
		return testkit.Said{Text: "Done."}
	})
	expect := func(report evaluate.EvalReport, want string) {
		t.Helper()
		if got := report.Skills[0].Comparisons[0].String(); got != "triggers before "+want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	r.request.Against = "HEAD"
	expect(r.run(), "0/3, 0% (0–56%), now 0/3, 0% (0–56%): unchanged")
	saved := r.snapshot()
	pushy := describedAs("notes", "PUSHY.", "NOTES BODY")
	r.write(notesPath, pushy)
	expect(r.run(), "0/3, 0% (0–56%), now 3/3, 100% (44–100%): too few runs to tell")
	r.request.Runs = 10
	const better = "0/10, 0% (0–28%), now 10/10, 100% (72–100%): better"
	expect(r.run(), better)

	r.request.Agent = app.AgentRequest{ID: "claude-code", Installed: true}
	r.request.Agent.Env.Dir, r.request.Agent.Env.Home, r.request.Agent.Env.Getenv = r.dir, r.env["HOME"], r.getenv
	expect(r.run(), better)
	if last := r.server.Bodies()[len(r.server.Bodies())-1]; !strings.Contains(last, "- blog: Writes blog posts.") {
		t.Errorf("the agent's catalog is not in %s", last)
	}

	r.request.Against, r.request.Saved, r.request.Agent = "", saved, app.AgentRequest{}
	unsaved := saved.With(model.Parse(saved.Entry("notes").Skill.Source, []byte(pushy)))
	prepared, err := evaluate.PrepareEval(unsaved, r.request, r.getenv)
	testkit.Must(t, err)
	expect(prepared.Report(), better) // from what is kept
}

func TestAnEvalThatStopsResumes(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	calls := 0
	r := newEvalRig(t, map[string]string{triggersPath: triggerCases("A", "B", "C")}, func(string) testkit.Said {
		if calls++; calls == 5 {
			interrupt()
			return testkit.Said{Text: "…", Hang: true}
		}
		return loads("notes")
	})
	r.request.Jobs = 1
	var last evals.Progress
	report, err := r.prepare().Execute(ctx, func(now evals.Progress) { last = now })
	testkit.Must(t, err)
	r.expect(report, "passed", "not run: loaded in 1 of 1", "not run")
	if !report.HasFindings() || last != (evals.Progress{Done: 4, Steps: 9, Calls: 4}) {
		t.Errorf("it stopped with %q at %+v", report.Stopped, last)
	}
	r.request.Jobs, r.request.MaxCalls = 8, 2
	if report = r.run(); !report.IsAtLimit || len(r.server.Bodies()) != 5+2 {
		t.Errorf("it stopped with %q after %d calls", report.Stopped, len(r.server.Bodies()))
	}
	r.request.MaxCalls = 3
	if report = r.run(); report.HasFindings() || report.Calls != 3 || report.Kept != 6 {
		t.Errorf("the last run is %+v", report)
	}
	r.request.Fresh, r.request.MaxCalls = true, 0
	r.expectCalls(9)
}

func TestCasesAreEditedInTheirFiles(t *testing.T) {
	r := newEvalRig(t, map[string]string{}, nil)
	skill := r.snapshot().Entry("notes").Skill
	cases := evaluate.EditCases(r.snapshot(), skill, r.getenv)
	_, err := cases.SaveTrigger(nil, evalfile.Trigger{Query: "a", ShouldTrigger: true})
	testkit.Must(t, err)
	_, err = cases.SaveTrigger(&evalfile.Read(skill).Triggers[0], evalfile.Trigger{Query: "b"})
	testkit.Must(t, err)
	if got := testkit.Read(t, r.dir, triggersPath); got != "[\n  {\"query\": \"b\", \"should_trigger\": false}\n]\n" {
		t.Errorf("the file is %s", got)
	}
	_, err = evaluate.EditCases(r.snapshot(), skill, r.getenv).SaveEval(nil, evalfile.Eval{Prompt: "p"})
	testkit.Must(t, err)
	_, err = evaluate.EditCases(r.snapshot(), skill, r.getenv).Remove(evalfile.Read(skill).Evals[0].Place)
	testkit.Must(t, err)
	if got := testkit.Read(t, r.dir, outputsPath); got != "{\n  \"skill_name\": \"notes\",\n  \"evals\": []\n}\n" {
		t.Errorf("the file is %s", got)
	}
	testkit.Must(t, os.Symlink(t.TempDir(), filepath.Join(r.dir, "skills/blog/evals")))
	cases = evaluate.EditCases(r.snapshot(), r.snapshot().Entry("blog").Skill, r.getenv)
	if _, err = cases.SaveEval(nil, evalfile.Eval{Prompt: "p"}); err == nil {
		t.Error("a case is written through a link out of the skill's folder")
	}
}
