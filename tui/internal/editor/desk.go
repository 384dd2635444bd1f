package editor

import (
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// Desk holds the open files and what they share. The zero value is empty and ready.
type Desk struct {
	// Trail holds the links that were followed, the latest last.
	Trail []Spot
	// files has the one at the front first, and then the others by when they were last there.
	files     []*Editor
	clipboard string
}

// Files returns the open files, from the front to the back.
func (d *Desk) Files() []*Editor { return d.files }

// Front returns the file that is shown, or nil if none is open.
func (d *Desk) Front() *Editor {
	if len(d.files) == 0 {
		return nil
	}
	return d.files[0]
}

// At returns the open file with a path, or nil.
func (d *Desk) At(path string) *Editor {
	if at := slices.IndexFunc(d.files, func(e *Editor) bool { return e.Path() == path }); at >= 0 {
		return d.files[at]
	}
	return nil
}

// Raise puts a file at the front.
func (d *Desk) Raise(file *Editor) { d.files = append([]*Editor{file}, d.without(file)...) }

// Remove takes a file away, and the way back to it.
func (d *Desk) Remove(file *Editor) {
	d.files = d.without(file)
	d.Trail = slices.DeleteFunc(d.Trail, func(spot Spot) bool { return spot.Path == file.Path() })
}

func (d *Desk) without(file *Editor) []*Editor {
	return slices.DeleteFunc(slices.Clone(d.files), func(e *Editor) bool { return e == file })
}

// Unsaved returns the files with edits that are not saved.
func (d *Desk) Unsaved() []*Editor {
	return slices.DeleteFunc(slices.Clone(d.files), func(e *Editor) bool { return !e.Unsaved() })
}

// documents returns, by path, the texts that the disk cannot speak for: the one at the front, and those not saved.
func (d *Desk) documents() map[string]textfile.Document {
	docs := map[string]textfile.Document{}
	for i, e := range d.files {
		if i == 0 || e.Unsaved() {
			doc := e.buffer.Document()
			doc.KeepEncodingOf(e.disk.base)
			docs[e.Path()] = doc
		}
	}
	return docs
}

func textsOf(docs map[string]textfile.Document) map[string][]byte {
	texts := map[string][]byte{}
	for path, doc := range docs {
		texts[path] = doc.Bytes()
	}
	return texts
}

// otherUnsaved names the other open files that are not saved.
func (e *Editor) otherUnsaved() (names []string) {
	for _, other := range e.host.Desk().Unsaved() {
		if other != e {
			names = append(names, other.short())
		}
	}
	return names
}

// othersNote counts the files that are open behind this one.
func (e *Editor) othersNote() draw.Line {
	others := len(e.host.Desk().files) - 1
	if others < 1 {
		return nil
	}
	note := draw.Line{draw.Muted(fmt.Sprintf(" %s: %d more open", action.SwitchFile.Key(true), others))}
	if unsaved := len(e.otherUnsaved()); unsaved > 0 {
		note = append(note, draw.In(themes.Warn, fmt.Sprintf(" ● %d unsaved", unsaved)))
	}
	return note
}

// openFiles offers the other open files, the last one shown first, and then the other files of the skill.
func (e *Editor) openFiles() {
	snapshot, path := e.host.Snapshot(), e.file.Path
	list := func() []string {
		skill := query.OwnersIn(snapshot).Shown(path)
		if _, c, isSkill := query.CopyAt(snapshot, path); isSkill {
			skill = c.Skill
		}
		if skill == nil {
			return nil
		}
		files := []string{skill.Path}
		resources, _ := skill.Resources() // A folder that cannot be listed has nothing to offer.
		for _, resource := range resources {
			files = append(files, resource.File())
		}
		return files
	}
	release := e.host.HoldKeys()
	pane.Go(e.host, list, func(files []string) {
		defer release()
		e.offerFiles(files)
	})
}

func (e *Editor) offerFiles(ofSkill []string) {
	desk, short := e.host.Desk(), query.Place(e.host.Snapshot()).Short
	var items []widget.Item
	add := func(path, note string) {
		open := func() { e.host.Edit(pane.Place{Path: path}) }
		items = append(items, widget.Item{Label: short(path), Note: note, Handler: pane.Do(open)})
	}
	for _, other := range desk.without(e) {
		if other.Unsaved() {
			add(other.Path(), "● unsaved")
		} else {
			add(other.Path(), "open")
		}
	}
	for _, path := range ofSkill {
		if desk.At(path) == nil {
			add(path, "")
		}
	}
	if len(items) == 0 {
		e.host.Say("no other file is open, and none belongs with " + filepath.Base(e.file.Path))
		return
	}
	widget.OpenMenu(e.host, "Files", items)
}
