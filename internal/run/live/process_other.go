//go:build !unix

package live

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// detach has nothing to do, since there are no sessions here.
func detach(*exec.Cmd) {}

// killTree ends a running agent and its descendants.
func killTree(agent *os.Process) error {
	taskkill := filepath.Join(os.Getenv("SystemRoot"), "System32", "taskkill.exe")
	if err := exec.Command(taskkill, "/T", "/F", "/PID", strconv.Itoa(agent.Pid)).Run(); err != nil {
		return agent.Kill()
	}
	return nil
}

// killLeftovers cannot find the children of an agent that has ended.
func killLeftovers(*os.Process) {}
