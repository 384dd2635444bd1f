package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/fsnotify/fsnotify"

	"skillbench/internal/dev/testkit"
)

func TestEachLimitIsANamedRefusalUnderAMemoryCap(t *testing.T) {
	laughs := "l0: &l0 [x, x, x, x, x, x, x, x, x]"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("\nl%d: &l%[1]d [%s]", i, strings.Repeat(fmt.Sprintf("*l%d, ", i-1), 9))
	}
	dir := testkit.Dir(t, map[string]string{".git/HEAD": "", "skills/good/SKILL.md": testkit.Skill("good", "Fine."), "skills/huge/SKILL.md": "", "skills/pipe/x": "",
		"skills/wide/SKILL.md":   testkit.Skill("wide", "", "x: "+strings.Repeat("y", 300<<10)),
		"skills/nested/SKILL.md": testkit.Skill("nested", "", "x: "+strings.Repeat("[", 5000)+strings.Repeat("]", 5000)),
		"skills/laughs/SKILL.md": testkit.Skill("laughs", "", laughs), "skills/" + strings.Repeat("d/", 40) + "SKILL.md": testkit.Skill("deep", "")})
	testkit.Must(t, os.Truncate(filepath.Join(dir, "skills/huge/SKILL.md"), 8<<30))
	testkit.Must(t, commandIn(t, dir, testkit.Program(t, "mkfifo"), "skills/pipe/SKILL.md").Run())
	out, _ := commandIn(t, dir, "sh", "-c", `ulimit -d 524288; skillbench lint; skillbench render good; skillbench compose "$0"`, "/good"+strings.Repeat(" + /good", 300)).CombinedOutput()
	for _, want := range []string{`huge.*4 MiB`, `wide.*256 KiB`, `nested.*64`, `laughs.*alias`, `pipe.*regular`, `32 `, `Fine\.`, `256 skills`} {
		if !regexp.MustCompile(want).Match(out) {
			t.Errorf("%s is not in %.3000s", want, out)
		}
	}
}

func TestAFailedWriteLosesNothing(t *testing.T) {
	text := testkit.Skill("a", strings.Repeat("words ", 8000))
	for cause, script := range map[string]string{"no space left": "cat /dev/zero > skills/filler; ", "read-only": "cd ../sealed; "} {
		dir := testkit.Dir(t, map[string]string{"full/.git/HEAD": "", "full/skills/.keep": "", "sealed/.git/HEAD": "", "sealed/skills/a/SKILL.md": text})
		out, _ := commandIn(t, dir, testkit.Program(t, "bwrap"), "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--size", "131072", "--tmpfs", dir+"/full/skills", "sh", "-c",
			"exec 3>&1; cd full; cp -R ../sealed/skills/a skills; "+script+"skillbench domain a voice; echo exit $?; ls -A skills/a; cat skills/a/SKILL.md").CombinedOutput()
		if got := string(out); !regexp.MustCompile(`(?i)skillbench: .*SKILL.md.*`+cause).MatchString(got) || !strings.HasSuffix(got, "exit 1\nSKILL.md\n"+text) {
			t.Errorf("%s: %.500s", cause, got)
		}
	}
}

func TestAKillInMidSaveLeavesOneWholeVersion(t *testing.T) {
	body := strings.Repeat("words\n", 600_000)
	dir := testkit.Dir(t, map[string]string{".git/HEAD": "", "skills/a/SKILL.md": testkit.Skill("a", body)})
	for _, domain := range []string{"voice", "craft", "density"} {
		watcher, err := fsnotify.NewWatcher()
		testkit.Must(t, err)
		testkit.Must(t, watcher.Add(filepath.Join(dir, "skills/a")))
		cmd := commandIn(t, dir, "skillbench", "domain", "a", domain)
		testkit.Must(t, cmd.Start())
		ended := make(chan error)
		go func() { ended <- cmd.Wait() }()
		select {
		case <-watcher.Events: // the first sign of writing
			_ = cmd.Process.Kill()
			t.Log(<-ended)
		case err := <-ended:
			testkit.Must(t, err)
		}
		testkit.Must(t, watcher.Close())
		if got := testkit.Read(t, dir, "skills/a/SKILL.md"); !strings.HasPrefix(got, "---\nname: a") || !strings.Contains(got, body) {
			t.Fatalf("the file has %d bytes", len(got))
		}
	}
}
