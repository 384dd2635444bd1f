//go:build unix

package live

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// detach gives the agent a session of its own, so that it has no terminal and its processes form one group.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// killTree ends a running agent's group, and the descendants that have left it.
func killTree(agent *os.Process) error {
	for _, pid := range descendantsOf(agent.Pid) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // It may have ended meanwhile.
	}
	killLeftovers(agent)
	return nil
}

func killLeftovers(agent *os.Process) {
	_ = syscall.Kill(-agent.Pid, syscall.SIGKILL) // This fails if none is left.
}

// descendantsOf finds nothing on a system other than Linux.
func descendantsOf(pid int) (descendants []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		data, _ := os.ReadFile(list) // The thread may have ended meanwhile.
		for field := range strings.FieldsSeq(string(data)) {
			if child, err := strconv.Atoi(field); err == nil {
				descendants = append(descendants, child)
				descendants = append(descendants, descendantsOf(child)...)
			}
		}
	}
	return descendants
}
