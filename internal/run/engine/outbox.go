package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"skillbench/internal/base/encode"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/runspec"
)

// Entry is a message, notice or summons in the outbox.
type Entry struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Run     string    `json:"run"`
	Skill   string    `json:"skill"`
	Type    string    `json:"type"`
	Target  string    `json:"target,omitempty"`
	Text    string    `json:"text"`
	// Steps are those of a summons.
	Steps []json.RawMessage `json:"steps,omitempty"`
}

func (e Entry) String() string {
	if e.Target != "" {
		return fmt.Sprintf("%s to %s: %s", e.Type, e.Target, e.Text)
	}
	return e.Type + ": " + e.Text
}

// post puts a message, a notice or a summons in the outbox. It returns the text, unless the stage has an output.
func (t *turn) post(ctx context.Context, m *member, a runspec.Action) (string, error) {
	r := t.run
	text, err := t.scope.Text(a.Post.Text)
	target, targetErr := t.scope.Text(a.Post.Target)
	entry := Entry{
		Version: formatVersion,
		Time:    time.Now().UTC(),
		Run:     r.ID,
		Skill:   m.skill.Name,
		Type:    a.Type,
		Target:  r.keys.Hide(target),
		Text:    r.keys.Hide(text),
	}
	for _, step := range a.Post.Steps {
		filled, stepErr := step.Fill(t.scope)
		entry.Steps = append(entry.Steps, json.RawMessage(r.keys.Hide(string(filled))))
		err = cmp.Or(err, stepErr)
	}
	if t.isDry {
		t.tell(Acted, entry.String())
		return "", nil
	}
	if err := cmp.Or(err, targetErr); err != nil {
		return "", err
	}
	if err := r.appendLine("outbox", outboxFile, encode.JSON(entry)); err != nil {
		return "", err
	}
	t.emit(Event{Kind: Posted, Text: entry.String(), Entry: &entry})
	if r.settings.Webhook != "" {
		if _, err := r.postOwn(ctx, r.settings.Webhook, encode.JSON(entry)); err != nil {
			t.tell(Warned, "the message is in the outbox, but your webhook did not accept it: "+err.Error())
		}
	}
	if t.output != "" {
		return "", nil
	}
	return text, nil
}

const outboxFile = "outbox.jsonl"

// Outbox returns the latest entries, oldest first.
func Outbox(getenv func(string) string) (entries []Entry) {
	const tail = 256 << 10
	dir, err := paths.StateDir(getenv, "outbox")
	if err != nil {
		return nil
	}
	file, err := os.Open(filepath.Join(dir, outboxFile))
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = file.Seek(-tail, io.SeekEnd) // a shorter file is read from its start
	data, _ := io.ReadAll(file)
	for line := range bytes.Lines(data) {
		if entry, ok := entryIn(line); ok {
			entries = append(entries, entry)
		}
	}
	return entries
}

// entryIn also finds an entry that was appended to the half line of a killed or failed write.
func entryIn(line []byte) (Entry, bool) {
	for {
		var entry Entry
		if json.Unmarshal(line, &entry) == nil {
			return entry, true
		}
		next := bytes.Index(line[1:], []byte(`{"version":`))
		if next < 0 {
			return Entry{}, false
		}
		line = line[1+next:]
	}
}
