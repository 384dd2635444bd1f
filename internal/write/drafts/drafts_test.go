package drafts

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"

	"skillbench/internal/dev/testkit"
)

func TestADraftIsLeftOnlyOnceItsWorkbenchHasEnded(t *testing.T) {
	dir := testkit.Dir(t, map[string]string{
		"drafts/" + prefix("/a.md") + "-x.json": `{"version":1,"path":"/a.md","base":"","data":"QUFB","owner":"other"}`,
		"drafts-owners/other":                   "",
	})
	store := Store(filepath.Join(dir, "drafts"))
	other := flock.New(filepath.Join(dir, "drafts-owners/other"))
	testkit.Must(t, other.Lock())
	if left := store.Left(store.Of("/a.md")); len(left) != 0 {
		t.Errorf("the draft of a running workbench is offered: %v", left)
	}
	testkit.Must(t, other.Unlock())
	if left := store.Left(store.Of("/a.md")); len(left) != 1 || string(left[0].Data) != "AAA" {
		t.Errorf("got %v", left)
	}
	if _, err := os.Stat(other.Path()); err == nil {
		t.Error("the file of the ended workbench stays")
	}
}
