// Package testkit holds what the tests of several packages share.
package testkit

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// Update is the flag that rewrites golden files.
var Update = flag.Bool("update", false, "rewrite golden files")

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Dir returns a new real folder with the given files; see Write.
func Dir(t testing.TB, files map[string]string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	Write(t, dir, files)
	return dir
}

// Write makes files below dir. A text "-> TARGET" makes a symbolic link; see Symlink.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			Symlink(t, target, path)
		} else {
			Must(t, os.WriteFile(path, []byte(text), 0o644))
		}
	}
}

// Read returns the text of a file.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	Must(t, err)
	return string(data)
}

// Skill returns the text of a sound skill, with further lines of frontmatter.
func Skill(name, body string, keys ...string) string {
	lines := []string{"---", "name: " + name, "description: Does " + name + " work. Use when asked."}
	lines = append(lines, keys...)
	lines = append(lines, "---", "", body, "")
	return strings.Join(lines, "\n")
}

// Golden compares got with a file in testdata, or rewrites the file under -update.
func Golden(t testing.TB, name, got string) {
	t.Helper()
	Current(t, filepath.Join("testdata", name), got)
}

// Current checks that a generated file is up to date, or rewrites it under -update.
func Current(t testing.TB, path, got string) {
	t.Helper()
	if *Update {
		Write(t, filepath.Dir(path), map[string]string{filepath.Base(path): got})
	}
	if want := Read(t, path); got != want {
		t.Errorf("%s is out of date; if the change is meant, run this package's tests with -update\n"+
			"--- got\n%s\n--- want\n%s", path, got, want)
	}
}

// Fixture returns a path among the third-party files, or skips the test.
func Fixture(t testing.TB, path string) string {
	t.Helper()
	dir := os.Getenv("SKILLBENCH_FIXTURES")
	if dir == "" {
		Missing(t, "SKILLBENCH_FIXTURES does not name the folder of third-party files")
	}
	return filepath.Join(dir, path)
}

// Program returns the path of a program, or skips the test.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not installed")
	}
	return path
}

// Missing skips a test for want of something, or fails it where nothing may be missing.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("SKILLBENCH_NO_SKIP") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Eventually waits until check reports nothing wrong.
func Eventually(t testing.TB, check func() (wrong string)) {
	t.Helper()
	if wrong := Wait(check); wrong != "" {
		t.Fatal(wrong)
	}
}

// Wait is Eventually, but returns what is still wrong when it gives up.
func Wait(check func() (wrong string)) string {
	deadline := time.Now().Add(60 * time.Second)
	for {
		if wrong := check(); wrong == "" || time.Now().After(deadline) {
			return wrong
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// Git runs git in a folder, without the user's settings and at a fixed time, and returns what it prints.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(Program(t, "git"), args...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	for _, role := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		cmd.Env = append(cmd.Env, role+"NAME=Test", role+"EMAIL=test@example.com", role+"DATE=2026-01-01T00:00:00Z")
	}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Repository returns a new git repository with the given files, committed on the branch main.
func Repository(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := Dir(t, files)
	Git(t, dir, "init", "--quiet", "--initial-branch=main")
	Commit(t, dir)
	return dir
}

// Commit commits all that has changed in a repository.
func Commit(t testing.TB, dir string) {
	t.Helper()
	Git(t, dir, "add", "--all")
	Git(t, dir, "commit", "--quiet", "--allow-empty", "--message=Change")
}

// Allocated returns how many bytes were allocated while work ran. No parallel test may run meanwhile.
func Allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// GrowsInStep fails the test if 8 times the size allocates over 16 times the
// bytes. Prepare makes an input of a size, and returns the work that is measured.
func GrowsInStep(t testing.TB, size int, prepare func(size int) (work func())) {
	t.Helper()
	small := Allocated(prepare(size))
	large := Allocated(prepare(8 * size))
	if large > 16*small {
		t.Errorf("size %d allocates %d bytes, but size %d allocates %d", size, small, 8*size, large)
	}
}

// SaveByRename saves a file as many editors do: it renames the file away, creates it empty, and then fills it.
// It calls meanwhile again and again while the file is gone or empty, for long enough that a watcher notices.
func SaveByRename(t testing.TB, path string, meanwhile func()) {
	t.Helper()
	const step = 75 * time.Millisecond
	text, saved := Read(t, path), make(chan error)
	Must(t, os.Rename(path, path+"~"))
	go func() {
		time.Sleep(step)
		_ = os.WriteFile(path, nil, 0o644) // The next write reports a failure.
		time.Sleep(step)
		saved <- os.WriteFile(path, []byte(text), 0o644)
	}()
	for {
		meanwhile()
		select {
		case err := <-saved:
			Must(t, err)
			Must(t, os.Remove(path+"~"))
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
}
