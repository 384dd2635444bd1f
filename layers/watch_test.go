package layers_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

// describe prints all that a snapshot's headers hold.
func describe(s *layers.Snapshot) string {
	var out strings.Builder
	for _, entry := range s.Entries() {
		for _, c := range entry.Copies() {
			fmt.Fprintln(&out, c.Skill.Name, c.Skill.Plugin, c.Layer, c.Skill.Path, c.Skill.Size, c.Skill.Description)
		}
		fmt.Fprintln(&out, entry.Places)
	}
	fmt.Fprintln(&out, s.Roots(), s.Diagnostics())
	return out.String()
}

// follow watches, and returns a function that waits until the watcher agrees with a fresh load.
func follow(t *testing.T, options layers.Options, poll time.Duration) (settle func(step string) *layers.Snapshot) {
	watcher := layers.Watch(t.Context(), load(t, options), poll)
	first := <-watcher.Updates()
	if (first.Polling != "") != (poll > 0 || runtime.GOOS == "windows") {
		t.Fatalf("polling: %q", first.Polling)
	}
	var latest atomic.Pointer[layers.Snapshot]
	latest.Store(first.Snapshot)
	go func() {
		for update := range watcher.Updates() {
			latest.Store(update.Snapshot)
		}
	}()
	return func(step string) *layers.Snapshot {
		t.Helper()
		want := describe(load(t, options))
		testkit.Eventually(t, func() string {
			if got := describe(latest.Load()); got != want {
				return fmt.Sprintf("after %s the watcher has\n%s\nbut a fresh load\n%s", step, got, want)
			}
			return ""
		})
		return latest.Load()
	}
}

func TestWatchFollowsEveryKindOfChange(t *testing.T) {
	for _, poll := range []time.Duration{0, 10 * time.Millisecond} {
		dir := testkit.Dir(t, map[string]string{"w/.git/HEAD": "", "home/f": "", "dotfiles/linked/SKILL.md": skill("linked", "1"), "dotfiles/file/SKILL.md": skill("file", "1")})
		settle := follow(t, layers.Options{Dir: dir + "/w", Home: dir + "/home"}, poll)
		write := func(path, text string) func() {
			return func() { testkit.Write(t, dir, map[string]string{path: text}) }
		}
		move := func(from, to string) func() {
			return func() { testkit.Must(t, os.Rename(filepath.Join(dir, from), filepath.Join(dir, to))) }
		}
		remove := func(path string) func() { return func() { testkit.Must(t, os.RemoveAll(filepath.Join(dir, path))) } }
		const skills = "w/.claude/skills/"
		previous := settle("the start")
		for _, step := range []struct {
			name, news string
			do         []func()
		}{
			{"a first skill in an empty folder", "first was added to project", []func(){write("w/first/SKILL.md", skill("first", "1"))}},
			{"a layer that appears", "caveman now comes from project", []func(){write(skills+"caveman/SKILL.md", skill("caveman", "1"))}},
			{"a save", "caveman changed", []func(){write(skills+"caveman/SKILL.md", skill("caveman", "22"))}},
			{"a rename-save", "caveman changed", []func(){write(skills+"caveman/tmp", skill("caveman", "333")), move(skills+"caveman/tmp", skills+"caveman/SKILL.md")}},
			{"a broken save", "caveman is now broken", []func(){write(skills+"caveman/SKILL.md", "---\nname: caveman\n---\n")}},
			{"a renamed folder", "caveman has moved", []func(){move(skills+"caveman", skills+"moved")}},
			{"a save in it", "moved was added to project", []func(){write(skills+"moved/SKILL.md", skill("moved", "1"))}},
			{"a linked folder", "linked was added to project", []func(){write(skills+"linked", "-> "+dir+"/dotfiles/linked")}},
			{"a save behind the link", "linked changed", []func(){write("dotfiles/linked/SKILL.md", skill("linked", "22"))}},
			{"a linked file", "file was added to project", []func(){write(skills+"file/SKILL.md", "-> "+dir+"/dotfiles/file/SKILL.md")}},
			{"a save of its target", "file changed", []func(){write("dotfiles/file/SKILL.md", skill("file", "22"))}},
			{"a target that goes", "linked was removed", []func(){remove("dotfiles/linked")}},
			{"and comes back", "linked was added to project", []func(){write("dotfiles/linked/SKILL.md", skill("linked", "1"))}},
			{"a home pack", "painter now comes from home folder", []func(){write("home/.agents/skills/painter/SKILL.md", skill("painter", "1"))}},
			{"a swapped parent", "moved changed", []func(){write("next/skills/moved/SKILL.md", skill("moved", "22")), move("w/.claude", "old"), move("next", "w/.claude")}},
			{"a save after the swap", "moved changed", []func(){write(skills+"moved/SKILL.md", skill("moved", "333"))}},
			{"a skill deep in the repository", "deep was added to project", []func(){write("w/kit/skills/deep/SKILL.md", skill("deep", "1"))}},
			{"a plugin around it", "deep is now shipped by kit", []func(){write("w/kit/.claude-plugin/plugin.json", `{"name": "kit"}`)}},
			{"a new name for the plugin", "deep is now shipped by set", []func(){write("w/kit/.claude-plugin/plugin.json", `{"name": "set" }`)}},
			{"a command", "go was added to project", []func(){write("w/kit/commands/go.md", "Go.")}},
			{"a second command", "stop was added to project", []func(){write("w/kit/commands/stop.md", "Stop.")}},
			{"a save of it", "stop changed", []func(){write("w/kit/commands/stop.md", "Stop now.")}},
			{"an identical copy", "", []func(){write(skills+"deep/SKILL.md", skill("deep", "1"))}},
			{"a copy that drifts", "set:deep was added to project", []func(){write(skills+"deep/SKILL.md", skill("deep", "22"))}},
			{"an ignore file", "stop was removed", []func(){write("w/.gitignore", "kit/\n")}},
			{"an installed plugin", "tool was added to home folder", []func(){
				write("home/cache/skills/tool/SKILL.md", skill("tool", "1")),
				write("home/.claude/plugins/installed_plugins.json", `{"plugins": {"box@shop": [{"installPath": "`+filepath.ToSlash(dir)+`/home/cache"}]}}`),
				write("home/.claude/settings.json", `{"enabledPlugins": {"box@shop": true}}`),
			}},
			{"which the project turns off", "tool was removed", []func(){write("w/.claude/settings.json", `{"enabledPlugins": {"box@shop": false}}`)}},
			{"a manifest", "moved was removed", []func(){write("w/skillbench.yaml", "skills: true\n")}},
			{"a change to it", "moved was added to pack", []func(){write("w/skillbench.yaml", "skills: [true, .claude/skills]\n")}},
			{"a deletion", "moved was removed", []func(){remove(skills + "moved")}},
		} {
			concernsLink := strings.HasPrefix(step.news, "linked ") || strings.HasPrefix(step.news, "file ")
			if concernsLink && !testkit.HasLinks() {
				continue
			}
			for _, do := range step.do {
				do()
			}
			now := settle(step.name)
			if changes := fmt.Sprint(now.ChangesSince(previous)); !strings.Contains(changes, step.news) {
				t.Errorf("%s: got the news %s, want %q", step.name, changes, step.news)
			}
			previous = now
		}
	}
}

func TestWatchEndsEqualToAFreshLoadAfterChaos(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{"skills/keep/SKILL.md": skill("keep", "")})
	settle := follow(t, layers.Options{Dir: dir, Home: dir + "/home", NoBundled: true}, 0)
	random := rand.New(rand.NewPCG(1, 2))
	folder := func() string {
		return filepath.Join(dir, "skills", []string{"a", "b", "a/c", "b/c", "a/c/d", "e"}[random.IntN(6)])
	}
	for round := range 30 {
		for range 8 {
			switch random.IntN(4) {
			case 0:
				_ = os.RemoveAll(folder())
			case 1:
				_ = os.Rename(folder(), folder())
			default:
				testkit.Write(t, folder(), map[string]string{"SKILL.md": skill(fmt.Sprint("n", random.IntN(3)), strings.Repeat("x", random.IntN(500)))})
			}
		}
		settle(fmt.Sprint("round ", round))
	}
}

func TestWatchFollowsGitBranches(t *testing.T) {
	dir, program := t.TempDir(), testkit.Program(t, "git")
	git := func(args string) {
		cmd := exec.Command(program, strings.Fields("-c user.name=test -c user.email=test@example.com "+args)...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir + "/home", "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %s", args, out)
		}
	}
	git("init")
	for branch, folder := range []string{"skills", "skills/nested", "packs", "docs"} {
		git(fmt.Sprint("switch --orphan b", branch))
		for i := range 20 {
			testkit.Write(t, dir, map[string]string{fmt.Sprintf("%s/s%d/SKILL.md", folder, i+5*branch): skill(fmt.Sprint("s", i), strings.Repeat("x", branch))})
		}
		if folder == "packs" {
			testkit.Write(t, dir, map[string]string{"skillbench.yaml": "skills: [packs]"})
		}
		git("add .")
		git("commit -m branch")
	}
	settle := follow(t, layers.Options{Dir: dir, Home: dir + "/home", NoBundled: true}, 0)
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 16 {
		for range 1 + round%3 {
			git(fmt.Sprint("switch b", random.IntN(4)))
		}
		settle(fmt.Sprint("round ", round))
	}
}

func TestWatchFollowsAProjectInTheHomeFolder(t *testing.T) {
	home := testkit.Dir(t, map[string]string{"notes.txt": ""})
	settle := follow(t, layers.Options{Dir: home, Home: home, NoBundled: true}, 0)
	for _, files := range []map[string]string{
		{"flat.md": skill("flat", "1")},
		{"flat.md": skill("flat", "22")},
		{"folder/SKILL.md": skill("folder", "1")},
		{".claude/skills/own/SKILL.md": skill("own", "1")},
		{"skillbench.yaml": "skills: [.]\n"},
	} {
		testkit.Write(t, home, files)
		settle(fmt.Sprint("writing ", files))
	}
	testkit.Must(t, os.Remove(filepath.Join(home, "flat.md")))
	if settle("a deletion").Entry("flat") != nil {
		t.Error("the deleted skill is still there")
	}
}
