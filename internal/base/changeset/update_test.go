package changeset

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"skillbench/internal/dev/testkit"
)

func TestWritersThroughAnyNameKeepEachOthersEdits(t *testing.T) {
	for name, link := range map[string]func(from, to string) error{"symbolic": os.Symlink, "hard": os.Link} {
		t.Run(name, func(t *testing.T) {
			if name == "symbolic" {
				testkit.NeedLinks(t)
			}
			names := []string{filepath.Join(t.TempDir(), "a.md"), filepath.Join(t.TempDir(), "b.md")}
			testkit.Must(t, os.WriteFile(names[0], nil, 0o644))
			testkit.Must(t, link(names[0], names[1]))
			const writers = 24
			var group sync.WaitGroup
			for i := range writers {
				group.Go(func() {
					err := update(names[i%2], func(old []byte) ([]byte, error) { return append(old, 'x'), nil })
					if err != nil {
						t.Error(err)
					}
				})
			}
			group.Wait()
			for _, path := range names {
				if data, _ := os.ReadFile(path); string(data) != strings.Repeat("x", writers) {
					t.Errorf("%s holds %d of %d edits", path, len(data), writers)
				}
				if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
					t.Errorf("the folder is littered: %v", entries)
				}
			}
		})
	}
}

func TestARefusedWriteLeavesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.md")
	testkit.Must(t, os.WriteFile(path, []byte("first"), 0o644))
	refusal := errors.New("no")
	err := update(path, func([]byte) ([]byte, error) { return []byte("third"), refusal })
	if !errors.Is(err, refusal) {
		t.Errorf("Update gave %v", err)
	}
	if data, _ := os.ReadFile(path); string(data) != "first" {
		t.Errorf("the file holds %q", data)
	}
}

func update(path string, change func(old []byte) ([]byte, error)) error {
	var set Set
	set.Update(path, change)
	return set.Apply(func(string) string { return "" })
}
