package changeset

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"skillbench/internal/base/paths"
	"skillbench/internal/dev/testkit"
)

// state is the scene's contents with their modes.
func (s scene) state(t *testing.T) map[string]string {
	found := s.contents(t)
	for name := range found {
		info, err := os.Lstat(s.at(name))
		testkit.Must(t, err)
		found[name] += " " + info.Mode().String()
	}
	return found
}

func (s scene) expect(t *testing.T, want map[string]string, when string) {
	t.Helper()
	if got := s.state(t); !maps.Equal(got, want) {
		t.Fatalf("%s:\n got %v\nwant %v", when, got, want)
	}
}

func last(getenv func(string) string, isUndo bool) (Past, bool) {
	for past := range History(getenv) {
		if past.IsUndo == isUndo {
			return past, true
		}
	}
	return Past{}, false
}

// randomSet has up to four steps of any kind, of which the later ones may work on what the earlier ones make.
func (s scene) randomSet(t *testing.T, random *rand.Rand) *Set {
	names := append(slices.Sorted(maps.Keys(s.contents(t))), "a/missing")
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, "/") }) // A disk stays.
	known := func() string { return s.at(names[random.IntN(len(names))]) }
	fresh := func() string {
		folder := []string{"a", "b", "a/new", "b/.skillbench-bases/deep"}[random.IntN(4)]
		names = append(names, fmt.Sprintf("%s/n%d", folder, random.Uint32()))
		return s.at(names[len(names)-1])
	}
	set := &Set{Title: "a random write"}
	for range 1 + random.IntN(4) {
		data, mode := fmt.Appendf(nil, "%d\xff\r\n", random.Int()), []fs.FileMode{0o600, 0o644, 0o755}[random.IntN(3)]
		switch path := known(); random.IntN(10) {
		case 0:
			set.Create(fresh(), data, mode)
		case 1:
			set.CreateFolder(fresh(), []File{{Path: "x/y.md", Data: data, Mode: mode}})
		case 2:
			set.Write(path, data, mode)
		case 3:
			was, _ := os.ReadFile(path) // The step fails for what is no file.
			set.Replace(path, was, data)
		case 4:
			set.Update(path, func(old []byte) ([]byte, error) { return slices.Concat(old, data), nil })
		case 5:
			set.Link(fresh(), path)
		case 6:
			set.Copy(path, fresh())
		case 7:
			set.Move(path, fresh())
		case 8:
			set.Remove(path)
		case 9:
			set.Remove(path)
			set.Prune(filepath.Dir(path), path[:len(s.at("a"))])
		}
	}
	return set
}

// writeAtRandom returns the states of the scene, from the first to the one after the last write of the history.
func (s scene) writeAtRandom(t *testing.T, random *rand.Rand) []map[string]string {
	testkit.Must(t, os.Chmod(s.at("a/old/deep"), 0o700))
	states := []map[string]string{s.state(t)}
	for range 6 {
		err := s.randomSet(t, random).Apply(s.getenv)
		if len(slices.Collect(History(s.getenv))) < len(states) {
			s.expect(t, states[len(states)-1], fmt.Sprint("a write is not in the history, with the error ", err))
			continue
		}
		states = append(states, s.state(t))
	}
	return states
}

func TestRandomWritesAreUndoneAndRedoneExactly(t *testing.T) {
	writes := 0
	for seed := range uint64(15) {
		refuseRenames(t, refusals[[]string{"one disk", "two disks", "an overlay"}[seed%3]])
		s := newScene(t)
		states := s.writeAtRandom(t, rand.New(rand.NewPCG(seed, 1)))
		writes += len(states) - 1
		step := func(isRedo bool, want map[string]string) {
			past, _ := last(s.getenv, isRedo)
			when := fmt.Sprintf("seed %d, redo %v", seed, isRedo)
			if err := past.TakeBack(); err != nil {
				t.Fatalf("%s: %v", when, err)
			}
			s.expect(t, want, when)
		}
		for _, want := range slices.Backward(states[:len(states)-1]) {
			step(false, want)
		}
		for _, want := range states[1:] {
			step(true, want)
		}
	}
	if writes < 30 {
		t.Errorf("only %d writes were made", writes)
	}
}

func TestNoUndoLosesAnEditMadeSince(t *testing.T) {
	refused := 0
	for seed := range uint64(15) {
		s, random := newScene(t), rand.New(rand.NewPCG(seed, 2))
		s.writeAtRandom(t, random)
		contents, edits := s.contents(t), map[string]string{}
		for _, name := range slices.Sorted(maps.Keys(contents)) {
			if strings.HasPrefix(contents[name], "-> ") || random.IntN(4) > 0 {
				continue
			}
			if contents[name] == "/" {
				name += "/mine.md"
			}
			edits[name] = "my edit of " + name
			testkit.Must(t, os.WriteFile(s.at(name), []byte(edits[name]), 0o644))
		}
		for past := range History(s.getenv) {
			before := s.state(t)
			if err := past.TakeBack(); err != nil {
				refused++
				s.expect(t, before, fmt.Sprintf("seed %d, after the refusal %v", seed, err))
				testkit.Must(t, past.Forget())
			}
		}
		after := s.contents(t)
		for name, text := range edits {
			if after[name] != text {
				t.Fatalf("seed %d: %s holds %q", seed, name, after[name])
			}
		}
	}
	if refused < 5 {
		t.Errorf("only %d undos were refused", refused)
	}
}

func TestAnUndoThatIsKilledIsWholeOrCanBeTriedAgain(t *testing.T) {
	for n, stopped := 0, true; stopped; n += 7 {
		s := newScene(t)
		start := s.state(t)
		testkit.Must(t, s.everyStep().Apply(s.getenv))
		past, _ := last(s.getenv, false)
		stopped = stopAt(n, true, func() { testkit.Must(t, past.TakeBack()) })
		Recover(s.getenv, s.dir)
		if past, isLeft := last(s.getenv, false); isLeft {
			testkit.Must(t, past.TakeBack())
		}
		s.expect(t, start, fmt.Sprint("killed at ", n))
	}
}

func TestTheHistoryIsPrivateBoundedAndOfOneProject(t *testing.T) {
	s := newScene(t)
	inA, inB := InProject(s.getenv, s.at("a")), InProject(s.getenv, s.at("b"))
	records := recordsOf(s.getenv)
	write := func(set Set) {
		set.Update(s.at("b/kept.md"), func(old []byte) ([]byte, error) { return append(old, '!'), nil })
		testkit.Must(t, set.Apply(inA))
	}
	write(Set{Title: "first"})
	write(Set{SkipsHistory: true})
	if len(slices.Collect(History(inA))) != 1 || len(slices.Collect(History(inB))) != 0 {
		t.Error("the history should have one write, in the project from which it was made")
	}
	for _, path := range []string{records.Dir, records.Path("000000000001")} {
		if info, err := os.Stat(path); err != nil || info.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is not private: %v", path, err)
		}
	}
	for n := 2; n <= mostRecords; n++ {
		testkit.Must(t, os.WriteFile(records.Path(fmt.Sprintf("%012d", n)), nil, 0o600))
	}
	write(Set{Title: "second"})
	if kept := slices.Collect(History(inA)); len(records.List("")) != mostRecords || len(kept) != 1 || kept[0].Title != "second" {
		t.Errorf("%d records are kept", len(records.List("")))
	}
	testkit.Must(t, os.Truncate(records.Path(fmt.Sprintf("%012d", mostRecords)), mostBytes))
	write(Set{Title: "third"})
	if len(records.List("")) != 2 {
		t.Errorf("%d records are kept past the limit of size", len(records.List("")))
	}
}

func TestAWriteTooLargeToKeepSaysSo(t *testing.T) {
	s := newScene(t)
	testkit.Must(t, os.Truncate(s.at("a/note.md"), largestWrite+1))
	var set Set
	set.Remove(s.at("a/note.md"))
	testkit.Must(t, set.Apply(s.getenv))
	if past, _ := last(s.getenv, false); !strings.Contains(past.Obstacle(), "64 MB") || past.TakeBack() == nil {
		t.Errorf("the obstacle is %q", past.Obstacle())
	}
}

func TestAHistoryOfTheFirstVersionIsUndone(t *testing.T) {
	dir := paths.Real(testkit.Dir(t, map[string]string{"b/SKILL.md": "new", "made/note.md": "new"}))
	// The paths of a record are in base64, and the folder is known only now.
	literal := regexp.MustCompile(`TOP[^"]*`).ReplaceAllStringFunc(testkit.Read(t, "testdata/history-v1.json"), func(path string) string {
		return base64.StdEncoding.EncodeToString([]byte(filepath.Join(dir, path[len("TOP"):])))
	})
	s := scene{dir: dir, home: testkit.Dir(t, map[string]string{".local/state/skillbench/history/000000000001.json": literal})}
	past, _ := last(InProject(s.getenv, dir), false)
	testkit.Must(t, past.TakeBack())
	want := map[string]string{"a": "/", "a/SKILL.md": "old", "pruned": "/", "pruned/gone.md": "old"}
	if got := s.contents(t); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAHomeFolderThatIsARepositoryIsNoProject(t *testing.T) {
	home := testkit.Dir(t, map[string]string{".git/HEAD": "", "one/note.md": "", "two/note.md": ""})
	s := scene{dir: home, home: home}
	inOne, inTwo := InProject(s.getenv, s.at("one")), InProject(s.getenv, s.at("two"))
	var set Set
	set.Create(s.at("one/new.md"), nil, 0o644)
	testkit.Must(t, set.Apply(inOne))
	if len(slices.Collect(History(inOne))) != 1 || len(slices.Collect(History(inTwo))) != 0 {
		t.Error("the write should be in the history of its own folder alone")
	}
}

func TestNoUndoReachesThroughAFolderThatHasBecomeALink(t *testing.T) {
	for name, write := range map[string]func(set *Set, s scene){
		"create":  func(set *Set, s scene) { set.Create(s.at("a/made.md"), nil, 0o644) },
		"replace": func(set *Set, s scene) { set.Write(s.at("a/note.md"), []byte("new"), 0o644) },
		"remove":  func(set *Set, s scene) { set.Remove(s.at("a/note.md")) },
	} {
		s, set := newScene(t), new(Set)
		write(set, s)
		testkit.Must(t, set.Apply(s.getenv))
		testkit.Must(t, os.Rename(s.at("a"), s.at("shared")))
		testkit.Must(t, os.Symlink("shared", s.at("a")))
		before := s.state(t)
		past, _ := last(s.getenv, false)
		if err := past.TakeBack(); err == nil || !strings.Contains(err.Error(), "behind a link") {
			t.Errorf("%s: got %v", name, err)
		}
		s.expect(t, before, name)
	}
}

func TestTheHistoryKeepsOnlyTheChangedPartOfSettings(t *testing.T) {
	const settings = `{"env": {"DB": "hunter2"}, "off": [%s], "token": "hunter3"}`
	s := scene{dir: testkit.Dir(t, map[string]string{"settings.json": fmt.Sprintf(settings, `"a"`)}), home: t.TempDir()}
	var set Set
	set.Write(s.at("settings.json"), fmt.Appendf(nil, settings, `"a", "a"`), 0o644)
	testkit.Must(t, set.Apply(s.getenv))
	for i, want := range []string{`"a"`, `"a", "a"`} {
		past, _ := last(s.getenv, i == 1)
		if step := past.record.Steps[0]; strings.Contains(string(step.Old)+string(step.New), "hunter") {
			t.Errorf("the history holds %q and %q", step.Old, step.New)
		}
		testkit.Must(t, past.TakeBack())
		if got := testkit.Read(t, s.at("settings.json")); got != fmt.Sprintf(settings, want) {
			t.Errorf("the file holds %s", got)
		}
	}
}

func TestAWriteThatNeedsTheHistoryIsRefusedIfItCannotBeKept(t *testing.T) {
	tooLarge, blocked := newScene(t), newScene(t)
	testkit.Must(t, os.Truncate(tooLarge.at("a/note.md"), largestWrite+1))
	testkit.Write(t, blocked.home, map[string]string{".local/state/skillbench/history": "a file is in the way"})
	for _, s := range []scene{tooLarge, blocked} {
		set := Set{NeedsHistory: true}
		set.Remove(s.at("a/note.md"))
		if err := set.Apply(s.getenv); err == nil || !paths.Exists(s.at("a/note.md")) {
			t.Errorf("the file should stay, and the error is %v", err)
		}
	}
}
