package gitignore

import (
	"math/rand/v2"
	"os/exec"
	"path"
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
		"/b/*", "!/b/c", "x.md ", "# a", "{a,b}", "c/*.md", "**/a/x.md",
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
	run("init", "-q")
	for range 120 {
		top, inner := some(), some()
		testkit.Write(t, dir, map[string]string{".gitignore": top, "b/.gitignore": inner})
		kept := strings.Split(run("ls-files", "--others", "--exclude-standard"), "\n")
		for _, file := range files {
			at := filepath.ToSlash(dir)
			rules, ignored := (*Rules)(nil).With(at, top), false
			for name := range strings.SplitSeq(file, "/") {
				at = path.Join(at, name)
				ignored = ignored || rules.Ignores(at, name != path.Base(file))
				if at == filepath.ToSlash(dir)+"/b" {
					rules = rules.With(at, inner)
				}
			}
			if ignored == slices.Contains(kept, file) {
				t.Fatalf("with %q, and %q in b, ignoring %s is %v, but git disagrees", top, inner, file, ignored)
			}
		}
	}
}
