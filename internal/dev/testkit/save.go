package testkit

import (
	"os"
	"testing"
	"time"
)

// SaveByRename saves a file as many editors do: it renames the file away, creates it empty, and then fills it.
// It calls meanwhile again and again while the file is gone or empty, for long enough that a watcher notices.
func SaveByRename(t testing.TB, path string, meanwhile func()) {
	t.Helper()
	const step = 75 * time.Millisecond
	text, saved := Read(t, path), make(chan error)
	Must(t, os.Rename(path, path+"~"))
	go func() {
		time.Sleep(step)
		_ = os.WriteFile(path, nil, 0o644) // The next write reports a failure.
		time.Sleep(step)
		saved <- os.WriteFile(path, []byte(text), 0o644)
	}()
	for {
		meanwhile()
		select {
		case err := <-saved:
			Must(t, err)
			Must(t, os.Remove(path+"~"))
			return
		case <-time.After(5 * time.Millisecond):
		}
	}
}
