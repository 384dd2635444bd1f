package session

import (
	"testing"
	"time"
)

func TestHowLongASnapshotIsHeld(t *testing.T) {
	type files = map[string]bool
	h, start := hold{served: files{"a": true, "b": true, "invalid": false}}, time.Now()
	for _, step := range []struct {
		name     string
		at, want time.Duration
		files    files
	}{
		{"a new file", 0, 0, files{"a": true, "b": true, "invalid": false, "new": false}},
		{"a goes", 0, SaveTime, files{"b": true, "invalid": false}},
		{"a is half written", SaveTime / 2, SaveTime / 2, files{"a": false, "b": true, "invalid": false}},
		{"a stays so", SaveTime, 0, files{"a": false, "b": true, "invalid": false}},
		{"an invalid file goes", SaveTime, SaveTime, files{"a": true, "b": true}},
		{"losses go on and on", longestHold, 0, files{"a": true}},
	} {
		if got := h.remaining(step.files, start.Add(step.at)); got != step.want {
			t.Errorf("%s: held for %v, want %v", step.name, got, step.want)
		}
	}
}
