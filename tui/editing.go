package tui

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"

	"skillbench/internal/app/session"
	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/drafts"
	"skillbench/tui/internal/editor"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// Expression returns what the Compose tab holds.
func (m *workbench) Expression() string { return m.compose.Text() }

// Desk implements editor.Host.
func (m *workbench) Desk() *editor.Desk { return &m.desk }

// CloseFile takes one open file away, and its unsaved text with it.
func (m *workbench) CloseFile(file *editor.Editor) {
	m.session.SetUnsaved(file.Path(), nil)
	m.desk.Remove(file)
	m.editor = m.desk.Front()
	m.sync()
}

// showFile brings an open file to the front.
func (m *workbench) showFile(file *editor.Editor) {
	m.desk.Raise(file)
	m.editor = file
	m.show(m.tabs[m.editorTab].pane)
}

// leaveEditor closes every open file, and then calls then. It asks about each unsaved file before it closes the others.
func (m *workbench) leaveEditor(then func()) {
	if m.editor == nil {
		then()
		return
	}
	file := m.editor
	if unsaved := m.desk.Unsaved(); len(unsaved) > 0 {
		file = unsaved[0]
		m.showFile(file)
	}
	file.Leave(func() {
		m.CloseFile(file)
		m.leaveEditor(then)
	})
}

// FollowLink takes the editor to the file that a link leads to, and remembers the way back.
func (m *workbench) FollowLink(link authoring.LinkAt, arrived func(*editor.Editor)) {
	from := m.editor.Spot()
	m.manager.CreateLinked(link, func(at pane.Place) {
		m.editable(at, func(at pane.Place) {
			if m.desk.At(at.Path) != nil {
				at.Line = 0
			}
			m.reach(at, nil, func() {
				m.desk.Trail = append(m.desk.Trail, from)
				arrived(m.editor)
			})
		})
	})
}

// StepBack implements editor.Host.
func (m *workbench) StepBack() {
	last := len(m.desk.Trail) - 1
	if last < 0 {
		m.leaveEditor(func() {})
		return
	}
	to := m.desk.Trail[last]
	m.desk.Trail = m.desk.Trail[:last]
	m.reach(to.Place, nil, func() { m.editor.Return(to) })
}

// Edit opens a place in the editor.
func (m *workbench) Edit(at pane.Place) {
	m.editable(at, func(at pane.Place) { m.edit(at, nil) })
}

// edit opens the editor in the current tab. It restores the given draft; without one, it offers those of the file.
func (m *workbench) edit(at pane.Place, restore *drafts.Draft) { m.reach(at, restore, func() {}) }

// reach is edit, and calls opened once the file is at the front. With no line, an open file keeps its cursor.
func (m *workbench) reach(at pane.Place, restore *drafts.Draft, opened func()) {
	file := m.desk.At(at.Path)
	if file == nil {
		m.openEditor(at, restore, opened)
		return
	}
	if at.Line > 0 {
		file.GoTo(at.Line)
	}
	m.showFile(file)
	opened()
	if restore != nil {
		file.Restore(*restore)
	}
	m.sync()
}

// openEditor is reach for a file that is not open.
func (m *workbench) openEditor(at pane.Place, restore *drafts.Draft, opened func()) {
	releaseKeys := m.HoldKeys()
	pane.Go(m, func() openedFile { return openFile(m.session, m.drafts, at.Path) }, func(file openedFile) {
		defer releaseKeys()
		onlyDraftsRemain := errors.Is(file.err, fs.ErrNotExist) && len(file.drafts) > 0
		if file.err != nil && !onlyDraftsRemain {
			m.Fail(fmt.Errorf("cannot edit %s: %w", at.Path, textfile.Cause(file.err)))
			return
		}
		entry, c, isSkill := query.CopyAt(m.snapshot, at.Path)
		if isSkill && file.buffer.Source == nil { // An agent may load a file that no layer lists.
			file.buffer.Source = &c.Skill.Source
		}
		if isSkill && m.base() == m.skills && entry != m.skills.Selected() {
			m.Select(entry.Skill.Name)
		}
		if m.editor == nil {
			m.editorTab = m.current
		}
		open := m.desk.At(at.Path) // Another request may have opened the file meanwhile.
		if open == nil {
			open = editor.New(m, m.drafts, file.buffer, at.Line)
		}
		m.showFile(open)
		opened()
		m.sync()
		if restore != nil {
			m.editor.Restore(*restore)
			return
		}
		for _, draft := range file.drafts {
			m.offerDraft(draft, file.buffer.Data)
		}
	})
}

// openedFile is a file that was read for the editor, with the drafts that were left of it.
type openedFile struct {
	buffer session.Buffer
	drafts []drafts.Draft
	err    error
}

func openFile(session *session.Session, store drafts.Store, path string) openedFile {
	var file openedFile
	file.buffer, file.err = session.Open(path)
	for _, draft := range store.Left(store.Of(path)) {
		if file.err == nil && bytes.Equal(draft.Data, file.buffer.Data) {
			_ = draft.Drop() // The draft holds nothing that the file lacks, and is never offered.
		} else {
			file.drafts = append(file.drafts, draft)
		}
	}
	return file
}

// offerDrafts asks, at the start, about each draft that belongs to these folders.
func (m *workbench) offerDrafts() {
	type leftover struct {
		draft drafts.Draft
		data  []byte
	}
	s, store := m.saved, m.drafts
	pane.Go(m, func() (found []leftover) {
		for _, draft := range store.Left(store.All()) {
			data, _ := textfile.Read(draft.Path) // A file that is gone differs from its draft.
			if query.Holds(s, draft.Path) && !bytes.Equal(data, draft.Data) {
				found = append(found, leftover{draft: draft, data: data})
			}
		}
		return found
	}, func(found []leftover) {
		for _, l := range found {
			m.offerDraft(l.draft, l.data)
		}
	})
}

func (m *workbench) offerDraft(draft drafts.Draft, data []byte) {
	restore := func() { m.edit(pane.Place{Path: draft.Path}, &draft) }
	rows := editor.DescribeDraft(draft, query.Place(m.saved).Short(draft.Path), data)
	widget.OpenDialog(m, "Unsaved edits were found", rows,
		widget.Choice{Key: "r", Label: "Restore them in the editor", Run: restore},
		widget.Choice{Key: "l", Label: "Keep them, and decide later"},
		widget.Choice{Key: "d", Label: "Discard them", Run: func() {
			pane.Try(m, func() (string, error) { return "discarded the unsaved edits", draft.Drop() }, m.Say)
		}})
}

// WithoutEditor implements manage.RenameHost.
func (m *workbench) WithoutEditor(then func(open pane.Place)) {
	if m.editor == nil {
		then(pane.Place{})
		return
	}
	open := m.editor.Place()
	m.leaveEditor(func() { then(open) })
}

// CreateLinked opens the file that a link leads to, and creates it if it is missing.
func (m *workbench) CreateLinked(at authoring.LinkAt) { m.manager.CreateLinked(at, m.Edit) }

// NameSaved offers to rename the rest of a skill whose file was saved with another name.
func (m *workbench) NameSaved(path, oldName string) {
	m.Reload(func() { manage.Renamer{Manager: m.manager, Editor: m}.FollowName(path, oldName) })
}

// nameAt returns the name of the skill whose saved file is at path, or "".
func (m *workbench) nameAt(path string) string {
	if _, c, isSkill := query.CopyAt(m.saved, path); isSkill {
		return c.Skill.OwnName()
	}
	return ""
}
