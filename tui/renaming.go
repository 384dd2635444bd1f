package tui

import (
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/tui/internal/manage"
	"skillbench/tui/internal/pane"
)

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
