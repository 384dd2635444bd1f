package testkit

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Git runs git in a folder, without the user's settings and at a fixed time, and returns what it prints.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(Program(t, "git"), args...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	for _, role := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		cmd.Env = append(cmd.Env, role+"NAME=Test", role+"EMAIL=test@example.com", role+"DATE=2026-01-01T00:00:00Z")
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Repository returns a new git repository with the given files, committed on the branch main.
func Repository(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := Dir(t, files)
	Git(t, dir, "init", "--quiet", "--initial-branch=main")
	Commit(t, dir)
	return dir
}

// Commit commits all that has changed in a repository.
func Commit(t testing.TB, dir string) {
	t.Helper()
	Git(t, dir, "add", "--all")
	Git(t, dir, "commit", "--quiet", "--allow-empty", "--message=Change")
}
