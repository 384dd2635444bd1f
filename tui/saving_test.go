package tui

import (
	"path/filepath"
	"testing"

	"skillbench/internal/write/drafts"
)

func TestTypingIntoAWindows1252File(t *testing.T) {
	d := editing(t, skill("a", "caf\xe9")).press("ctrl+end").typed("é€").press("ctrl+s")
	saved := skill("a", "caf\xe9") + "\xe9\x80"
	d.holds(file, saved)
	d.typed("→").press("ctrl+s").shows("lacks a character").press("k").shows("é€→", "unsaved").holds(file, saved)

	// The draft keeps the character, and restoring it does not convert the file unasked.
	next := startIn(t, d.dir, 120, 30).press("r ctrl+end").shows("é€→").press("ctrl+s").shows("lacks a character").holds(file, saved)
	next.press("u").holds(file, skill("a", "café")+"é€→").hides("unsaved")
	next.typed("é").press("ctrl+s").holds(file, skill("a", "café")+"é€→é")
}

func TestTwoWorkbenchesKeepTwoDrafts(t *testing.T) {
	first := editing(t, skill("a", ""))
	second := startIn(t, first.dir, 120, 30).press("e")
	first.press("ctrl+end").typed("AAA")
	second.press("ctrl+end").typed("BBB")
	store := drafts.Store(filepath.Join(first.dir, "home/.local/state/skillbench/drafts"))
	wantDrafts := func(want int) {
		t.Helper()
		if kept := store.All(); len(kept) != want {
			t.Fatalf("%d drafts are kept, want %d", len(kept), want)
		}
	}
	startIn(t, first.dir, 120, 30).shows("+BBB").press("l").shows("+AAA")

	// Restoring one over the other loses neither, and saving one leaves the other.
	third := startIn(t, first.dir, 120, 30).press("r r").shows("AAA")
	wantDrafts(2)
	third.press("ctrl+s").holds(file, skill("a", "")+"AAA")
	wantDrafts(1)
	startIn(t, first.dir, 120, 30).shows("+BBB").press("d")
	wantDrafts(0)
}
