package authoring

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"skillbench/internal/base/changeset"
	"skillbench/internal/dev/testkit"
	"skillbench/layers"
)

// project is a checkout with a pack, and a home beside it.
type project struct {
	t         *testing.T
	dir, home string
}

func newProject(t *testing.T) project {
	return project{t: t, home: t.TempDir(), dir: testkit.Dir(t, testkit.OptionalLinks(map[string]string{
		"skillbench.yaml":                 "skills:\n  - ./pack\n",
		"pack/shared/SKILL.md":            testkit.Skill("shared", ""),
		"pack/shared/ref/a.md":            "a",
		"pack/loose.md":                   testkit.Skill("loose", "[b](docs/b.txt)"),
		"pack/docs/b.txt":                 "b",
		"skillbench.skills/own/SKILL.md":  testkit.Skill("own", ""),
		"skillbench.skills/own/.git/HEAD": "head",
		"skillbench.skills/own/out":       "-> ../../skillbench.yaml",
		"skillbench.skills/flat.md":       testkit.Skill("flat", "[c](notes/c.txt)"),
		"skillbench.skills/notes/c.txt":   "c",
	}))}
}

func (p project) getenv(name string) string { return map[string]string{"HOME": p.home}[name] }

func (p project) load() *layers.Snapshot {
	s, err := layers.Load(layers.Options{Dir: p.dir, Home: p.home})
	testkit.Must(p.t, err)
	return s
}

func (p project) files() map[string]string {
	found := map[string]string{}
	testkit.Must(p.t, filepath.WalkDir(p.dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // a folder counts by its name alone
		found[strings.TrimPrefix(path, p.dir)] = string(data)
		return err
	}))
	return found
}

func (p project) trash() Trash {
	trash, err := UsersTrash(p.getenv)
	testkit.Must(p.t, err)
	return trash
}

func moving(name string) func(project) (Outcome, error) {
	return func(p project) (Outcome, error) {
		s := p.load()
		return Move(s, s.Entry(name).Copy, Folders(s, layers.Pack)[0], p.getenv)
	}
}

func overriding(name string) func(project) (Outcome, error) {
	return func(p project) (Outcome, error) {
		s := p.load()
		plan, err := PlanOverride(s, s.Entry(name).Skill, p.getenv)
		if err != nil {
			return Outcome{}, err
		}
		return plan.Apply(p.getenv)
	}
}

func deleting(name string) func(project) (Outcome, error) {
	return func(p project) (Outcome, error) {
		s := p.load()
		deletion, err := PlanDeletion(s, s.Entry(name).Copy)
		testkit.Must(p.t, err)
		return p.trash().Delete(deletion, time.Now())
	}
}

func restoring(p project) (Outcome, error) { return p.trash().Restore(p.load(), "") }

// killAt runs work, which dies at its nth checkpoint without any tidying up.
func killAt(n int, work func()) (killed bool) {
	saved := changeset.Checkpoint
	defer func() {
		changeset.Checkpoint = saved
		if cause := recover(); cause != nil && !killed {
			panic(cause)
		}
	}()
	changeset.Checkpoint = func() error {
		if n--; n < 0 {
			killed = true
			panic(errors.New("killed"))
		}
		return nil
	}
	work()
	return killed
}

func TestAKilledOperationLeavesNoHalfAndAllowsItsRetry(t *testing.T) {
	for name, c := range map[string]struct {
		prepare, do func(project) (Outcome, error)
	}{
		"move a folder":     {do: moving("own")},
		"move a file":       {do: moving("flat")},
		"override a folder": {do: overriding("shared")},
		"override a file":   {do: overriding("loose")},
		"delete a folder":   {do: deleting("own")},
		"delete a file":     {do: deleting("flat")},
		"restore a folder":  {prepare: deleting("own"), do: restoring},
		"restore a file":    {prepare: deleting("flat"), do: restoring},
	} {
		t.Run(name, func(t *testing.T) {
			must := func(_ Outcome, err error) { testkit.Must(t, err) }
			start := func() project {
				p := newProject(t)
				if c.prepare != nil {
					must(c.prepare(p))
				}
				return p
			}
			undisturbed := start()
			before := undisturbed.files()
			must(c.do(undisturbed))
			after := undisturbed.files()
			if maps.Equal(before, after) {
				t.Fatal("the operation changes nothing")
			}
			for n, killed := 0, true; killed; n += testkit.Stride() {
				p := start()
				killed = killAt(n, func() { must(c.do(p)) })
				changeset.Recover(p.getenv)
				if maps.Equal(p.files(), before) {
					must(c.do(p))
				}
				if now := p.files(); !maps.Equal(now, after) {
					t.Fatalf("a kill at point %d left %q, want %q", n, now, after)
				}
			}
		})
	}
}
