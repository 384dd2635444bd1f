//go:build unix

package sandbox

import (
	"os/exec"
	"syscall"
)

// runGroup runs a command away from the terminal, and leaves none of its children behind.
func runGroup(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) //nolint:errcheck // fails if none is left
	return cmd.Wait()
}
