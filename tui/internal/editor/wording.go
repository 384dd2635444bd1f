package editor

import (
	"fmt"
	"strings"

	"skillbench/internal/app/evaluate"
	"skillbench/internal/base/words"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// wording is the strip below the text that shows, while the cursor is in the description, what that costs in the
// agent's catalog and which skills it comes near.
type wording struct {
	trial *evaluate.WordingTrial
	tried evaluate.TriedWording
	// isDue is set while the trial is not yet made of the files as they are.
	isDue             bool
	preparing, trying pane.Job
}

// isInDescription reports whether the cursor is on a line of a skill's description.
func (e *Editor) isInDescription() bool {
	at := e.buffer.Cursor().Line
	if e.file.Source == nil || !e.area.stateAt(at).InYAML() {
		return false
	}
	for ; at >= 0; at-- {
		if line := e.buffer.Line(at); line != "" && line[0] != ' ' && line[0] != '\t' {
			return strings.HasPrefix(line, "description:") || strings.HasPrefix(line, "when_to_use:")
		}
	}
	return false
}

// prepareWording notes that the files have changed. The catalog is read only once the cursor is in the description.
func (e *Editor) prepareWording() {
	e.wording.isDue = true
	e.tryWording()
}

func (e *Editor) tryWording() {
	w := &e.wording
	if !e.isInDescription() {
		return
	}
	if w.isDue {
		w.isDue = false
		files, agent, path, last := e.host.Session(), e.host.Chosen(), e.file.Path, w.trial
		prepare := func() *evaluate.WordingTrial {
			return evaluate.NewWordingTrial(files.Saved(), files.View(agent), path, last)
		}
		pane.Latest(e.host, &w.preparing, prepare, func(trial *evaluate.WordingTrial) {
			w.trial = trial
			e.tryWording()
		})
	}
	if trial, skill := w.trial, e.preview.Skill; trial != nil && skill != nil {
		try := func() evaluate.TriedWording { return trial.Try(skill) }
		pane.Latest(e.host, &w.trying, try, func(tried evaluate.TriedWording) { w.tried = tried })
	}
}

// wordingRows is the same for any description, so that the text does not jump as it is typed.
func (e *Editor) wordingRows() int {
	const lowestRoom, tallRoom = 16, 30
	switch {
	case e.room.H < lowestRoom || !e.isInDescription():
		return 0
	case e.room.H < tallRoom && len(e.requests.tried) > 0:
		return 2
	case e.room.H < tallRoom:
		return 3
	}
	return 4
}

func (e *Editor) wordingView() draw.Block {
	size, tried := draw.Size{W: e.room.W, H: e.wordingRows()}, e.wording.tried
	if size.H == 0 {
		return nil
	}
	if !tried.IsMade {
		return draw.Block{}.Fit(size)
	}
	block := draw.Block{e.budgetLine(tried.Budget)}
	if len(tried.Neighbours) == 0 {
		block = append(block, draw.Line{draw.Muted(" nearest  no other description shares a word with this one")})
	}
	label := " nearest  "
	for _, near := range tried.Neighbours[:min(len(tried.Neighbours), size.H-1)] {
		line := draw.Line{draw.Muted(label), draw.In(themes.Orange, near.Name), draw.Text(fmt.Sprintf(" %.1f", near.Score))}
		const noticeable = 0.05
		if moved := near.Score - near.ScoreWhenSaved; moved >= noticeable {
			line = append(line, draw.In(themes.Warn, fmt.Sprintf(" ▲%.1f", moved)))
		} else if moved <= -noticeable {
			line = append(line, draw.In(themes.Good, fmt.Sprintf(" ▼%.1f", -moved)))
		}
		block = append(block, append(line, draw.Muted("  shares "+strings.Join(near.Shared, ", "))).Clip(size.W))
		label = strings.Repeat(" ", len(label))
	}
	return block.Fit(size)
}

func (e *Editor) budgetLine(budget evaluate.CatalogBudget) draw.Line {
	line := draw.Line{draw.Muted(" catalog  ")}
	switch {
	case budget.Agent == "":
		advice := "outside the editor, " + action.NextAgent.Key(false) + " chooses an agent"
		return append(line, draw.Muted("this view has no budget; "+advice))
	case budget.Limit == 0:
		return append(line, draw.Muted(budget.Agent+" has no known budget"))
	}
	line = append(line, draw.Text(fmt.Sprintf("%s %s/%s %s",
		budget.Agent, words.Number(budget.Needed), words.Number(budget.Limit), budget.Unit)))
	if over := budget.Needed - budget.Limit; over > 0 {
		line = append(line, draw.In(themes.Bad, " ! "+words.Number(over)+" over"))
	}
	if moved := budget.Needed - budget.NeededWhenSaved; moved != 0 {
		line = append(line, draw.In(themes.Warn, fmt.Sprintf(" (%+d)", moved)))
	}
	if budget.Own == 0 {
		return append(line, draw.Muted(", without this skill"))
	}
	return append(line, draw.Muted(", "+words.Number(budget.Own)+" for this skill"))
}
