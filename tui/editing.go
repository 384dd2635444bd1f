package tui

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"skillbench/internal/base/textfile"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/drafts"
	"skillbench/layers"
	"skillbench/tui/internal/editor"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// These methods implement editor.Host.

func (m *workbench) Saved() *layers.Snapshot { return m.saved }

func (m *workbench) Expression() string { return m.compose.Text() }

func (m *workbench) CloseEditor() {
	m.editor = nil
	m.sync()
}

// Edit implements pane.Host.
func (m *workbench) Edit(at pane.Place) { m.editable(at, func(at pane.Place) { m.edit(at, nil) }) }

// editable calls then with a place that can be edited, for a bundled skill in a project copy.
func (m *workbench) editable(at pane.Place, then func(pane.Place)) {
	name, bundled := strings.CutPrefix(at.Path, "bundled:")
	if !bundled {
		then(at)
		return
	}
	skill := m.saved.Protocol()
	if entry := m.saved.Entry(name); entry != nil {
		skill = entry.Skill
	}
	m.manager.OfferOverride(skill, func(copied authoring.Outcome) { then(pane.Place{Path: copied.Path, Line: at.Line}) })
}

// edit opens the editor in the current tab. It restores the given draft; without one, it offers those of the file.
func (m *workbench) edit(at pane.Place, restore *drafts.Draft) {
	if e := m.editor; e != nil {
		m.show(m.tabs[m.editorTab].pane)
		if e.Path() == at.Path {
			e.GoTo(at.Line)
			if restore != nil {
				e.Restore(*restore)
			}
			m.sync()
		} else {
			e.Leave(func() { m.CloseEditor(); m.edit(at, restore) })
		}
		return
	}
	type opened struct {
		file   editor.File
		drafts []drafts.Draft
		err    error
	}
	s, store, release := m.saved, m.drafts, m.holdKeys()
	pane.Go(m, func() (o opened) {
		o.file, o.err = openFile(s, at.Path)
		for _, draft := range store.Left(store.Of(at.Path)) {
			if o.err == nil && bytes.Equal(draft.Data, o.file.Data) {
				_ = draft.Drop() // it holds nothing that the file lacks, and is never offered
			} else {
				o.drafts = append(o.drafts, draft)
			}
		}
		return o
	}, func(o opened) {
		defer release()
		if o.err != nil && (len(o.drafts) == 0 || !errors.Is(o.err, fs.ErrNotExist)) {
			m.Fail(fmt.Errorf("cannot edit %s: %w", at.Path, textfile.Cause(o.err)))
			return
		}
		if entry, _, isSkill := query.CopyAt(m.saved, at.Path); isSkill && m.base() == m.skills && entry != m.skills.Selected() {
			m.Select(entry.Skill.Name)
		}
		e := editor.New(m, store, o.file, at.Line)
		m.editor, m.editorTab = e, m.current
		m.sync()
		if restore != nil {
			e.Restore(*restore)
			return
		}
		for _, draft := range o.drafts {
			m.offerDraft(draft, o.file.Data)
		}
	})
}

func openFile(s *layers.Snapshot, path string) (editor.File, error) {
	data, err := textfile.Read(path)
	file := editor.File{Path: path, Data: data, IsData: slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))}
	if _, c, isSkill := query.CopyAt(s, path); isSkill {
		file.Source = &c.Skill.Source
	}
	file.IsManifest = s.Manifest() != nil && s.Manifest().Path == path
	return file, err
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
			if data, _ := textfile.Read(draft.Path); query.Holds(s, draft.Path) && !bytes.Equal(data, draft.Data) {
				found = append(found, leftover{draft, data})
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
	widget.OpenDialog(m, "A draft was left", editor.DescribeDraft(draft, query.Place(m.saved).Short(draft.Path), data),
		widget.Choice{Key: "r", Label: "Restore it in the editor", Run: restore},
		widget.Choice{Key: "l", Label: "Later; it is kept"},
		widget.Choice{Key: "d", Label: "Discard it", Run: func() {
			pane.Try(m, func() (string, error) { return "the draft is discarded", draft.Drop() }, m.Say)
		}})
}
