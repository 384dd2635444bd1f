package layers

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

func TestEachSystemWatchesWhatItCanAfford(t *testing.T) {
	for _, c := range []struct {
		system        string
		folders, each int
		polls         bool
	}{
		{system: "linux", folders: 10_000, each: 50},
		{system: "windows", folders: 2, each: 1, polls: true},
		{system: "darwin", folders: 300, each: 5},
		{system: "darwin", folders: 1, each: descriptorBudget - 1},
		{system: "darwin", folders: 1, each: descriptorBudget, polls: true},
		{system: "freebsd", folders: 100, each: 100, polls: true},
		{system: "openbsd", folders: descriptorBudget + 1, polls: true},
	} {
		dirs := map[string]bool{}
		for i := range c.folders {
			dirs[fmt.Sprint("/skills/", i)] = true
		}
		if reason := reasonToPoll(c.system, dirs, func(string) int { return c.each }); (reason != "") != c.polls {
			t.Errorf("%+v: the reason to poll is %q", c, reason)
		}
	}
}

func TestTheHomeFolderIsNotWatched(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows watches nothing")
	}
	dir := paths.Real(testkit.Dir(t, map[string]string{"work/skills/a/SKILL.md": testkit.Skill("a", "A."), "home/notes": ""}))
	home := filepath.Join(dir, "home")
	for _, from := range []string{filepath.Join(dir, "work"), home} {
		snapshot, err := Load(Options{Dir: from, Home: home})
		testkit.Must(t, err)
		watcher := Watch(t.Context(), snapshot, 0)
		<-watcher.Updates()
		if watched := watcher.events.WatchList(); slices.Contains(watched, home) || from != home && len(watched) == 0 {
			t.Errorf("from %s, these are watched: %q", from, watched)
		}
	}
}

func TestOnlyNamesThatMatterChangeTheHomeFolder(t *testing.T) {
	dir := paths.Real(testkit.Dir(t, map[string]string{"work/.git/HEAD": "", "home/notes": ""}))
	snapshot, err := Load(Options{Dir: filepath.Join(dir, "work"), Home: filepath.Join(dir, "home")})
	testkit.Must(t, err)
	home := newHomeFolder(filepath.Join(dir, "home"))
	home.follow(snapshot)
	pack := filepath.Join(home.dir, ".claude")
	testkit.Write(t, home.dir, map[string]string{".bash_history": "ls\n", "notes": "more"})
	testkit.Must(t, os.Mkdir(pack, 0o755))
	if changed := home.changes(); !slices.Equal(changed, []string{pack}) {
		t.Errorf("changed: %q", changed)
	}
}
