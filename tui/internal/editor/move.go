package editor

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"skillbench/internal/app"
	"skillbench/internal/app/session"
	"skillbench/internal/base/paths"
	"skillbench/internal/base/words"
	"skillbench/internal/write/extract"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// move is the move of a section to a file of its own. It changes the disk and the open files together, so that the
// section is never in a buffer alone, and undo and redo take it as one step.
type move struct {
	title, target string
	files         []movedFile
	// written is the time under which the history of writes has the move.
	written time.Time
}

// movedFile is one file's part in a move. From is what the disk held, which may lack edits that were not saved.
type movedFile struct {
	session.Exchange
	// editor is nil for a file that was not open. The versions are those of its buffer.
	editor              *Editor
	savedVersion, after int
}

const stillSaving = "a file is still being saved; press the key again"

// withFilesStill runs work while no key, save or reading of the disk changes an open file, and then calls done.
func (e *Editor) withFilesStill(work func() error, done func(error)) {
	files := e.host.Desk().Files()
	if slices.ContainsFunc(files, func(file *Editor) bool { return file.disk.saving }) {
		e.host.Fail(errors.New(stillSaving))
		return
	}
	release := e.host.HoldKeys()
	for _, file := range files {
		file.disk.saving = true
	}
	pane.Go(e.host, work, func(err error) {
		defer release()
		for _, file := range files {
			file.disk.saving = false
			file.disk.epoch++
		}
		done(err)
		for _, file := range files {
			if next := file.disk.next; next != nil {
				file.disk.next = nil
				next()
			}
		}
	})
}

// report reads the files again, and then says what was done.
func (e *Editor) report(news string) { e.host.Reload(func() { e.host.Say(news) }) }

// moveSection moves the section that holds a line. The files that it changes are saved with all of their edits.
func (e *Editor) moveSection(line int) {
	desk, files, path := e.host.Desk(), e.host.Session(), e.file.Path
	held := map[string]session.Held{}
	for open, doc := range desk.documents() {
		held[open] = session.Held{Document: doc, Base: desk.At(open).disk.base}
	}
	var planned extract.Move
	var written time.Time
	var exchanges []session.Exchange
	work := func() (err error) {
		if planned, exchanges, err = files.PlanMove(path, line, held); err != nil {
			return err
		}
		written, err = e.writeMove(planned.Section, exchanges)
		return err
	}
	e.withFilesStill(work, func(err error) {
		if err != nil {
			e.host.Fail(fmt.Errorf("nothing was moved: %w", err))
			return
		}
		m := &move{title: planned.Section, target: filepath.Base(planned.Path), written: written}
		m.files = make([]movedFile, len(exchanges))
		for i, exchange := range exchanges {
			m.files[i].Exchange = exchange
			if open := desk.At(exchange.Path); open != nil {
				open.takePart(m, &m.files[i])
			}
		}
		e.act(func() { e.GoTo(planned.Line) })
		const format = "moved about %s to %s, and saved; %s undoes it"
		saved := words.Count(planned.TokensSaved, "token")
		e.report(fmt.Sprintf(format, saved, m.target, action.Undo.Key(true)))
		if len(planned.Notes) > 0 {
			rows := content.Lines(themes.Text, strings.Join(planned.Notes, "\n\n"))
			widget.OpenDialog(e.host, "The section was moved", rows)
		}
	})
}

// writeMove changes the disk, and returns the time under which the history has that write. It runs in a job.
func (e *Editor) writeMove(section string, exchanges []session.Exchange) (time.Time, error) {
	if err := e.host.Session().Exchange("the move of “"+section+"”", exchanges); err != nil {
		return time.Time{}, err
	}
	return e.lastWrite().Time, nil
}

func (e *Editor) lastWrite() app.Undoing {
	last, _ := app.PlanUndo(false, paths.Place{}, e.host.Getenv) // Without a history, no write is the last.
	return last
}

func (m *move) exchanges() (list []session.Exchange) {
	for _, file := range m.files {
		list = append(list, file.Exchange)
	}
	return list
}

// takePart gives the buffer the text that a move has written.
func (e *Editor) takePart(m *move, file *movedFile) {
	if file.From == nil {
		return // The buffer is of an earlier file of this name, and meets the new one as a change on disk.
	}
	if !e.Unsaved() && !bytes.Equal(e.disk.base, file.From) {
		e.takeFromDisk(file.From)
	}
	file.editor, file.savedVersion = e, e.disk.version
	e.takeFromDisk(file.To)
	file.after = e.buffer.Version()
	e.moves = append(e.moves, m)
}

// moveLeadingTo returns the move that gave this buffer a version, or nil.
func (e *Editor) moveLeadingTo(version int) *move {
	for _, m := range e.moves {
		if slices.ContainsFunc(m.files, func(f movedFile) bool { return f.editor == e && f.after == version }) {
			return m
		}
	}
	return nil
}

func (e *Editor) undo() {
	if m := e.moveLeadingTo(e.buffer.Version()); m != nil {
		e.undoMove(m)
		return
	}
	e.act(func() { e.sayUnless(e.buffer.Undo(), "there is nothing to undo") })
}

func (e *Editor) redo() {
	if m := e.moveLeadingTo(e.buffer.NextRedo()); m != nil {
		e.redoMove(m)
		return
	}
	e.act(func() { e.sayUnless(e.buffer.Redo(), "there is nothing to redo") })
}

// undoMove puts back the disk and the buffers as they were. If any of the files has changed since, that would lose
// the change, so only this buffer is taken back.
func (e *Editor) undoMove(m *move) {
	desk, files := e.host.Desk(), e.host.Session()
	undoHere := func(cause error) {
		e.moves = slices.DeleteFunc(e.moves, func(other *move) bool { return other == m })
		e.act(func() { e.buffer.Undo() })
		e.host.Fail(fmt.Errorf("undid the move in this text only, and kept %s: %w", m.target, cause))
	}
	var back []session.Exchange
	for _, file := range slices.Backward(m.files) {
		step := session.Exchange{Path: file.Path, From: file.To, To: file.From}
		switch open := desk.At(file.Path); {
		case open == nil, open != file.editor && !open.Unsaved():
		case open != file.editor || open.buffer.Version() != file.after:
			undoHere(fmt.Errorf("%s was edited since", file.Path))
			return
		case open.disk.savedHere: // Edits were saved after the move, and have been undone since.
			step.From = open.disk.base
		}
		back = append(back, step)
	}
	work := func() error {
		if last := e.lastWrite(); !last.Time.IsZero() && last.Time.Equal(m.written) && last.Obstacle == "" {
			_, err := last.Apply()
			return err
		}
		// Other writes have followed the move, so its undoing is a write of its own.
		return files.Exchange("the undoing of the move of “"+m.title+"”", back)
	}
	e.withFilesStill(work, func(err error) {
		if err != nil {
			undoHere(err)
			return
		}
		for _, file := range m.files {
			switch open := desk.At(file.Path); {
			case open == nil:
			case file.From == nil:
				open.dropDraft(func() {})
				e.host.CloseFile(open)
			case open == file.editor:
				open.stepWithDisk(open.buffer.Undo, file.From, file.savedVersion)
			}
		}
		e.report(fmt.Sprintf("%q is back, and %s is removed", m.title, m.target))
	})
}

// redoMove makes a move again if all of its files are as undo left them, and else changes nothing.
func (e *Editor) redoMove(m *move) {
	desk := e.host.Desk()
	refuse := func(cause error) { e.host.Fail(fmt.Errorf("the move of %q cannot be redone: %w", m.title, cause)) }
	forward := m.exchanges()
	for i, file := range m.files {
		switch open := desk.At(file.Path); {
		case open == nil, open != file.editor && !open.Unsaved():
		case open != file.editor || open.buffer.NextRedo() != file.after:
			refuse(fmt.Errorf("%s was edited since", file.Path))
			return
		case open.disk.savedHere:
			forward[i].From = open.disk.base
		}
	}
	work := func() (err error) {
		m.written, err = e.writeMove(m.title, forward)
		return err
	}
	e.withFilesStill(work, func(err error) {
		if err != nil {
			refuse(err)
			return
		}
		for i, file := range m.files {
			if open := desk.At(file.Path); open != nil && open == file.editor {
				m.files[i].From, m.files[i].savedVersion = forward[i].From, open.disk.version
				open.stepWithDisk(open.buffer.Redo, file.To, file.after)
			}
		}
		e.report(fmt.Sprintf("moved %q to %s again", m.title, m.target))
	})
}

// stepWithDisk takes a step of undo or redo, after which the disk holds base, the text of the buffer's version.
func (e *Editor) stepWithDisk(step func() bool, base []byte, version int) {
	e.act(func() {
		step()
		e.disk.base, e.disk.version = base, version
		e.disk.savedHere, e.disk.askedAbout = false, nil
	})
}
