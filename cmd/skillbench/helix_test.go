package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
)

// TestHelix sets Helix up with the lines of the manual, and renames a skill whose files have unsaved text.
func TestHelix(t *testing.T) {
	helix := testkit.Program(t, "hx")
	testkit.Program(t, "tmux")
	manual := testkit.Read(t, "../../docs/editors.md")
	dir := testkit.Dir(t, map[string]string{
		"home/.config/helix/languages.toml": regexp.MustCompile("(?s)```toml\n(.*?)```").FindStringSubmatch(manual)[1],
		"work/.git/HEAD":                    "",
		"work/skills/alpha/SKILL.md":        testkit.Skill("alpha", "Read [this](gone.md)."),
		"work/skills/alpha/notes.md":        "Run /alpha again.\n",
		"work/skills/beta/SKILL.md":         testkit.Skill("beta", "Run /alpha first."),
	})
	sockets, err := os.MkdirTemp("", "tmux") // short, as a socket's path must be
	testkit.Must(t, err)
	term := &terminal{t: t, dir: dir + "/work", socket: filepath.Join(sockets, "s")}
	t.Cleanup(func() {
		_ = exec.Command("tmux", "-S", term.socket, "kill-server").Run()
		_ = os.RemoveAll(sockets)
	})
	term.tmux("-u", "-f", os.DevNull, "new-session", "-d", "-x", "160", "-y", "30", "-c", term.dir,
		"env", "-i", "TERM=xterm-256color", "LANG=C.UTF-8", "HOME="+dir+"/home", "PATH="+os.Getenv("PATH"),
		"sh", "-c", `"$0" skills/alpha/SKILL.md; echo exit $?; cat`, helix)

	term.sees("●").keys("ge", "o", "Unsaved words.").sees("Unsaved words.").keys("Escape").sees("NOR")
	term.keys(":open skills/beta/SKILL.md", "Enter").sees("name: beta").keys("ga").sees("name: alpha")
	term.keys("Space", "a").sees("Show the exact text of alpha").keys("Enter").sees("[Skill: alpha]")
	term.keys("ga").sees("name: alpha").keys("2G", "gl", "Space", "r").sees("rename-to:")
	term.keys("C-u", "omega", "Enter").sees("skills/omega/SKILL.md")
	term.keys(":wqa", "Enter").sees("exit 0")

	for file, want := range map[string][]string{
		"omega/SKILL.md": {"name: omega\n", "Unsaved words."},
		"omega/notes.md": {"/omega"},
		"beta/SKILL.md":  {"/omega"},
	} {
		for _, part := range want {
			if got := testkit.Read(t, term.dir, "skills", file); !strings.Contains(got, part) {
				t.Errorf("%s lacks %q:\n%s", file, part, got)
			}
		}
	}
	if left, _ := os.ReadDir(term.dir + "/skills"); len(left) != 2 {
		t.Errorf("the folder of skills holds %v", left)
	}
}
