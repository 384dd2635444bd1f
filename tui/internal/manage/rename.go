package manage

import (
	"fmt"
	"slices"

	"skillbench/internal/app"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/rename"
	"skillbench/layers"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// RenameHost is what a rename needs of the root model, since the file in the editor may move.
type RenameHost interface {
	// WithoutEditor closes the editor, once its text is saved or given up. Then gets the place that was open, if any.
	WithoutEditor(then func(open pane.Place))
}

// Renamer is the part of a Manager that renames skills.
type Renamer struct {
	Manager
	Editor RenameHost
}

// RenameHandler handles the action that renames the selected entry, which may be nil.
func (m Renamer) RenameHandler(a *action.Action, entry *layers.Entry) pane.Handler {
	switch {
	case a != action.Rename:
		return pane.Handler{}
	case entry == nil:
		return pane.Handler{Blocked: NoSelection}
	}
	const reason = "only a skill of your own can be renamed; override it first"
	return pane.Unless(!entry.Skill.Writable(), reason, func() { m.askName(entry) })
}

func (m Renamer) askName(entry *layers.Entry) {
	s := m.Host.Snapshot()
	widget.OpenForm(m.Host, "Rename "+entry.Skill.Name, []widget.Field{{
		Label: "New name",
		Value: entry.Skill.OwnName(),
		Help:  "The skill's folder and every call to the skill are renamed too. You see a diff before any change.",
		Check: func(name string) error { return authoring.Template{Name: authoring.NameFrom(name)}.Valid() },
	}}, func(values []string) error {
		request := rename.Request{Entry: entry, New: authoring.NameFrom(values[0])}
		plan := func() (app.RenameReport, error) { return app.PlanRename(s, request) }
		pane.Try(m.Host, plan, func(report app.RenameReport) { m.offerRename(report, "Cancel") })
		return nil
	})
}

// FollowName offers the rest of a rename if the file at path, which was just saved, no longer has an old name.
func (m Renamer) FollowName(path, oldName string) {
	s := m.Host.Snapshot()
	entry, c, isSkill := query.CopyAt(s, path)
	if !isSkill || c.Skill != entry.Skill || entry.Skill.OwnName() == oldName {
		return
	}
	request := rename.Request{Entry: entry, Old: oldName, New: entry.Skill.OwnName()}
	pane.Go(m.Host, func() app.RenameReport {
		report, _ := app.PlanRename(s, request) // Nothing was asked for, so a rename that cannot be made is not offered.
		return report
	}, func(report app.RenameReport) {
		if len(report.Edits)+len(report.Moves) > 0 {
			m.offerRename(report, "Keep only the new name")
		}
	})
}

func (m Renamer) offerRename(report app.RenameReport, refusal string) {
	short := query.Place(m.Host.Snapshot()).Short
	rows := content.Lines(themes.Text, "This changes "+report.Summary()+".")
	for _, note := range report.Notes {
		rows = append(rows, content.Say(draw.In(themes.Warn, note)))
	}
	rows = slices.Concat(rows, []widget.Row{{}}, content.Diff(diff.Split(report.Diff)))
	if len(report.Left) > 0 {
		rows = append(rows, content.Heading(draw.Title("The old name stays on "+words.Count(len(report.Left), "line"))))
	}
	for _, line := range report.Left {
		place := draw.Text(fmt.Sprintf("%s:%d ", short(line.Path), line.Line))
		rows = append(rows, content.Say(place, draw.Muted(line.Text)))
	}
	apply := func() { m.Editor.WithoutEditor(func(open pane.Place) { m.applyRename(report, open) }) }
	widget.OpenDialog(m.Host, "Rename "+report.Old+" to "+report.New+" everywhere?", rows,
		widget.Choice{Key: "y", Label: "Rename it", Run: apply},
		widget.Choice{Key: "n", Label: refusal})
}

func (m Renamer) applyRename(report app.RenameReport, open pane.Place) {
	m.run(func() (authoring.Outcome, error) {
		_, err := app.ApplyRename(report, m.Now(), m.Getenv)
		message := "renamed " + report.Old + " to " + report.New
		return authoring.Outcome{Name: report.New, Path: report.Path, Message: message}, err
	}, func(authoring.Outcome) {
		if open.Path != "" {
			m.Host.Edit(pane.Place{Path: report.After(open.Path), Line: open.Line})
		}
	})
}
