package changeset

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
)

// scene is a folder with two "disks", a and b, and a home for the journal.
type scene struct{ dir, home string }

func newScene(t *testing.T) scene {
	s := scene{dir: t.TempDir(), home: t.TempDir()}
	for _, path := range []string{"a/skill/SKILL.md", "a/skill/.git/HEAD", "a/old/deep/gone.md", "a/note.md", "b/kept.md"} {
		testkit.Must(t, os.MkdirAll(filepath.Dir(s.at(path)), 0o755))
		testkit.Must(t, os.WriteFile(s.at(path), []byte(path), 0o644))
	}
	testkit.Write(t, s.dir, testkit.OptionalLinks(map[string]string{"a/skill/link": "-> SKILL.md"}))
	return s
}

func (s scene) at(path string) string { return filepath.Join(s.dir, path) }

func (s scene) getenv(name string) string { return map[string]string{"HOME": s.home}[name] }

// everyStep uses each kind of step, some on what an earlier one made.
func (s scene) everyStep() *Set {
	set := &Set{Title: "the test"}
	set.Replace(s.at("a/skill/SKILL.md"), []byte("a/skill/SKILL.md"), []byte("edited"))
	set.Move(s.at("a/skill"), s.at("b/pack/skill"))
	set.Write(s.at("b/pack/skill/new.md"), []byte("new"), 0o644)
	set.Write(s.at("b/kept.md"), []byte("written"), 0o644)
	set.Copy(s.at("a/note.md"), s.at("b/note.md"))
	set.Remove(s.at("a/note.md"))
	if testkit.HasLinks() {
		set.Link(s.at("a/note.md"), "../b/note.md")
	}
	set.CreateFolder(s.at("a/made"), []File{{Path: "x/y.md", Data: []byte("y"), Mode: 0o644}})
	set.Remove(s.at("a/old/deep/gone.md"))
	set.Prune(s.at("a/old/deep"), s.at("a"))
	return set
}

var afterEveryStep = testkit.OptionalLinks(map[string]string{
	"a": "/", "a/note.md": "-> ../b/note.md", "a/made": "/", "a/made/x": "/", "a/made/x/y.md": "y",
	"b": "/", "b/kept.md": "written", "b/note.md": "a/note.md", "b/pack": "/", "b/pack/skill": "/",
	"b/pack/skill/SKILL.md": "edited", "b/pack/skill/new.md": "new", "b/pack/skill/link": "-> SKILL.md",
	"b/pack/skill/.git": "/", "b/pack/skill/.git/HEAD": "a/skill/.git/HEAD",
})

func (s scene) contents(t *testing.T) map[string]string {
	found := map[string]string{}
	testkit.Must(t, filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == s.dir {
			return err
		}
		name := filepath.ToSlash(path[len(s.dir)+1:])
		if target, err := os.Readlink(path); err == nil {
			found[name] = "-> " + filepath.ToSlash(target)
		} else if entry.IsDir() {
			found[name] = "/"
		} else {
			data, _ := os.ReadFile(path)
			found[name] = string(data)
		}
		return nil
	}))
	return found
}

var errStop = errors.New("stopped")

// stopAt runs work, and stops it at its nth checkpoint: with an error, or dead as by a kill.
func stopAt(n int, kill bool, work func()) (stopped bool) {
	saved := Checkpoint
	defer func() {
		Checkpoint = saved
		if cause := recover(); cause != nil && !stopped {
			panic(cause)
		}
	}()
	Checkpoint = func() error {
		if n--; n != -1 {
			return nil
		}
		stopped = true
		if kill {
			panic(errStop)
		}
		return errStop
	}
	work()
	return stopped
}

// refusals say which renames a kind of file system refuses as crossing devices.
var refusals = map[string]func(from, to string) bool{
	"one disk":  func(_, _ string) bool { return false },
	"two disks": func(from, to string) bool { return strings.Contains(from, "/a/") != strings.Contains(to, "/a/") },
	"an overlay": func(from, _ string) bool {
		return isFolder(from) && (strings.HasSuffix(from, "/a/skill") || strings.HasSuffix(from, "/a/skill/.git"))
	},
}

func refuseRenames(t *testing.T, refuses func(from, to string) bool) {
	t.Cleanup(func() { rename = os.Rename })
	rename = func(from, to string) error {
		if refuses(filepath.ToSlash(from), filepath.ToSlash(to)) {
			return &os.LinkError{Op: "rename", Old: from, New: to, Err: syscall.EXDEV}
		}
		return os.Rename(from, to)
	}
}

func TestAnOperationStoppedAtAnyPointIsWholeOrUndone(t *testing.T) {
	for name, refuses := range refusals {
		for _, kill := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s, kill %v", name, kill), func(t *testing.T) {
				refuseRenames(t, refuses)
				s := newScene(t)
				before := s.contents(t)
				for n, stopped := 0, true; stopped; n += testkit.Stride() {
					var err error
					stopped = stopAt(n, kill, func() { err = s.everyStep().Apply(s.getenv) })
					if err != nil && !maps.Equal(s.contents(t), before) {
						t.Fatalf("point %d: %v left %v", n, err, s.contents(t))
					}
					Recover(s.getenv)
					switch now := s.contents(t); {
					case maps.Equal(now, afterEveryStep):
						s = newScene(t)
					case !stopped || !maps.Equal(now, before):
						t.Fatalf("point %d: %v left %v", n, err, now)
					}
					if notes := Recover(s.getenv); notes != nil {
						t.Fatalf("point %d: a journal is left: %v", n, notes)
					}
				}
			})
		}
	}
}

// killBeforeCommit leaves every step taken, and the journal open.
func killBeforeCommit(s scene) {
	set := s.everyStep()
	set.steps = append(set.steps, func(*journal) error {
		Checkpoint = func() error { panic(errStop) }
		return nil
	})
	saved := Checkpoint
	defer func() { Checkpoint, _ = saved, recover() }()
	_ = set.Apply(s.getenv)
}

func TestARecoveryKilledAtAnyPointGoesOn(t *testing.T) {
	refuseRenames(t, refusals["two disks"])
	s := newScene(t)
	before := s.contents(t)
	for n, stopped := 0, true; stopped; n += testkit.Stride() {
		killBeforeCommit(s)
		stopped = stopAt(n, true, func() { Recover(s.getenv) })
		Recover(s.getenv)
		if now := s.contents(t); !maps.Equal(now, before) {
			t.Fatalf("point %d left %v", n, now)
		}
	}
}

func TestRecoveryKeepsEditsMadeAfterTheKill(t *testing.T) {
	refuseRenames(t, refusals["two disks"])
	s := newScene(t)
	killBeforeCommit(s)
	edited := []string{"b/kept.md", "b/note.md", "b/pack/skill/SKILL.md", "a/made/x/y.md"}
	for _, path := range edited {
		testkit.Must(t, os.WriteFile(s.at(path), []byte("later"), 0o644))
	}
	notes := Recover(s.getenv)
	want := "the test was interrupted, and is now undone in " + s.at("a/made")
	if len(notes) != 1+len(edited) || !strings.HasPrefix(notes[0], want) {
		t.Errorf("the user is told %q", notes)
	}
	now := s.contents(t)
	for _, path := range edited {
		if now[path] != "later" {
			t.Errorf("%s holds %q", path, now[path])
		}
	}
}

func TestRefusedStepsChangeNothing(t *testing.T) {
	s := newScene(t)
	inside := "a/skill/pack/skill"
	if testkit.HasLinks() {
		testkit.Symlink(t, s.at("a/skill"), s.at("b/alias"))
		inside = "b/alias/pack/skill"
	}
	before := s.contents(t)
	for want, add := range map[string]func(*Set){
		"exists already":            func(set *Set) { set.Move(s.at("a/note.md"), s.at("b/kept.md")) },
		"never overwritten":         func(set *Set) { set.Create(s.at("b/kept.md"), nil, 0o644) },
		"lies inside it":            func(set *Set) { set.Move(s.at("a/skill"), s.at(inside)) },
		"is not a folder":           func(set *Set) { set.Write(s.at("b/kept.md/x"), nil, 0o644) },
		textfile.ErrChanged.Error(): func(set *Set) { set.Replace(s.at("b/kept.md"), []byte("other"), nil) },
	} {
		var set Set
		set.Write(s.at("c/first.md"), nil, 0o644)
		add(&set)
		// Without a home there is no journal, and a failure is undone all the same.
		if err := set.Apply(func(string) string { return "" }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
		if now := s.contents(t); !maps.Equal(now, before) {
			t.Errorf("%s left %v", want, now)
		}
	}
}

func TestRecoveryKeepsToItsProjectAndPendingChangesNothing(t *testing.T) {
	s := newScene(t)
	before := s.contents(t)
	t.Chdir(s.dir)
	killBeforeCommit(s)
	killed := s.contents(t)
	if notes := Pending(s.getenv); len(notes) != 1 || !strings.Contains(notes[0], s.at("b/kept.md")) {
		t.Errorf("the user is told %q", notes)
	}
	t.Chdir(t.TempDir())
	var other Set
	other.Write("other.md", nil, 0o644)
	testkit.Must(t, other.Apply(s.getenv))
	if notes := append(Pending(s.getenv), Recover(s.getenv)...); notes != nil || !maps.Equal(s.contents(t), killed) {
		t.Fatalf("another project is told %q, and leaves %v", notes, s.contents(t))
	}
	if Recover(s.getenv, s.dir); !maps.Equal(s.contents(t), before) {
		t.Errorf("naming the project leaves %v", s.contents(t))
	}
}

func TestRecoveryKeepsWhatWasCommittedSince(t *testing.T) {
	s := newScene(t)
	testkit.Write(t, s.dir, map[string]string{".git/logs/HEAD": ""})
	killBeforeCommit(s)
	later := time.Now().Add(time.Minute)
	testkit.Must(t, os.Chtimes(s.at(".git/logs/HEAD"), later, later))
	committed := s.contents(t)
	notes := Recover(s.getenv, s.dir)
	if !maps.Equal(s.contents(t), committed) || len(notes) == 0 || !strings.Contains(notes[0], "is not undone") {
		t.Errorf("the user is told %q, and has %v", notes, s.contents(t))
	}
	if notes := Pending(s.getenv, s.dir); notes != nil {
		t.Errorf("the journal is left: %q", notes)
	}
}

func TestAJournalWithoutItsFolderIsFoundByItsFiles(t *testing.T) {
	s := newScene(t)
	path := base64.StdEncoding.EncodeToString([]byte(s.at("b/kept.md")))
	text := strings.Replace(testkit.Read(t, "testdata/journal-v1.jsonl"), "PATH", path, 1)
	testkit.Write(t, s.home, map[string]string{".local/state/skillbench/journal/1.jsonl": text})
	if notes := Recover(s.getenv, s.dir); testkit.Read(t, s.at("b/kept.md")) != "old" {
		t.Errorf("the file is not restored: %q", notes)
	}
}

func TestASignalUndoesTheOperation(t *testing.T) {
	s := newScene(t)
	before, set := s.contents(t), s.everyStep()
	isSeen, release := holdInterrupts()
	defer release()
	set.steps = slices.Insert(set.steps, 3, func(*journal) error {
		self, _ := os.FindProcess(os.Getpid())
		if self.Signal(syscall.SIGTERM) != nil {
			t.Skip("this system has no signals")
		}
		for !isSeen() {
			runtime.Gosched()
		}
		release() // It returns once the signal has reached every channel.
		return nil
	})
	if err := set.Apply(s.getenv); !errors.Is(err, ErrInterrupted) || !maps.Equal(s.contents(t), before) {
		t.Errorf("%v left %v", err, s.contents(t))
	}
}

func TestAFailedWriteNamesItsFileOnce(t *testing.T) {
	s := newScene(t)
	testkit.Must(t, os.Chmod(s.at("b/kept.md"), 0o444))
	var set Set
	set.Write(s.at("b/kept.md"), nil, 0o644)
	if err := set.Apply(s.getenv); err == nil || strings.Count(err.Error(), "kept.md") != 1 {
		t.Errorf("got %v", err)
	}
}
