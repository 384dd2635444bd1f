package protocol

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"skillbench/internal/dev/testkit"
)

func addTo(path, text string) error {
	_, err := Rewrite(path, func(data []byte) ([]byte, Issue, error) {
		return Add(data, Issue{Skill: "a", Issue: text, Status: Open})
	})
	return err
}

func TestIssuesAddedAtOnceAreAllKept(t *testing.T) {
	path := filepath.Join(testkit.Dir(t, map[string]string{"PROTOCOL.md": "# Protocol\n"}), "PROTOCOL.md")
	const writers = 20
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			if err := addTo(path, fmt.Sprint("issue ", i)); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if kept := Issues(testkit.Read(t, path)); len(kept) != writers {
		t.Errorf("%d of %d issues are kept", len(kept), writers)
	}
}

func TestAnIssueIsWrittenInWindows1252OrRefused(t *testing.T) {
	path := filepath.Join(testkit.Dir(t, map[string]string{"PROTOCOL.md": "# Caf\xe9\n"}), "PROTOCOL.md")
	testkit.Must(t, addTo(path, "résumé"))
	written := testkit.Read(t, path)
	if !strings.HasPrefix(written, "# Caf\xe9\n") || !strings.Contains(written, "r\xe9sum\xe9") {
		t.Errorf("the file holds %q", written)
	}
	err := addTo(path, "a → b")
	if err == nil || !strings.Contains(err.Error(), "convert the file to UTF-8") || testkit.Read(t, path) != written {
		t.Errorf("got %v, and the file holds %q", err, testkit.Read(t, path))
	}
}
