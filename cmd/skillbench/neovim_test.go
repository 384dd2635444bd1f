package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"skillbench/internal/dev/testkit"
)

// TestNeovim sets Neovim up with the lines of the manual, and has it use each feature of the language server.
func TestNeovim(t *testing.T) {
	nvim := testkit.Program(t, "nvim")
	manual := testkit.Read(t, "../../docs/editors.md")
	dir := testkit.Dir(t, map[string]string{
		"home/init.lua":                      regexp.MustCompile("(?s)```lua\n(.*?)```").FindStringSubmatch(manual)[1],
		"my work/.git/HEAD":                  "",
		"my work/README.md":                  "See [this](gone.md).\n",
		"my work/skills/take-notes/SKILL.md": testkit.Skill("take-notes", "Take notes."),
		"my work/skills/report/SKILL.md": "---\r\nname: report\r\ndescription: Writes reports. Use when: asked for one.\r\n" +
			"---\r\n\r\n😀 Run /take-notes first.\r\n",
	})
	script, err := filepath.Abs("testdata/neovim.lua")
	testkit.Must(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, nvim, "--headless", "-u", dir+"/home/init.lua", "-i", "NONE", "-n", "-l", script)
	cmd.Dir = dir + "/my work"
	cmd.Env = []string{"HOME=" + dir + "/home", "PATH=" + os.Getenv("PATH")}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}

	want := "---\r\nname: report\r\ndescription: \"Writes reports. Use when: asked for one.\"\r\n" +
		"---\r\n\r\n😀 Run /jot-down first.\r\n"
	if got := testkit.Read(t, cmd.Dir, "skills/report/SKILL.md"); got != want {
		t.Errorf("the caller is\n%q, want\n%q", got, want)
	}
	renamed := regexp.MustCompile("(?ms)^name: jot-down$.*^Unsaved words")
	if got := testkit.Read(t, cmd.Dir, "skills/jot-down/SKILL.md"); !renamed.MatchString(got) {
		t.Errorf("the renamed skill is\n%s", got)
	}
	if left, _ := os.ReadDir(cmd.Dir + "/skills"); len(left) != 2 {
		t.Errorf("the folder of skills holds %v", left)
	}
}
