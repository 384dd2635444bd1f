package app

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"skillbench/internal/dev/testkit"
	"skillbench/internal/format/protocol"
)

func addTo(path, text string) error {
	_, err := rewriteIssues(path, func(data []byte) ([]byte, protocol.Issue, error) {
		return protocol.Add(data, protocol.Issue{Skill: "a", Issue: text, Status: protocol.Open})
	}, func(string) string { return "" })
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
	if kept := protocol.Issues(testkit.Read(t, path)); len(kept) != writers {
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
