package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

// TestTheGuide runs each command of the guide in turn, and looks for the lines below it in what it prints.
func TestTheGuide(t *testing.T) {
	testkit.Program(t, "git")
	shell := testkit.Program(t, "sh")
	project, home := t.TempDir(), t.TempDir()
	testkit.Must(t, os.CopyFS(project, os.DirFS("../../examples")))
	run := func(line string) string {
		command := exec.Command(shell, "-c", line)
		command.Dir = project
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", line, err, output)
		}
		return string(output)
	}
	run("git init -q -b main && git add . && git -c user.name=Guide -c user.email=guide@example.com commit -q -m Start")

	blocks := strings.Split(testkit.Read(t, "../../docs/guide.md"), "```console\n")[1:]
	if len(blocks) == 0 {
		t.Fatal("the guide has no commands")
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, block := range blocks {
		block, _, _ = strings.Cut(block, "\n```")
		var command, output string
		for line := range strings.SplitSeq(block, "\n") {
			if typed, isCommand := strings.CutPrefix(line, "$ "); isCommand {
				command, output = typed, run(typed)
			} else if !strings.Contains(squeeze(output), squeeze(line)) {
				t.Errorf("%s does not print %q:\n%s", command, line, output)
			}
		}
	}
}
