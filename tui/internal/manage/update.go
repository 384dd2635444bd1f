package manage

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"skillbench/internal/base/diff"
	"skillbench/internal/format/override"
	"skillbench/internal/write/authoring"
	"skillbench/internal/write/update"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// updateHandler merges the changes of an original into the selected override.
func (m Manager) updateHandler(entry *layers.Entry) pane.Handler {
	if entry == nil {
		return pane.Handler{Blocked: NoSelection}
	}
	s := m.Host.Snapshot()
	read := func() (*override.Sides, error) {
		sides, err := override.Read(s, entry.Skill)
		if errors.Is(err, override.ErrNoOverride) {
			err = fmt.Errorf("%s cannot be updated: %w", entry.Skill.Name, err)
		}
		return sides, err
	}
	return pane.Do(func() { pane.Try(m.Host, read, m.offerUpdate) })
}

func (m Manager) offerUpdate(sides *override.Sides) {
	switch {
	case sides.Base == nil:
		m.offerBase(sides)
	case len(sides.Changed()) == 0:
		m.Host.Say(sides.Skill.Name + " is up to date: its original has not changed")
	default:
		plan := func() (*update.Merge, error) { return update.Plan(sides) }
		pane.Try(m.Host, plan, func(merge *update.Merge) { m.settleFrom(0, merge, sides.Skill) })
	}
}

func (m Manager) offerBase(sides *override.Sides) {
	const offer = "Without a base, your changes cannot be told from theirs. With the original of today as the base, " +
		"every difference below counts as yours, and later changes can be merged.\n"
	plain := diff.Split(override.Diff("theirs", "yours", sides.Theirs, sides.Yours))
	rows := append(content.Lines(themes.Text, offer), content.Diff(plain)...)
	widget.OpenDialog(m.Host, sides.Skill.Name+" has no base", rows,
		widget.Choice{Key: "n", Label: "Cancel"},
		widget.Choice{Key: "y", Label: "Set the base", Run: func() { m.applyUpdate(update.SetBase(sides)) }})
}

// settleFrom asks about each conflict from the given one on, and then shows what would be written.
func (m Manager) settleFrom(at int, merge *update.Merge, skill *model.Skill) {
	if at == len(merge.Conflicts) {
		pane.Try(m.Host, merge.Settle, func(change *update.Change) { m.confirmMerge(change, skill) })
		return
	}
	conflict := merge.Conflicts[at]
	take := func(key, label string, side update.Side) widget.Choice {
		return widget.Choice{Key: key, Label: label, Run: func() {
			conflict.Taken = side
			m.settleFrom(at+1, merge, skill)
		}}
	}
	choices := []widget.Choice{
		{Key: "n", Label: "Cancel, and write nothing"},
		take("y", "Keep yours", update.Yours),
		take("t", "Take theirs", update.Theirs),
	}
	if conflict.Line > 0 {
		choices = append(choices, take("b", "Keep both, yours first", update.Both))
	}
	title := fmt.Sprintf("Conflict %d of %d, at %s", at+1, len(merge.Conflicts), conflict.Place())
	widget.OpenFittedDialog(m.Host, title, func(width int) []widget.Row { return sideBySide(conflict, width) }, choices...)
}

func sideBySide(conflict *update.Conflict, width int) []widget.Row {
	column := func(title, text string) []draw.Line {
		lines := []draw.Line{{draw.Title(title)}}
		for line := range strings.SplitSeq(strings.TrimSuffix(cmp.Or(text, "(no lines)"), "\n"), "\n") {
			lines = append(lines, draw.Line{draw.Text(line)})
		}
		return lines
	}
	return content.SideBySide(column("Yours", conflict.Yours), column("Theirs", conflict.Theirs), width)
}

func (m Manager) confirmMerge(change *update.Change, skill *model.Skill) {
	rows := content.Lines(themes.Text, "Your files stay as they are. Only the base moves on.")
	if unified := change.Diff(); unified != "" {
		rows = content.Diff(diff.Split(unified))
	}
	widget.OpenDialog(m.Host, "Merge the original into "+skill.Name+"?", rows,
		widget.Choice{Key: "n", Label: "Cancel"},
		widget.Choice{Key: "y", Label: "Write the merge", Run: func() { m.applyUpdate(change) }})
}

func (m Manager) applyUpdate(change *update.Change) {
	author := m.author(m.Host.Snapshot())
	m.run(func() (authoring.Outcome, error) { return author.Apply(change) }, nil)
}
