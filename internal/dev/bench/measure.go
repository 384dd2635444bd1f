//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"
)

type command struct {
	name    string
	args    []string
	against []string
	peer    bool
	// mayFind is set if the exit code 1 only says that there are findings.
	mayFind bool

	walls []time.Duration
	peak  int64 // bytes
}

func (c *command) median() time.Duration {
	return slices.Sorted(slices.Values(c.walls))[len(c.walls)/2]
}

// measure takes turns among the commands, so that a busy moment hurts all
// alike. The first round only warms the cache.
func measure(all []*command, project string, runs int) error {
	// Every command runs without a network where the system allows that, and peers only then.
	offline := []string{"unshare", "--map-root-user", "--net"}
	if exec.Command(offline[0], append(offline[1:], "true")...).Run() != nil {
		offline = nil
		if slices.ContainsFunc(all, func(c *command) bool { return c.peer }) {
			return fmt.Errorf("peers are on PATH, but unshare cannot take the network from them")
		}
	}
	for round := range runs + 1 {
		for _, c := range all {
			args := slices.Concat(offline, c.args)
			cmd := exec.Command(args[0], args[1:]...)
			cmd.Dir = project
			cmd.Env = []string{
				"PATH=" + os.Getenv("PATH"),
				"HOME=" + homeOf(project),
				"DO_NOT_TRACK=1",
				"GH_TELEMETRY=false",
			}
			started := time.Now()
			err := cmd.Run()
			hasFindings := c.mayFind && cmd.ProcessState.ExitCode() == 1
			if err != nil && !hasFindings {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			if round > 0 {
				c.walls = append(c.walls, time.Since(started))
				c.peak = max(c.peak, peakBytes(cmd.ProcessState))
			}
		}
	}
	return nil
}

// homeOf lies beside the project, since lint reads no CLAUDE.md of a plain folder that holds the home folder.
func homeOf(project string) string { return project + "-home" }

func peakBytes(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}
