//go:build !unix

package sandbox

import "os/exec"

// runGroup has no process groups here, so a command's own children can outlive it.
func runGroup(cmd *exec.Cmd) error { return cmd.Run() }
