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

func TestThePlainHookChecksWhatIsStaged(t *testing.T) {
	const file, broken = "skills/a/SKILL.md", "---\nname: a\ndescription: [\n---\nBody.\n"
	sound := testkit.Skill("a", "Sound.")
	for _, test := range []struct {
		staged, onDisk string
		passes         bool
	}{{staged: broken, onDisk: sound}, {staged: sound, onDisk: broken, passes: true}} {
		dir := testkit.Repository(t, map[string]string{file: testkit.Skill("a", "Old.")})
		hooks := testkit.Dir(t, nil)
		hook := testkit.Read(t, "../../examples/ci/pre-commit")
		testkit.Must(t, os.WriteFile(filepath.Join(hooks, "pre-commit"), []byte(hook), 0o755))
		testkit.Write(t, dir, map[string]string{file: test.staged})
		testkit.Git(t, dir, "add", "--all")
		testkit.Write(t, dir, map[string]string{file: test.onDisk})
		commit := exec.Command("git", "-c", "core.hooksPath="+hooks, "-c", "user.name=Test",
			"-c", "user.email=test@example.com", "commit", "--message", "Change")
		commit.Dir = dir
		commit.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + testkit.Dir(t, nil)}
		out, err := commit.CombinedOutput()
		if (err == nil) != test.passes || strings.Contains(string(out), file) == test.passes {
			t.Errorf("with %q staged, the commit gave %v and\n%s", test.staged, err, out)
		}
	}
}
