package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/write/drafts"
)

// terminal is the program in a tmux of its own, in a copy of the examples.
type terminal struct {
	t           *testing.T
	dir, socket string
}

func openTerminal(t *testing.T, env ...string) *terminal {
	testkit.Program(t, "tmux")
	sockets, err := os.MkdirTemp("", "tmux") // short, as a socket's path must be
	testkit.Must(t, err)
	term := &terminal{t, testkit.Dir(t, nil), filepath.Join(sockets, "s")}
	testkit.Must(t, os.CopyFS(term.dir, os.DirFS("../../examples")))
	t.Cleanup(func() {
		_ = exec.Command("tmux", "-S", term.socket, "kill-server").Run()
		_ = os.RemoveAll(sockets)
	})
	term.start(env...)
	return term
}

func (term *terminal) start(env ...string) {
	args := []string{"-u", "-f", os.DevNull, "new-session", "-d", "-x", "100", "-y", "30", "-c", term.dir,
		"env", "-i", "TERM=xterm-256color", "LANG=C.UTF-8", "HOME=" + term.dir + "/home", "PATH=" + os.Getenv("PATH")}
	term.tmux(append(append(args, env...), "sh", "-c", "skillbench; echo exit $?; cat")...)
	term.sees("live")
}

func (term *terminal) tmux(args ...string) string {
	term.t.Helper()
	out, err := exec.Command("tmux", append([]string{"-S", term.socket}, args...)...).CombinedOutput()
	if err != nil {
		term.t.Fatalf("tmux %v: %v: %s", args, err, out)
	}
	return string(out)
}

func (term *terminal) keys(keys ...string) *terminal {
	term.tmux(append([]string{"send-keys", "--"}, keys...)...)
	return term
}

func (term *terminal) sees(text string) *terminal {
	term.t.Helper()
	testkit.Eventually(term.t, func() string {
		if screen := term.tmux("capture-pane", "-p"); !strings.Contains(screen, text) {
			return text + " never appeared on\n" + screen
		}
		return ""
	})
	return term
}

func TestBrowseComposeAndAChangeOnDisk(t *testing.T) {
	term := openTerminal(t, "EDITOR=sh editor.sh")
	term.sees("[Skill: caveman]").keys("w").sees("project beats pack")
	testkit.Write(t, term.dir, map[string]string{"editor.sh": `echo 'Edited outside.' >> "$1"`})
	term.keys("E").sees("caveman changed")
	term.keys("2", "/blog | /caveman").sees("Final output").sees("system 2 · blogger · bundled")
	testkit.Write(t, term.dir, map[string]string{"skillbench.skills/blogger/SKILL.md": testkit.Skill("blogger", "Write in limericks.", "domain: voice")})
	term.sees("blogger now comes from project").sees("Write in limericks.")
	term.keys("Enter", "q").sees("exit 0")
}

func TestNoColor(t *testing.T) {
	colour := regexp.MustCompile(`\x1b\[(\d+;)*[349]\d[;m]`)
	for env, want := range map[string]bool{"NO_COLOR=1": false, "NO_COLOR=yes please": false, "NO_COLOR=": true} {
		term := openTerminal(t, env).keys("f", "f").sees("▌Caveman")
		screen := strings.NewReplacer("\x1b[39m", "", "\x1b[49m", "").Replace(term.tmux("capture-pane", "-p", "-e"))
		if colour.MatchString(screen) != want {
			t.Errorf("with %s, colour is not %v:\n%q", env, want, screen)
		}
	}
}

func TestADraftSurvivesAKilledTerminal(t *testing.T) {
	term := openTerminal(t).keys("e", "C-End", "my last words").sees("my last words")
	testkit.Eventually(t, func() string {
		kept := drafts.Store(filepath.Join(term.dir, "home/.local/state/skillbench/drafts")).All()
		if len(kept) != 1 || !strings.HasSuffix(string(kept[0].Data), "words") {
			return "no draft was kept"
		}
		return ""
	})
	term.tmux("kill-server")
	term.socket += "2"
	term.start()
	term.sees("Unsaved edits were found").keys("r").sees("unsaved").keys("C-s", "Escape").sees("2 other copies")
	if text := testkit.Read(t, term.dir, "skillbench.skills/caveman/SKILL.md"); !strings.HasSuffix(text, "\nmy last words") {
		t.Errorf("the file holds %q", text)
	}
}

func TestTheTourOfTheReadmeCanBePlayed(t *testing.T) {
	testkit.Program(t, "tmux")
	testkit.Program(t, "git")
	if output, err := exec.Command(testkit.Program(t, "bash"), "../../.ci/record", "--check").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
