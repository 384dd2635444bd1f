package evaluate_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skillbench/internal/app/evaluate"
	"skillbench/internal/base/encode"
	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/evalfile"
)

func isForJudge(body string) bool { return strings.Contains(body, "You grade") }

func TestNoReportOrKeptResultHoldsACredential(t *testing.T) {
	const hidden, key = "Zq8Lm3Vx7Rt2Kp9Wd4Hn6Bs1Yc5Fg0Ja", "dummy7"
	const token = "ghp_a1b2" + hidden
	cases := `[{"prompt": "Use ` + token + `", "assertions": ["Lacks ` + token + `",
		{"type": "not_regex", "value": "[A-Za-z0-9]{30}"}]}]`
	r := newEvalRig(t, map[string]string{outputsPath: cases, triggersPath: triggerCases(token + " " + key)},
		func(body string) testkit.Said {
			switch {
			case isForJudge(body):
				return testkit.Said{Text: `{"passed": false, "evidence": "has ` + token + `"}`}
			case strings.Contains(body, "load_skill"):
				return loads("blog")
			}
			return testkit.Said{Text: "Here is " + token + " and " + key}
		})
	r.env["ANTHROPIC_AUTH_TOKEN"] = key
	var texts []string
	for _, isKept := range []bool{false, true} {
		report := r.run()
		r.expect(report, "failed", "failed: assertions: 0/2 with the skill")
		if (report.Calls == 0) != isKept {
			t.Errorf("the run made %d calls", report.Calls)
		}
		texts = append(texts, string(encode.JSON(report)), report.Markdown(), report.JUnit(paths.Place{}))
	}
	testkit.Must(t, filepath.WalkDir(r.env["HOME"], func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path)
		texts = append(texts, string(data))
		return err
	}))
	for _, text := range texts {
		if strings.Contains(text, hidden[:12]) || strings.Contains(text, key) {
			t.Errorf("a credential is in %s", text)
		}
	}
	r.write(outputsPath, strings.Replace(cases, "{30}", "{31}", 1))
	r.expect(r.run(), "failed", "failed: assertions: 0/2 with the skill")
}

func TestBothSidesOfAComparisonHaveTheSameSettings(t *testing.T) {
	const cases = `[{"prompt": "p", "assertions": [{"contains": "ok"}]}]`
	files := map[string]string{outputsPath: cases, "skills/notes/a.md": "A"}
	r := newEvalRig(t, files, func(body string) testkit.Said {
		switch {
		case strings.Contains(body, `"reasoning_effort":"none"`):
			return testkit.Said{Text: "ok"}
		case strings.Contains(body, `"tools"`):
			return testkit.Said{Status: 400, Text: "tools need reasoning_effort to be none"}
		}
		return testkit.Said{Text: "with reasoning"}
	})
	report := r.run()
	r.expect(report, "passed: assertions: 1/1 with the skill, 1/1 without")
	if !strings.Contains(strings.Join(report.Notes, ""), "reasoning_effort is none") {
		t.Errorf("the notes are %q", report.Notes)
	}
}

func TestNoModelGetsWhatGitIgnores(t *testing.T) {
	const cases = `[{"prompt": "p", "assertions": [{"contains": "ok"}]},
		{"prompt": "q", "files": ["mine.txt"], "assertions": [{"contains": "ok"}]}]`
	r := newEvalRig(t, map[string]string{outputsPath: cases, ".gitignore": "mine.txt\n", "skills/notes/a.md": "A"},
		func(body string) testkit.Said {
			if strings.Contains(body, "tool_call_id") {
				return testkit.Said{Text: "ok"}
			}
			return testkit.Said{Tool: "read_file", Arguments: `{"path": "mine.txt"}`}
		})
	r.write("skills/notes/mine.txt", "PRIVATE")
	report := r.run()
	r.expect(report, "passed", `error: git ignores the file "mine.txt"`)
	if notes := strings.Join(report.Skills[0].Notes, ""); !strings.Contains(notes, "mine.txt") {
		t.Errorf("the notes are %q", notes)
	}
	if sent := strings.Join(r.server.Bodies(), ""); strings.Contains(sent, "PRIVATE") {
		t.Errorf("sent %s", sent)
	}
}

func TestTheCasesOfAnIdenticalCopyAreRunAndEdited(t *testing.T) {
	const theirs = ".claude/skills/notes/evals/trigger_evals.json"
	r := newEvalRig(t, map[string]string{
		".claude/skills/notes/SKILL.md": describedAs("notes", "Writes release notes.", "NOTES BODY"),
		theirs:                          triggerCases("release notes"),
	}, nil)
	r.request.WordMatch = true
	r.expect(r.run(), "passed")
	s := r.snapshot()
	cases := evaluate.EditCases(s, s.Entry("notes").Skill, r.getenv)
	path, err := cases.SaveTrigger(nil, evalfile.Trigger{Query: "blog posts"})
	if err != nil || path != filepath.Join(r.dir, theirs) {
		t.Errorf("the case went to %s, with %v", path, err)
	}
	r.expect(r.run(), "passed", "passed")

	r.write(triggersPath, testkit.Read(t, path))
	s = r.snapshot()
	edited, err := evaluate.EditCases(s, s.Entry("notes").Skill, r.getenv).SaveTrigger(nil, evalfile.Trigger{Query: "more"})
	if err != nil || edited == path || testkit.Read(t, edited) != testkit.Read(t, path) {
		t.Errorf("the edit of %s has not reached the copy: %v", edited, err)
	}
}
