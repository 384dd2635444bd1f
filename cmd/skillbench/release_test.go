package main

import (
	"crypto/sha256"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestTheReleaseArchiveRunsOutsideTheCheckout(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("this test builds the program again, with a Unix shell script")
	}
	for _, program := range []string{"bash", "go", "shasum", "tar"} {
		testkit.Program(t, program)
	}
	const version = "v1.2.3"
	dist, home := testkit.Dir(t, nil), testkit.Dir(t, nil)
	outputOf(t, exec.Command("../../.ci/release", version, dist, runtime.GOOS+"/"+runtime.GOARCH))

	name := fmt.Sprintf("skillbench-%s-%s-%s", version, runtime.GOOS, runtime.GOARCH)
	archive := name + ".tar.gz"
	checksum := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(testkit.Read(t, dist, archive))), archive)
	if listed := testkit.Read(t, dist, "skillbench-"+version+".sha256"); listed != checksum {
		t.Errorf("the checksum file holds %q, want %q", listed, checksum)
	}
	outputOf(t, exec.Command("tar", "-xzf", filepath.Join(dist, archive), "-C", home))
	unpacked := filepath.Join(home, name)
	for _, file := range []string{"LICENSE", "README.md", "docs/skillbench.1"} {
		if testkit.Read(t, unpacked, file) != testkit.Read(t, "../..", file) {
			t.Errorf("%s in the archive differs from the checkout's", file)
		}
	}

	repository := testkit.Repository(t, map[string]string{
		"plugins/kit/.claude-plugin/plugin.json": `{"name": "kit"}`,
		"plugins/kit/skills/notes/SKILL.md":      testkit.Skill("notes", "Write the notes."),
	})
	examples := filepath.Join(unpacked, "examples")
	for _, step := range []struct {
		dir, want string
		args      []string
	}{
		{dir: home, args: []string{"--version"}, want: version},
		{dir: repository, args: []string{"list"}, want: "notes"},
		{dir: repository, args: []string{"render", "kit:notes"}, want: "Write the notes."},
		{dir: repository, args: []string{"cost"}, want: "notes"},
		{dir: examples, args: []string{"compose", "/blog | /caveman"}, want: "caveman"},
	} {
		command := exec.Command(filepath.Join(unpacked, "skillbench"), step.args...)
		command.Dir, command.Env = step.dir, []string{"HOME=" + home}
		if out := outputOf(t, command); !strings.Contains(out, step.want) {
			t.Errorf("skillbench %s does not print %q:\n%s", step.args, step.want, out)
		}
	}
}

// outputOf runs a command that must succeed.
func outputOf(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
	return string(out)
}
