package logs

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEachRowIsTakenOnceAndInOrderWhereverThePiecesEnd(t *testing.T) {
	format := &Format{Marks: []string{`"Skill"`}, Read: func(data []byte) ([]Event, error) {
		var row struct{ Skill string }
		err := Decode(data, &row)
		return []Event{{Kind: Chosen, Skill: row.Skill}}, err
	}}
	random := rand.New(rand.NewPCG(1, 2))
	var log bytes.Buffer
	var want, got []string
	add := func(size int) {
		name := fmt.Sprintf("%06d", len(want))
		const frame = len(`{"Skill":"000000","pad":""}` + "\r\n")
		fmt.Fprintf(&log, `{"Skill":%q,"pad":"%s"}`+"\r\n", name, strings.Repeat("x", size-frame))
		if size <= longestRow {
			want = append(want, name)
		}
	}
	fill := func(size int) {
		for log.Len() < size-2*readSize {
			add(40 + random.IntN(readSize+1000))
		}
	}
	fill(pieceSize)
	add(pieceSize - log.Len()) // The next row starts exactly where a piece does.
	fill(2 * pieceSize)
	add(2*longestRow + 5) // This row is too long, and lies in two pieces.
	log.WriteString("{\"Skill\":\"cut\n\n")
	add(100)
	data := bytes.TrimSpace(log.Bytes())
	file := &File{Path: filepath.Join(t.TempDir(), "log"), Size: int64(len(data)), Format: format}
	if err := os.WriteFile(file.Path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	err := Scan(t.Context(), []*File{file}, Options{}, func(_ *File, event Event) { got = append(got, event.Skill) })
	if err != nil || file.Err != nil || file.Skipped != 2 || !slices.Equal(got, want) {
		t.Errorf("got %d of %d rows, skipped %d of 2, errors %v and %v",
			len(got), len(want), file.Skipped, err, file.Err)
	}
}

func TestRowsOfUnknownTypesAreCountedWithAnyLineEnds(t *testing.T) {
	read := func([]byte) ([]Event, error) { return []Event{{Kind: Chosen}}, nil }
	format := &Format{Marks: []string{`"Skill"`}, Types: map[string]bool{"call": true, "note": true}, Read: read}
	rows := []string{
		`{"type":"call","name":"Skill"}`,
		`{"part":{"type":"text"},"type":"note"}`,
		`{"type": "note.short"}`,
		`{"type":"novel","text":"\"type\":\"note\""}`,
		`{"kind":"note"}`,
	}
	for _, end := range []string{"\n", "\r\n", "\r"} {
		data := []byte(strings.Join(rows, end) + end)
		file := &File{Path: filepath.Join(t.TempDir(), "log"), Size: int64(len(data)), Format: format}
		if err := os.WriteFile(file.Path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		events := 0
		err := Scan(t.Context(), []*File{file}, Options{}, func(*File, Event) { events++ })
		if err != nil || events != 1 || file.Skipped != 2 {
			t.Errorf("with %q: %d of 1 events, skipped %d of 2, error %v", end, events, file.Skipped, err)
		}
	}
}
