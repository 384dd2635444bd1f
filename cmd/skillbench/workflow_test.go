package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

const workflow = "../../examples/ci/skills.yml"

func TestActionlintAcceptsTheWorkflow(t *testing.T) {
	actionlint := testkit.Program(t, "actionlint")
	if out, err := exec.Command(actionlint, workflow).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	spoilt := exec.Command(actionlint, "-")
	spoilt.Stdin = strings.NewReader(strings.Replace(testkit.Read(t, workflow), "base_ref", "base_rev", 1))
	if spoilt.Run() == nil {
		t.Error("actionlint also accepts a misspelt context, so it proves nothing")
	}
}

func TestTheWorkflowFailsOnlyForWhatIsNew(t *testing.T) {
	origin := testkit.Repository(t, map[string]string{"skills/old/SKILL.md": testkit.Skill("old", "[Gone](old.md)")})
	dir, home := testkit.Dir(t, nil), testkit.Dir(t, nil)
	testkit.Git(t, dir, "clone", origin, ".")
	testkit.Git(t, dir, "checkout", "--detach")
	summary := filepath.Join(home, "summary.md")
	steps := strings.Join(regexp.MustCompile(`skillbench (changes|lint) .*`).FindAllString(testkit.Read(t, workflow), -1), "\n")
	for body, passes := range map[string]bool{"Sound.": true, "[Gone](new.md)": false} {
		testkit.Write(t, dir, map[string]string{"skills/new/SKILL.md": testkit.Skill("new", body)})
		testkit.Commit(t, dir)
		job := exec.Command(testkit.Program(t, "sh"), "-ec", steps)
		job.Dir = dir
		job.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "BASE=origin/main...", "GITHUB_STEP_SUMMARY=" + summary}
		out, err := job.CombinedOutput()
		isAnnotated := strings.Contains(string(out), "::warning file=skills/new/SKILL.md")
		if (err == nil) != passes || isAnnotated == passes || strings.Contains(string(out), "old.md") {
			t.Errorf("for %q the job gave %v and\n%s", body, err, out)
		}
	}
	if got := testkit.Read(t, summary); !strings.Contains(got, "| `new` | added |") {
		t.Errorf("the summary is\n%s", got)
	}
}
