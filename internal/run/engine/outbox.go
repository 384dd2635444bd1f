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
	"skillbench/internal/base/frontmatter"
	"skillbench/internal/base/paths"
	"skillbench/model"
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

func (t *turn) post(ctx context.Context, a model.Action) (string, error) {
	text, err := t.scope.Text(cmp.Or(frontmatter.Option(a.Fields, "template", "message", "text", "goal"), &model.Value{Text: "{{output}}"}).Text)
	target, targetErr := t.scope.Text(frontmatter.Option(a.Fields, "target", "room", "channel", "to").String())
	entry := Entry{formatVersion, time.Now().UTC(), t.ID, t.skill.Name, a.Type, t.secrets.hide(target), t.secrets.hide(text), nil}
	for _, step := range frontmatter.Option(a.Fields, "steps").List() {
		filled, stepErr := fillValue(t.scope, step)
		entry.Steps, err = append(entry.Steps, json.RawMessage(t.secrets.hide(string(filled)))), cmp.Or(err, stepErr)
	}
	if err := t.unlessDryRun(cmp.Or(err, targetErr)); err != nil {
		return "", err
	}
	if t.order.DryRun {
		t.tell(Acted, entry.String())
		return "", nil
	}
	if err := t.appendLine("outbox", outboxFile, encode.JSON(entry)); err != nil {
		return "", err
	}
	t.emit(Event{Kind: Posted, Stage: t.number, Text: entry.String(), Entry: &entry})
	if t.settings.Webhook != "" {
		if _, err := t.postOwn(ctx, t.settings.Webhook, encode.JSON(entry)); err != nil {
			t.tell(Warned, "it is in the outbox, but your webhook did not take it: "+err.Error())
		}
	}
	if t.output != "" {
		return "", nil // it stays the stage's output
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
