package evaltab

import (
	"fmt"
	"path/filepath"
	"slices"

	"skillbench/internal/app/evaluate"
	"skillbench/internal/run/evals"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/widget"
	"skillbench/tui/internal/wordmatch"
)

// cursorWidth is the room that a list keeps before each row.
const cursorWidth = 2

func heading(line draw.Line) draw.Block {
	return draw.Block{append(draw.Line{draw.Space(cursorWidth)}, line...)}
}

func column(span draw.Span, width int) draw.Line { return draw.Line{span}.Fit(width) }

func (t *Tab) skillsView(area draw.Rect) draw.Block {
	width := area.Inner().W
	const scoreWidth, roomForModel = 8, 34
	showsModel := t.hasModel() && width >= roomForModel
	row := func(name draw.Line, match, model draw.Span, width int) draw.Line {
		scores := draw.Line{draw.Space(1), match}
		if showsModel {
			scores = append(scores, draw.Spread(nil, draw.Line{model}, scoreWidth)...)
		}
		return draw.Spread(name, scores, max(0, width))
	}
	rows := heading(row(nil, draw.Muted("word match"), draw.Muted("model"), width-cursorWidth))
	rows = append(rows, t.skills.View(width, func(i, width int) draw.Line {
		g := &t.groups[i]
		name := draw.Line{draw.Text(g.name())}
		switch {
		case g.skill == nil:
			name = name.With(draw.Bold)
		case g.hasFault:
			name = append(draw.Line{draw.In(themes.Bad, "! ")}, name...)
		case g.requests == 0:
			name = draw.Line{draw.Muted(g.name())}
		}
		var model draw.Span
		if showsModel {
			score := t.scoreOf(g)
			model = fraction(score.passed, score.passed+score.failed+score.errors)
			if score.stale > 0 {
				model = draw.In(themes.Warn, "stale")
			}
		}
		return row(name, fraction(g.matching, g.requests), model, width)
	})...)
	box := draw.Titled("Skills", !t.split.Right)
	if t.skills.Cursor > 0 {
		box.Count = widget.Position(t.skills.Cursor-1, len(t.groups)-1)
	}
	return box.Around(rows, area.Size())
}

func fraction(passed, of int) draw.Span {
	text := fmt.Sprintf("%d/%d", passed, of)
	switch {
	case of == 0:
		return draw.Muted("·")
	case passed == of:
		return draw.In(themes.Good, text)
	case 2*passed < of:
		return draw.In(themes.Bad, text)
	}
	return draw.In(themes.Warn, text)
}

// caseColumns are the cells of a row of the cases.
type caseColumns struct {
	match          draw.Line
	loads, outputs draw.Span
	request        draw.Line
	skill, rival   draw.Span
}

func (t *Tab) caseList(width int) draw.Block {
	g := t.group()
	hasOutputs := slices.ContainsFunc(g.cases, func(c evaluate.BoardCase) bool { return c.Eval != nil })
	lay := func(c caseColumns, width int) draw.Line {
		const wide, nameWidth = 84, 22
		line := c.match.Fit(8)
		if t.hasModel() {
			line = append(line, column(c.loads, 8)...)
		}
		if t.hasModel() && hasOutputs {
			line = append(line, column(c.outputs, 8)...)
		}
		if width < wide {
			return append(line, c.request...).Clip(width)
		}
		if g.skill == nil {
			line = append(append(line, column(c.skill, nameWidth-4)...), draw.Space(1))
		}
		return slices.Concat(append(line, c.request...).Fit(width-nameWidth-2), column(draw.Space(2), 2),
			column(c.rival, nameWidth))
	}
	rows := heading(lay(caseColumns{
		match:   draw.Line{draw.Muted("words")},
		loads:   draw.Muted("loads"),
		outputs: draw.Muted("output"),
		request: draw.Line{draw.Muted("request")},
		skill:   draw.Muted("skill"),
		rival:   draw.Muted("first in word match"),
	}, max(0, width-cursorWidth)))
	return append(rows, t.cases.View(width, func(i, width int) draw.Line {
		if fault := g.cases[i].Fault; fault != nil {
			text := fmt.Sprintf("%s:%d: %s", filepath.Base(fault.Path), fault.Line, fault.Message)
			return draw.Line{inStatus(evals.Erred, text)}.Clip(width)
		}
		return lay(t.columnsOf(g.cases[i]), width)
	})...)
}

func (t *Tab) columnsOf(c evaluate.BoardCase) caseColumns {
	result := t.resultOf(c)
	columns := caseColumns{
		match:   draw.Line{wordmatch.Place(c.Standing.Place, c.Match.Passed), changeOf(c.Match)},
		loads:   result.triggerCell(),
		outputs: result.outputsCell(),
		request: wordmatch.Request(c.Match.Query, c.Match.ShouldTrigger),
		skill:   draw.Muted(c.Skill.Name),
	}
	if c.Match.Status == evals.Erred {
		columns.match = draw.Line{inStatus(evals.Erred, "error")}
	}
	if c.Standing.Place != 1 && c.Match.ShouldTrigger {
		columns.rival = draw.In(themes.Orange, c.Standing.Rival.Name)
	} else if c.Standing.Place != 1 {
		columns.rival = draw.Muted(c.Standing.Rival.Name)
	}
	if c.Eval != nil && c.Eval.Fault != "" {
		columns.request = draw.Line{inStatus(evals.Erred, c.Eval.Fault)}
	}
	return columns
}

// hasFlipped reports whether a case passes with just one of the two versions.
func hasFlipped(c evals.TriggerResult) bool {
	isKnown := func(status evals.Status) bool { return status == evals.Passed || status == evals.Failed }
	return c.Before != nil && isKnown(c.Status) && isKnown(c.Before.Status) && c.Passed != c.Before.Passed
}

func changeOf(c evals.TriggerResult) draw.Span {
	switch {
	case !hasFlipped(c):
		return draw.Space(0)
	case c.Passed:
		return draw.In(themes.Good, "▲")
	}
	return draw.In(themes.Bad, "▼")
}
