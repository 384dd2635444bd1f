package textfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
)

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
