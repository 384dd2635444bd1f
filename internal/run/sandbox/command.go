package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"skillbench/internal/format/runspec"
)

// maxOutput is how many bytes a command or an HTTP reply may give.
const maxOutput = 1 << 20

var errTooMuch = errors.New("the output is larger than the limit of 1 MiB")

// Box is a policy, with the places that it is about.
type Box struct {
	Policy
	Workspace string
	// SkillDir is empty for a skill that is not on disk.
	SkillDir string
	// Private are folders that stay hidden even inside the workspace: HOME, and skillbench's own.
	Private []string
	Getenv  func(string) string
}

// Command is a program to run in a Box.
type Command struct {
	Argv []string
	// Env holds NAME=VALUE. Nothing of the user's environment is added.
	Env   []string
	Stdin string
	// Image, if set, runs Argv, or the image's own command, in a container.
	Image string
	// Files are put in FilesDir, by name.
	Files map[string]string
	// Program, if set, is the user's program that runs Argv. It need not be in a system folder.
	Program string
}

// Ready says what must be installed before a command can run, or returns nil.
func (b Box) Ready(c Command) error {
	if c.Image != "" {
		_, err := containerEngine()
		return err
	}
	if _, err := exec.LookPath(c.Program); c.Program != "" && err != nil {
		return fmt.Errorf("%s is not installed; install it to run this skill", c.Program)
	}
	if _, err := exec.LookPath("bwrap"); err != nil && !b.unconfined() {
		return errors.New("a command cannot be isolated here, so it is not run; " +
			"install bubblewrap (Linux), or give the skill a docker runtime")
	}
	if b.needsBridge() && !canBridge.Load() {
		return errNoBridge
	}
	return nil
}

func (p Policy) unconfined() bool { return p.Level == runspec.Privileged && p.AnyHost && p.Writes }

// Run runs a command until it or ctx ends. Its standard output goes to output as it comes.
func (b Box) Run(ctx context.Context, c Command, output func(string)) error {
	if len(c.Argv) == 0 && c.Image == "" {
		return errors.New("the command is empty")
	}
	if err := b.Ready(c); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	files, err := os.MkdirTemp("", "skillbench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(files)
	for name, text := range c.Files {
		if err := os.WriteFile(filepath.Join(files, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	c.Env = append([]string{"SKILL_DIR=" + b.SkillDir, "LANG=C.UTF-8"}, c.Env...)
	start := b.bubblewrap
	if c.Image != "" {
		start = b.container
	} else if b.unconfined() {
		start = b.direct
	}
	cmd, err := start(ctx, c, files)
	if err != nil {
		return err
	}
	var complaints strings.Builder
	cmd.Stdin = strings.NewReader(c.Stdin)
	cmd.WaitDelay = time.Second
	cmd.Stdout = &capped{pass: output, stop: stop}
	cmd.Stderr = &capped{pass: func(text string) { complaints.WriteString(text) }, stop: stop}
	err = runGroup(cmd)
	said := strings.TrimSpace(complaints.String())
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case strings.HasPrefix(said, "bwrap:") && strings.Contains(said, "namespace"):
		const cause = "a command cannot be isolated here, so it is not run (%s); allow user namespaces for bubblewrap"
		return fmt.Errorf(cause, said)
	}
	return fmt.Errorf("the command failed (%w): %s", err, cmp.Or(said[max(0, len(said)-1000):], "it gave no reason"))
}

func (b Box) direct(ctx context.Context, c Command, files string) (*exec.Cmd, error) {
	var argv []string
	if c.Program != "" {
		argv = append(argv, c.Program)
	}
	for _, word := range c.Argv {
		if name, isOurs := strings.CutPrefix(word, FilesDir+"/"); isOurs {
			word = filepath.Join(files, name)
		}
		argv = append(argv, word)
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir = b.Workspace
	cmd.Env = append(c.Env, "PATH="+b.Getenv("PATH"), "HOME="+b.Getenv("HOME"))
	return cmd, nil
}

// capped passes text on, and stops the command at the limit.
type capped struct {
	pass    func(string)
	stop    func(error)
	written int
}

func (c *capped) Write(data []byte) (int, error) {
	c.pass(string(data[:min(len(data), max(0, maxOutput-c.written))]))
	c.written += len(data)
	if c.written > maxOutput {
		c.stop(fmt.Errorf("the command was stopped: %w", errTooMuch))
	}
	return len(data), nil
}
