package editor

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"skillbench/internal/app/session"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/write/drafts"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// disk is what the editor knows of its file and its draft.
type disk struct {
	// base is the file as it was last read or written, and version is the buffer's version at that time.
	base    []byte
	version int
	// epoch counts saves, so that a read that raced with one is dropped.
	epoch  int
	saving bool
	// next waits for the save in progress.
	next func()
	// askedAbout is the changed file that the user was last asked about.
	askedAbout []byte
	gone       bool
	// savedHere is set if base is what this editor wrote, and not what it read.
	savedHere bool

	store drafts.Store
	// slot holds this editor's draft. A restored draft is dropped once its text is safe there.
	slot          drafts.Slot
	restored      drafts.Draft
	hasDraft      bool
	check, drafts pane.Job
}

// Unsaved reports whether leaving would lose anything.
func (e *Editor) Unsaved() bool { return e.buffer.Version() != e.disk.version }

func (e *Editor) short() string { return query.Place(e.host.Snapshot()).Short(e.file.Path) }

type reading struct {
	data []byte
	err  error
}

func read(path string) reading {
	data, err := textfile.Read(path)
	return reading{data: data, err: err}
}

func (e *Editor) checkDisk() {
	path, epoch := e.file.Path, e.disk.epoch
	pane.Latest(e.host, &e.disk.check, func() reading { return read(path) }, func(now reading) {
		if epoch != e.disk.epoch || e.disk.saving {
			return
		}
		e.disk.gone = errors.Is(now.err, fs.ErrNotExist)
		switch {
		case now.err != nil || bytes.Equal(now.data, e.disk.base):
		case !e.Unsaved():
			e.takeFromDisk(now.data)
		case e.disk.askedAbout == nil || !bytes.Equal(now.data, e.disk.askedAbout):
			e.askAboutChange(now.data, func() {})
		}
	})
}

func (e *Editor) takeFromDisk(data []byte) {
	e.act(func() {
		e.buffer.Replace(data)
		e.disk.base = data
		e.disk.savedHere = false
		e.disk.version = e.buffer.Version()
		e.disk.askedAbout = nil
	})
}

func changes(fromName, toName string, from, to []byte) []widget.Row {
	before, _ := textfile.Decode(from)
	after, _ := textfile.Decode(to)
	return content.Diff(diff.Lines(fromName, toName, before, after))
}

// askAboutChange offers a choice when the file has changed under unsaved edits.
func (e *Editor) askAboutChange(theirs []byte, afterSave func()) {
	e.disk.askedAbout = theirs
	mine := e.buffer.Document()
	base, version := e.disk.base, e.buffer.Version()
	var merged []byte
	compare := func() []widget.Row {
		merged = session.Merged(base, mine.Bytes(), theirs)
		return changes("on disk", "yours", theirs, mine.Bytes())
	}
	load := func() { e.takeFromDisk(theirs) }
	overwrite := func() {
		latest := e.buffer.Document().Bytes()
		load()
		e.replace(latest)
		e.save(afterSave)
	}
	pane.Go(e.host, compare, func(rows []widget.Row) {
		// The dialog may open in mid-word, so no letter answers it.
		choices := []widget.Choice{
			{Key: "esc", Label: "Keep editing, and decide when saving"},
			{Key: "ctrl+o", Label: "Overwrite the file (undo brings its text back)", Run: overwrite},
			{Key: "ctrl+l", Label: "Load the file (undo brings yours back)", Run: load},
		}
		if merged != nil && e.buffer.Version() == version { // The merge lacks whatever was typed since.
			keepBoth := func() {
				load()
				e.replace(merged)
				e.save(afterSave)
			}
			choices = slices.Insert(choices, 1, widget.Choice{Key: "ctrl+s", Label: "Keep both changes, and save", Run: keepBoth})
		}
		dialog := widget.OpenDialog(e.host, filepath.Base(e.file.Path)+" changed on disk", rows, choices...)
		dialog.Interrupted = e.Type
	})
}

// save writes the buffer, and calls then only if that worked.
func (e *Editor) save(then func()) {
	if e.disk.saving {
		e.disk.next = func() { e.save(then) }
		return
	}
	if e.disk.gone {
		rows := content.Lines(themes.Text, e.short()+" was moved or deleted while you edited it.")
		widget.OpenDialog(e.host, "The file is gone", rows,
			widget.Choice{Key: "k", Label: "Keep editing"},
			widget.Choice{Key: "w", Label: "Write it there again", Run: func() {
				e.disk.gone = false
				e.save(then)
			}})
		return
	}
	doc := e.buffer.Document()
	doc.KeepEncodingOf(e.disk.base)
	data, err := doc.Encode()
	if err != nil {
		e.offerConversion(err, doc.Bytes(), then)
		return
	}
	e.saveBytes(data, then)
}

// offerConversion asks what to do about a character that the file's encoding cannot hold.
func (e *Editor) offerConversion(problem error, converted []byte, then func()) {
	rows := content.Lines(themes.Text, e.short()+" is not saved: "+problem.Error()+".")
	widget.OpenDialog(e.host, "The file's encoding lacks a character", rows,
		widget.Choice{Key: "k", Label: "Keep editing"},
		widget.Choice{Key: "u", Label: "Convert the whole file to UTF-8, and save", Run: func() {
			e.act(func() {
				cursor := e.buffer.Cursor()
				e.buffer.Replace(converted)
				e.buffer.Move(cursor, false)
			})
			e.saveBytes(converted, then)
		}})
}

// saveBytes writes data, which is the buffer's text as it is now.
func (e *Editor) saveBytes(data []byte, then func()) {
	e.buffer.Seal()
	e.disk.saving = true
	path := e.file.Path
	base := e.disk.base
	version := e.buffer.Version()
	files := e.host.Session()
	pane.Go(e.host, func() session.Saving { return files.Save(path, base, data) }, func(r session.Saving) {
		next := e.disk.next
		e.disk.next = nil
		e.disk.saving = false
		e.disk.epoch++
		switch {
		case errors.Is(r.Err, textfile.ErrChanged):
			e.askAboutChange(r.Holds, then)
		case r.Err != nil:
			e.host.Fail(fmt.Errorf("%w; your text is still here", r.Err))
		default:
			e.disk.base = data
			e.disk.version = version
			e.disk.savedHere = true
			e.disk.gone = false
			e.disk.askedAbout = nil
			e.reportSaving(r.Twins)
			e.keepDraft()
			e.noticeNewName(base, data)
			then()
			if next != nil {
				next()
			}
		}
	})
}

func (e *Editor) reportSaving(twins []string) {
	files := []string{e.short()}
	for _, twin := range twins {
		files = append(files, query.Place(e.host.Snapshot()).Short(twin))
	}
	news := "saved " + words.And(files)
	e.host.Refresh(e.file.Path, news)
	for _, twin := range twins {
		e.host.Refresh(twin, news)
	}
}

// Leave calls then once nothing can be lost, asking first if there are unsaved edits.
func (e *Editor) Leave(then func()) {
	switch {
	case e.disk.saving:
		e.disk.next = func() { e.Leave(then) }
	case !e.Unsaved():
		e.dropDraft(then)
	default:
		rows := content.Lines(themes.Text, e.short()+" has edits that are not saved.")
		if others := e.otherUnsaved(); len(others) > 0 {
			rows = append(rows, content.Lines(themes.Muted, "You are asked next about "+words.And(others)+".")...)
		}
		widget.OpenDialog(e.host, "Unsaved edits", rows,
			widget.Choice{Key: "s", Label: "Save", Run: func() { e.save(func() { e.Leave(then) }) }},
			widget.Choice{Key: "d", Label: "Discard them", Run: func() { e.dropDraft(then) }},
			widget.Choice{Key: "k", Label: "Keep editing"})
	}
}

func (e *Editor) keepDraft() {
	if !e.Unsaved() {
		e.dropDraft(func() {})
		return
	}
	if !e.disk.hasDraft {
		e.disk.hasDraft = true
		e.disk.slot = e.disk.store.NewSlot(e.file.Path)
	}
	slot, restored := e.disk.slot, e.disk.restored
	path := e.file.Path
	base := e.disk.base
	doc := e.buffer.Document()
	keep := func() error {
		if err := slot.Save(path, base, doc.Bytes()); err != nil {
			return err
		}
		return restored.Drop()
	}
	pane.Latest(e.host, &e.disk.drafts, keep, func(err error) {
		if err != nil {
			e.host.Fail(fmt.Errorf("no draft is being kept: %w", err))
		}
	})
}

// dropDraft leaves alone a draft that the user has put off restoring.
func (e *Editor) dropDraft(then func()) {
	if !e.disk.hasDraft {
		then()
		return
	}
	slot, restored := e.disk.slot, e.disk.restored
	drop := func() error { return errors.Join(slot.Clear(), restored.Drop()) }
	pane.Latest(e.host, &e.disk.drafts, drop, func(err error) {
		e.disk.hasDraft = false
		if err != nil {
			e.host.Fail(err)
		}
		then()
	})
}

// Restore puts a draft into the buffer, as an edit that is not saved. Edits that were there stay as another draft.
func (e *Editor) Restore(draft drafts.Draft) {
	e.disk.hasDraft = false
	e.disk.restored = draft
	e.replace(draft.Data)
}

// DescribeDraft shows how a draft differs from the file, which holds data.
func DescribeDraft(draft drafts.Draft, short string, data []byte) []widget.Row {
	text := "Edits to " + short + " were never saved."
	if draft.Base != textfile.Hash(data) {
		text += " The file has changed since."
	}
	return append(content.Lines(themes.Text, text+"\n"), changes("on disk", "draft", data, draft.Data)...)
}
