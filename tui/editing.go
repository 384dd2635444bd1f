package tui

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"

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

// CloseEditor takes the editor away, and its unsaved text with it.
func (m *workbench) CloseEditor() {
	if m.editor != nil {
		m.session.SetUnsaved(m.editor.Path(), nil)
	}
	m.editor = nil
	m.sync()
}

// Clipboard implements editor.Host.
func (m *workbench) Clipboard() *editor.Clipboard { return &m.clipboard }

// FollowLink takes the editor to the file that a link leads to, and remembers the way back.
func (m *workbench) FollowLink(link authoring.LinkAt) {
	m.manager.CreateLinked(link, func(at pane.Place) { m.editable(at, m.stepTo) })
}

func (m *workbench) stepTo(at pane.Place) {
	if m.editor == nil || m.editor.Path() == at.Path {
		m.edit(at, nil)
		return
	}
	trail := append(slices.Clone(m.editor.Trail), m.editor.Spot())
	m.show(m.tabs[m.editorTab].pane)
	m.editor.Leave(func() {
		m.CloseEditor()
		m.openEditor(at, nil, func() { m.editor.Trail = trail })
	})
}

// StepBack implements editor.Host.
func (m *workbench) StepBack() {
	if m.editor == nil {
		return
	}
	trail := m.editor.Trail
	m.CloseEditor()
	if last := len(trail) - 1; last >= 0 {
		m.openEditor(trail[last].Place, nil, func() {
			m.editor.Trail = trail[:last]
			m.editor.Return(trail[last])
		})
	}
}

// Edit opens a place in the editor.
func (m *workbench) Edit(at pane.Place) {
	m.editable(at, func(at pane.Place) { m.edit(at, nil) })
}

// edit opens the editor in the current tab. It restores the given draft; without one, it offers those of the file.
func (m *workbench) edit(at pane.Place, restore *drafts.Draft) {
	if m.editor != nil {
		m.moveEditor(at, restore)
		return
	}
	m.openEditor(at, restore, func() {})
}

// openEditor is edit while no editor is open. It calls opened once there is one.
func (m *workbench) openEditor(at pane.Place, restore *drafts.Draft, opened func()) {
	releaseKeys := m.holdKeys()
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
		m.editor = editor.New(m, m.drafts, file.buffer, at.Line)
		m.editorTab = m.current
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

// moveEditor takes the open editor to a place. For another file, it first leaves the one that is open.
func (m *workbench) moveEditor(at pane.Place, restore *drafts.Draft) {
	m.show(m.tabs[m.editorTab].pane)
	if m.editor.Path() != at.Path {
		m.editor.Leave(func() {
			m.CloseEditor()
			m.edit(at, restore)
		})
		return
	}
	m.editor.GoTo(at.Line)
	if restore != nil {
		m.editor.Restore(*restore)
	}
	m.sync()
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
	m.editor.Leave(func() {
		m.CloseEditor()
		then(open)
	})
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
