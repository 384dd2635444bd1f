package tui

import (
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// editable calls then with a place at which an edit lasts. For a read-only skill, that is a place in a project copy.
// For a generated file, the user chooses between the file and its template.
func (m *workbench) editable(at pane.Place, then func(pane.Place)) {
	skill, resource := readOnlySkillAt(m.snapshot, at.Path)
	switch {
	case skill != nil:
		m.manager.OfferOverride(skill, func(copied authoring.Outcome) {
			at.Path = copied.Path
			if resource != "" {
				at.Path = filepath.Join(filepath.Dir(copied.Path), resource)
			}
			then(at)
		})
	case isInstalled(m.saved, at.Path):
		const format = "%s is read-only: it belongs to an installed plugin, whose next update would undo a change"
		m.Fail(fmt.Errorf(format, query.Place(m.saved).Short(at.Path)))
	case m.desk.At(at.Path) != nil:
		then(at)
	default:
		m.unlessGenerated(at, then)
	}
}

// readOnlySkillAt returns the skill to copy into the project before the file at path can be changed, or nil.
// If the file is one of the skill's resources, it also returns its path from the skill's folder.
func readOnlySkillAt(s *layers.Snapshot, path string) (skill *model.Skill, resource string) {
	if entry, c, isSkill := query.CopyAt(s, path); isSkill && !c.Skill.Writable() {
		return entry.Skill, ""
	}
	if protocol := s.Protocol(); protocol != nil && protocol.Path == path && protocol.Bundled() {
		return protocol, ""
	}
	if owner := query.OwnersIn(s).Shown(path); owner != nil && owner.Kind == model.FromPlugin {
		resource, _ = paths.Within(filepath.Dir(owner.Path), path)
		return owner, resource
	}
	return nil, ""
}

// isInstalled reports whether a file lies in an installed plugin that is not also the project being worked on.
func isInstalled(s *layers.Snapshot, path string) bool {
	holder := slices.IndexFunc(s.Roots(), func(root layers.Root) bool {
		_, inside := paths.Within(root.Path, path)
		return inside && (root.Kind == layers.InstalledPlugin || root.Layer == layers.Project)
	})
	return holder >= 0 && s.Roots()[holder].Kind == layers.InstalledPlugin
}

func (m *workbench) unlessGenerated(at pane.Place, then func(pane.Place)) {
	releaseKeys := m.HoldKeys()
	look := func() *app.Generated {
		if file, isGenerated := app.GeneratedAt(at.Path, at.Line); isGenerated {
			return &file
		}
		return nil
	}
	pane.Go(m, look, func(file *app.Generated) {
		defer releaseKeys()
		if file == nil {
			then(at)
		} else {
			m.offerTemplate(at, *file, then)
		}
	})
}

func (m *workbench) offerTemplate(at pane.Place, file app.Generated, then func(pane.Place)) {
	short := query.Place(m.saved).Short
	rows := content.Lines(themes.Text, short(at.Path)+" says that a program wrote it:\n")
	rows = append(rows, content.Lines(themes.Muted, file.Notice+"\n")...)
	rows = append(rows, content.Lines(themes.Text, "An edit here is lost when the file is generated again.")...)
	anyway := widget.Choice{Key: "a", Label: "Edit the generated file anyway", Run: func() { then(at) }}
	leave := widget.Choice{Key: "n", Label: "Cancel"}
	choices := []widget.Choice{leave, anyway}
	if file.Template != "" {
		editTemplate := func() { then(pane.Place{Path: file.Template, Line: file.TemplateLine}) }
		template := widget.Choice{Key: "t", Label: "Edit its template, " + short(file.Template), Run: editTemplate}
		choices = []widget.Choice{template, anyway, leave}
	} else if file.Source != "" {
		rows = append(rows, content.Lines(themes.Warn, "Its template, "+file.Source+", is not in this repository.")...)
	}
	widget.OpenDialog(m, "This file is generated", rows, choices...)
}
