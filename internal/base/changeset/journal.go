package changeset

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skillbench/internal/base/paths"
	"skillbench/internal/base/textfile"
)

const journalVersion = 1

// action is what an entry of the journal announces.
type action string

const (
	begun         action = "begun"          // the first entry, with Version, Title, and the current folder as Path
	madeFolder    action = "made-folder"    // Path is a new, empty folder
	removedFolder action = "removed-folder" // Path was an empty folder of Mode
	staged        action = "staged"         // Path is a temporary name for something new
	placed        action = "placed"         // From, which is staged and has the fingerprint Hash, goes to Path
	replaced      action = "replaced"       // the file at Path held Old, and gets a text of Hash
	renamed       action = "renamed"        // From goes to Path
	discarded     action = "discarded"      // Path is a temporary name for something that is deleted in the end
	pruned        action = "pruned"         // the empty folders from Path up to From are deleted in the end
	committed     action = "committed"      // every step was taken
)

// entry is one line of a journal. It is written before its action, which therefore may not have happened.
type entry struct {
	Action  action      `json:"action"`
	Version int         `json:"version,omitempty"`
	Title   string      `json:"title,omitempty"`
	Path    rawPath     `json:"path,omitempty"`
	From    rawPath     `json:"from,omitempty"`
	Hash    string      `json:"hash,omitempty"`
	Old     []byte      `json:"old,omitempty"`
	Mode    os.FileMode `json:"mode,omitempty"`
	// offset is where the entry starts in the journal's file.
	offset int64
}

// rawPath is stored as bytes, because JSON would alter a file name that is not valid UTF-8.
type rawPath string

// MarshalJSON writes the path in base64.
func (p rawPath) MarshalJSON() ([]byte, error) { return json.Marshal([]byte(p)) }

// UnmarshalJSON is the inverse of MarshalJSON.
func (p *rawPath) UnmarshalJSON(data []byte) error {
	var raw []byte
	err := json.Unmarshal(data, &raw)
	*p = rawPath(raw)
	return err
}

// journal records one operation. It is kept in memory alone if file is nil.
type journal struct {
	entries []entry
	file    *os.File
	size    int64
	unlock  func()
	// taken is what the history keeps, and leaving has the paths that some step moves or removes.
	taken   traces
	leaving map[string]bool
	// stateDir and written are set by load: the folder of the user's state, and when the journal last changed.
	stateDir string
	written  time.Time
}

// begin waits for the user's other operations, so a journal whose folder is not locked is that of a dead process.
func begin(getenv func(string) string, title string) *journal {
	j := &journal{unlock: func() {}}
	dir, err := paths.StateDir(getenv, "journal")
	if err != nil || os.MkdirAll(dir, 0o700) != nil {
		return j
	}
	unlock, err := textfile.LockFolders(dir)
	if err != nil {
		return j
	}
	j.unlock = unlock
	name := time.Now().UTC().Format("20060102T150405.000000000") + ".jsonl"
	j.file, err = os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	first := entry{Action: begun, Version: journalVersion, Title: title, Path: rawPath(absolute("."))}
	if err == nil && j.record(first) != nil {
		_ = j.discard() // The disk that holds the state is full.
	}
	for _, above := range paths.Ancestors(dir) { // Any of these folders may be new.
		textfile.SyncFolder(above)
	}
	return j
}

func (j *journal) close() {
	if j.file != nil {
		_ = j.file.Close()
	}
	j.unlock()
}

// note announces an action, which may be taken once note has returned.
func (j *journal) note(e entry) error {
	if err := Checkpoint(); err != nil {
		return err
	}
	if err := j.record(e); err != nil {
		return fmt.Errorf("cannot keep a journal (%w); free some space, or set XDG_STATE_HOME", err)
	}
	if e.Action == committed {
		return nil // Nothing may fail the operation any more.
	}
	return Checkpoint()
}

func (j *journal) record(e entry) error {
	e.offset = j.size
	if j.file != nil {
		line, err := json.Marshal(e)
		if err != nil {
			return err
		}
		if _, err := j.file.WriteAt(append(line, '\n'), j.size); err != nil {
			return err
		}
		if err := j.file.Sync(); err != nil {
			return err
		}
		j.size += int64(len(line)) + 1
	}
	j.entries = append(j.entries, e)
	return nil
}

// forgetLast drops an entry whose action is undone, so that an undo that is killed goes on where it stopped.
func (j *journal) forgetLast() error {
	last := len(j.entries) - 1
	j.size, j.entries = j.entries[last].offset, j.entries[:last]
	if j.file == nil {
		return nil
	}
	return cmp.Or(j.file.Truncate(j.size), j.file.Sync())
}

// syncFolders puts on disk what the entries' actions have changed in their folders. A replacement does so itself.
func syncFolders(entries ...entry) {
	synced := map[string]bool{}
	for _, e := range entries {
		for _, path := range []rawPath{e.From, e.Path} {
			dir := filepath.Dir(string(path))
			if path != "" && e.Action != begun && e.Action != replaced && !synced[dir] {
				synced[dir] = true
				textfile.SyncFolder(dir)
			}
		}
	}
}

// discard deletes the journal's file.
func (j *journal) discard() error {
	file := j.file
	if file == nil {
		return nil
	}
	j.file = nil
	defer textfile.SyncFolder(filepath.Dir(file.Name()))
	return cmp.Or(file.Close(), os.Remove(file.Name()))
}

// temporaryBeside returns an unused name in the folder of path, from which a rename reaches path.
func temporaryBeside(path string) string {
	return filepath.Join(filepath.Dir(path), ".skillbench-"+rand.Text()[:12]+".part")
}

// isTemporary reports whether a path leads through a name that temporaryBeside has made.
func isTemporary(path string) bool {
	return slices.ContainsFunc(strings.Split(path, string(filepath.Separator)), func(name string) bool {
		return strings.HasPrefix(name, ".skillbench-") && strings.HasSuffix(name, ".part")
	})
}

// load reads a journal, and leaves its file closed.
func load(path string) (*journal, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	j := &journal{unlock: func() {}, stateDir: filepath.Dir(filepath.Dir(path)), written: info.ModTime()}
	for line := range bytes.Lines(data) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			break // The kill cut this entry short, so its action was never taken.
		}
		e := entry{offset: j.size}
		if err := json.Unmarshal(line, &e); err != nil {
			return nil, fmt.Errorf("its journal is damaged: %w", err)
		}
		j.entries = append(j.entries, e)
		j.size += int64(len(line))
	}
	if len(j.entries) > 0 && j.entries[0].Version != journalVersion {
		return nil, fmt.Errorf("its journal has version %d, which this release of skillbench cannot read",
			j.entries[0].Version)
	}
	return j, nil
}
