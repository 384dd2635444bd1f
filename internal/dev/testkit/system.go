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

// AgentsPath returns a PATH with the pinned copies of the real agents, or skips the test. A test never starts the
// agents that the developer has installed.
func AgentsPath(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("SKILLBENCH_AGENTS")
	if dir == "" {
		Missing(t, "SKILLBENCH_AGENTS does not name the folder with the pinned agents, which .ci/run installs")
	}
	return dir + ":/usr/bin:/bin"
}

// FakeProgram makes a shell script of a name, and returns a PATH that has it.
func FakeProgram(t testing.TB, name, script string) string {
	t.Helper()
	dir := t.TempDir()
	Must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!"+Program(t, "sh")+"\n"+script), 0o755))
	return dir + ":/usr/bin:/bin"
}

// FakeClaude returns a PATH with a stand-in for Claude Code 9.9.9. It runs some commands, and then sends the entries
// of a catalog to its endpoint. They are the inside of a JSON string.
func FakeClaude(t testing.TB, commands, entries string) string {
	t.Helper()
	return FakeProgram(t, "claude", `if [ "$1" = --version ]; then echo "9.9.9 (Claude Code)"; exit; fi
`+commands+`
exec `+Program(t, "curl")+` --silent "$ANTHROPIC_BASE_URL" \
	--data '{"tools": [{}], "system": "Skill tool:\n\n`+entries+`"}'
`)
}
