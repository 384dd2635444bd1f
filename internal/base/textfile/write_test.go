package textfile_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"skillbench/internal/base/textfile"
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
					err := textfile.Update(names[i%2], func(old []byte) ([]byte, error) { return append(old, 'x'), nil })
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

func TestTheNextWriteRemovesWhatAKilledOneLeft(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{".skillbench-write.tmp", ".skillbench-123.tmp", "mine.tmp"} {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte("half"), 0o600))
	}
	testkit.Must(t, textfile.Write(filepath.Join(dir, "a.md"), []byte("a"), 0o644))
	entries, _ := os.ReadDir(dir)
	if len(entries) != 2 || entries[0].Name() != "a.md" || entries[1].Name() != "mine.tmp" {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestARefusedWriteLeavesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.md")
	testkit.Must(t, textfile.Create(path, []byte("first"), 0o644))
	if err := textfile.Create(path, []byte("second"), 0o644); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second Create gave %v", err)
	}
	refusal := errors.New("no")
	err := textfile.Update(path, func([]byte) ([]byte, error) { return []byte("third"), refusal })
	if !errors.Is(err, refusal) {
		t.Errorf("Update gave %v", err)
	}
	if data, _ := os.ReadFile(path); string(data) != "first" {
		t.Errorf("the file holds %q", data)
	}
}
