package gitignore

import (
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestGitAgrees(t *testing.T) {
	git := testkit.Program(t, "git")
	patterns := []string{
		"a", "a/", "/a", "b/c", "*.md", "!*.md", "!a", "!b/", "**/c", "a/**", "a/**/x.md", "*", "!*/", "?", "[ab]",
		"/b/*", "!/b/c", "x.md ", "# a", "{a,b}", "c/*.md", "**/a/x.md", "[[:alpha:]]", "x[[:punct:]]md",
		"[![:digit:]x]",
	}
	var files []string
	for _, dir := range []string{"", "a/", "b/", "a/a/", "a/c/", "b/c/", "b/a/c/", "{a,b}/"} {
		files = append(files, dir+"x.md", dir+"y")
	}
	random := rand.New(rand.NewPCG(15, 1))
	some := func() (text string) {
		for range random.IntN(4) {
			text += patterns[random.IntN(len(patterns))] + "\n"
		}
		return text
	}
	texts := map[string]string{}
	for _, file := range files {
		texts[file] = ""
	}
	dir := testkit.Dir(t, texts)
	run := func(arguments ...string) string {
		command := exec.Command(git, arguments...)
		command.Dir, command.Env = dir, []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
		out, err := command.Output()
		testkit.Must(t, err)
		return string(out)
	}
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", "")
	run("init", "-q")
	run("config", "core.excludesFile", "~/.git/mine")
	for round := range 120 {
		ignoreFiles := map[string]string{}
		for _, name := range []string{".gitignore", "b/.gitignore", ".git/info/exclude", ".git/mine"} {
			// The padding gives each round another size, so that no clock is needed to see the change.
			ignoreFiles[name] = some() + strings.Repeat("\n", 100*round)
		}
		testkit.Write(t, dir, ignoreFiles)
		tracked := files[random.IntN(len(files))]
		run("read-tree", "--empty")
		run("--literal-pathspecs", "add", "--force", tracked)
		kept := strings.Split(run("ls-files", "--cached", "--others", "--exclude-standard"), "\n")
		var matcher Matcher
		for _, file := range files {
			if ignored := matcher.Ignores(filepath.Join(dir, file)); ignored == slices.Contains(kept, file) {
				t.Fatalf("in round %d, with %s tracked, ignoring %s is %v, but git disagrees", round, tracked, file, ignored)
			}
		}
	}
}

func TestALinkedWorkTreeSharesTheExcludes(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"main/.git/info/exclude":          "notes.md\n",
		"main/.git/worktrees/w/commondir": "../..\n",
		"w/.git":                          "gitdir: ../main/.git/worktrees/w\n",
		"config/git/ignore":               "*.log\n",
	})
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(dir, "config"))
	for file, want := range map[string]bool{"w/notes.md": true, "w/a/run.log": true, "w/other.md": false, "x.log": false} {
		if got := IgnoresFile(filepath.Join(dir, file)); got != want {
			t.Errorf("ignoring %s is %v, want %v", file, got, want)
		}
	}
}
