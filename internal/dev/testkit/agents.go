package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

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
