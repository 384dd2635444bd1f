package tui

import (
	"errors"
	"slices"
	"strings"

	"skillbench/internal/app"
	"skillbench/internal/base/diff"
	"skillbench/internal/base/paths"
	"skillbench/internal/format/query"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/editor"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// OfferUndo asks about the project's last write. If every write is undone, it asks about a redo.
func (m *workbench) OfferUndo() {
	var undo, redo app.Undoing
	var noUndo, noRedo error
	place, releaseKeys := query.Place(m.saved), m.HoldKeys()
	pane.Go(m, func() error {
		undo, noUndo = app.PlanUndo(false, place, m.Getenv)
		redo, noRedo = app.PlanUndo(true, place, m.Getenv)
		return noUndo
	}, func(error) {
		defer releaseKeys()
		var others []widget.Choice
		if noRedo == nil && redo.Obstacle == "" {
			others = append(others, widget.Choice{Key: "r", Label: "Redo " + redo.Title, Run: func() { m.askToUndo(redo) }})
		}
		switch {
		case noUndo == nil:
			m.askToUndo(undo, others...)
		case others == nil:
			m.Fail(noUndo)
		default:
			rows := content.Lines(themes.Text, "Every write of this project is undone.")
			widget.OpenDialog(m, "Nothing to undo", rows, widget.Choice{Key: "n", Label: "Close"}, others[0])
		}
	})
}

func (m *workbench) askToUndo(u app.Undoing, others ...widget.Choice) {
	verb, made := "Undo", "made"
	if u.Undone {
		verb, made = "Redo", "undone"
	}
	rows := content.Lines(themes.Text, "This is "+u.Title+", "+made+" on "+u.When()+".")
	cancel := widget.Choice{Key: "n", Label: "Cancel"}
	if u.Obstacle != "" {
		rows = append(rows, content.Lines(themes.Warn, "But "+u.Obstacle+".")...)
		forget := widget.Choice{Key: "f", Label: "Forget this write, and go on to the one before", Run: func() {
			pane.Try(m, u.Forget, func(app.Undoing) { m.OfferUndo() })
		}}
		widget.OpenDialog(m, "The last write cannot be undone", rows, append([]widget.Choice{cancel, forget}, others...)...)
		return
	}
	effects := content.Lines(themes.Muted, "The "+strings.ToLower(verb)+" "+strings.Join(u.Effects, ",\n")+".\n")
	rows = slices.Concat(rows, effects, content.Diff(diff.Split(u.Diff)))
	agree := widget.Choice{Key: "y", Label: verb + " it", Run: func() { m.applyUndo(u) }}
	widget.OpenDialog(m, verb+" the last write?", rows, append([]widget.Choice{agree, cancel}, others...)...)
}

// applyUndo leaves the disk alone while a file that it would change has unsaved text in the editor.
func (m *workbench) applyUndo(u app.Undoing) {
	open, unsaved := slices.Clone(m.desk.Files()), m.desk.Unsaved()
	var blocking *editor.Editor
	var gone []*editor.Editor
	releaseKeys := m.HoldKeys()
	pane.Go(m, func() (err error) {
		for _, file := range unsaved {
			if u.Touches(file.Path()) {
				blocking = file
				return errors.New("nothing was changed, as " + file.Path() + " has unsaved edits; save or discard them first")
			}
		}
		if u, err = u.Apply(); err != nil {
			return err
		}
		m.session.SettingsChanged(u.Files)
		gone = slices.DeleteFunc(open, func(file *editor.Editor) bool {
			return paths.Exists(file.Path()) || slices.Contains(unsaved, file)
		})
		return nil
	}, func(err error) {
		defer releaseKeys()
		if blocking != nil {
			m.showFile(blocking)
		}
		if err != nil {
			m.Fail(err)
			return
		}
		for _, file := range gone {
			m.CloseFile(file)
		}
		m.Reload(func() {
			m.problems.Check() // The baseline is no part of a snapshot.
			if u.Undone {
				u.Message += "; " + action.UndoWrite.Key(false) + " r redoes it"
			}
			m.Say(u.Message)
		})
	})
}
