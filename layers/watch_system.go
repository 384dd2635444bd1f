package layers

import "fmt"

// descriptorBudget is how many open files kqueue may cost. It leaves most of macOS's
// smallest limit for a process, 10,240, to the rest of the program.
const descriptorBudget = 4000

// reasonToPoll says why a system must poll these folders, or "" if it can watch them.
// countEntries tells how many names a folder holds.
func reasonToPoll(system string, dirs map[string]bool, countEntries func(dir string) int) string {
	switch system {
	case "windows":
		// A watch there locks every folder above it, and fsnotify cannot watch a whole tree from its top.
		return "on Windows, watching folders would keep them from being renamed"
	case "darwin", "ios", "dragonfly", "freebsd", "netbsd", "openbsd":
		// kqueue opens each watched folder, and each entry in it.
		descriptors := 0
		for dir := range dirs {
			descriptors += 1 + countEntries(dir)
			if descriptors > descriptorBudget {
				return fmt.Sprintf("watching would hold more than %d files open", descriptorBudget)
			}
		}
	}
	return ""
}
