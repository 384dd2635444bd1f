package testkit

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

// HasModes is false on Windows, where a file is only writable or read-only.
const HasModes = runtime.GOOS != "windows"

// HasLinks reports whether symbolic links can be made. Windows allows them only in Developer Mode, and Wine reports
// success but makes nothing.
func HasLinks() bool { return hasLinks() }

var hasLinks = sync.OnceValue(func() bool {
	if runtime.GOOS != "windows" {
		return true
	}
	dir, err := os.MkdirTemp("", "links")
	if err != nil {
		return false
	}
	defer os.RemoveAll(dir)
	link := filepath.Join(dir, "link")
	_ = os.Symlink("target", link) // Reading the link tells whether it was made.
	_, err = os.Readlink(link)
	return err == nil
})

// NeedLinks skips the rest of a test where symbolic links cannot be made.
func NeedLinks(t testing.TB) {
	t.Helper()
	if !HasLinks() {
		Missing(t, "this system makes no symbolic links")
	}
}

// Symlink makes a symbolic link, or skips the rest of the test where that cannot be done.
func Symlink(t testing.TB, target, path string) {
	t.Helper()
	NeedLinks(t)
	Must(t, os.Symlink(target, path))
}

// OptionalLinks removes the links from files for Write where none can be made, so that the rest of a test still runs.
func OptionalLinks(files map[string]string) map[string]string {
	if !HasLinks() {
		maps.DeleteFunc(files, func(_, text string) bool { return strings.HasPrefix(text, "-> ") })
	}
	return files
}

// Stride is the step of a loop over many seeds or points of failure. It is 1, unless -short asks for a sample of them,
// as the run under Wine does, where each file operation is slow.
func Stride() int {
	if testing.Short() {
		return 11
	}
	return 1
}
