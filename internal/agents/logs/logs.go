// Package logs streams the session logs that agents keep as JSON lines, and picks out what they say of skills.
// It knows no agent: each agent's package supplies a Format. Nothing that it reads is stored or sent.
package logs

import (
	"io/fs"
	"path/filepath"
	"time"
)

// Format is how one agent logs its sessions.
type Format struct {
	// Folders are those in the agent's own that hold the logs, at any depth. There are none if they cannot be read.
	Folders []string
	// Pattern matches the name of a log file.
	Pattern string
	// Only a row that holds one of Marks is decoded, or one of RequestMarks if requests are wanted.
	Marks, RequestMarks []string
	// Noise, if it is set, rules a row out although it has a mark.
	Noise string
	// Types are the values of the key type that the agent is known to write. Of one with a dot, the start is enough.
	Types map[string]bool
	// Read decodes one row. It fails if the row does not have the expected form.
	Read func(row []byte) ([]Event, error)
	// Caveat is a sentence on what the logs cannot show.
	Caveat string
}

// Kind is what happened in an event.
type Kind uint8

// These are the kinds of event.
const (
	// Started only names the session of the rows that follow.
	Started Kind = iota
	Asked
	Typed
	Chosen
	Listed
)

// Event is something that a row records.
type Event struct {
	Kind Kind
	// ID is the same in each row that repeats the event. Session is empty if the row does not name one.
	ID, Session string
	At          time.Time
	// Skill is the name of the skill that was used. Path is its file, in a log that gives no name.
	Skill, Path string
	// Text is the user's request, with its secrets hidden. It is empty unless Options.Keep wants it.
	Text string
	// Described are the skills of a listing that had a description, and Bare are those that had none.
	Described, Bare []string
}

// File is one log, and after Scan what it holds.
type File struct {
	Path   string
	Size   int64
	Format *Format
	Contents
}

// Contents is what is known of a log, or of a part of one, besides its events.
type Contents struct {
	Period Period
	// Skipped counts the rows that are cut, too long, of an unknown type, or not of the expected form.
	Skipped int
	// Err is set if the log could not be read to its end.
	Err error
}

// Period is the time from the first row to the last. It is zero if no row has a time.
type Period struct{ From, To time.Time }

// Include widens the period so that it holds the times, of which it ignores the zero ones.
func (p *Period) Include(times ...time.Time) {
	for _, at := range times {
		if !at.IsZero() && (p.From.IsZero() || at.Before(p.From)) {
			p.From = at
		}
		if at.After(p.To) {
			p.To = at
		}
	}
}

// Find lists the logs below an agent's own folder. A folder that cannot be listed becomes a File with an error.
func (f *Format) Find(home string) []*File {
	var files []*File
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			files = append(files, &File{Path: path, Format: f, Contents: Contents{Err: err}})
			return nil
		}
		if isLog, _ := filepath.Match(f.Pattern, entry.Name()); !isLog || !entry.Type().IsRegular() {
			return nil
		}
		if info, err := entry.Info(); err == nil { // The agent may have deleted the log meanwhile.
			files = append(files, &File{Path: path, Size: info.Size(), Format: f})
		}
		return nil
	}
	for _, name := range f.Folders {
		folder := filepath.Join(home, name)
		// Without a home folder the path is relative, and would lead into the checkout.
		if target, err := filepath.EvalSymlinks(folder); err == nil && filepath.IsAbs(folder) {
			_ = filepath.WalkDir(target, visit) // The visitor returns no error.
		}
	}
	return files
}
