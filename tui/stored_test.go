package tui

import (
	"encoding/base64"
	"fmt"
	"testing"

	"skillbench/internal/app"
	"skillbench/internal/base/textfile"
	"skillbench/internal/dev/testkit"
)

// The files are spelt out, and not written by today's code, so that a change of format fails here.
func TestWhatVersion1StoredStillOpens(t *testing.T) {
	const state = "home/.local/state/skillbench/"
	saved := skill("a", "Saved.")
	dir := testkit.Dir(t, map[string]string{".git/HEAD": "", file: saved})
	path, gone := dir+"/"+file, dir+"/skills/gone/SKILL.md"
	testkit.Write(t, dir, map[string]string{
		state + "drafts/" + textfile.Hash([]byte(path))[:32] + ".json": fmt.Sprintf(`{"version":1,"path":%q,"base":%q,"data":%q}`,
			path, textfile.Hash([]byte(saved)), base64.StdEncoding.EncodeToString([]byte(skill("a", "Drafted.")))),
		state + "trash/20260101T000000/record.json": fmt.Sprintf(`{"version":1,"name":"gone","path":%q,"files":[%[1]q]}`, gone),
		state + "trash/20260101T000000/files/0":     skill("gone", "Back again."),
		state + "outbox/outbox.jsonl":               `{"version":1,"time":"2026-01-01T00:00:00Z","run":"r","skill":"a","type":"notify","target":"ops","text":"kept"}` + "\n",
	})
	d := startIn(t, dir, 100, 30).shows("Unsaved edits were found").press("r").shows("Drafted.").press("esc d")
	_, err := app.Author{Snapshot: d.m.saved, Getenv: d.m.Getenv}.Restore("")
	testkit.Must(t, err)
	d.holds("skills/gone/SKILL.md", skill("gone", "Back again."))
	d.press("6 [").shows("notify to ops: kept")
}
