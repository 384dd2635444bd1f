package evaltab

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"skillbench/internal/base/words"
	"skillbench/internal/format/query"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// areas are the parts of the tab. Below the box stand either skills and right, or matches and match.
type areas struct {
	box, skills, right draw.Rect
	// cases and detail share right. While a case is read, detail has the whole tab.
	cases, detail  draw.Rect
	matches, match draw.Rect
}

func (t *Tab) areas() areas {
	const boxHeight, lowestDetail = 3, 4
	a := areas{box: draw.Rect{W: t.room.W, H: boxHeight}}
	body := draw.Rect{Y: boxHeight, W: t.room.W, H: t.room.H - boxHeight - 1} // The last line tells of the model.
	a.skills, a.right = t.split.Layout(body, min(48, max(28, t.room.W*28/100)))
	a.cases, a.matches = a.right, body
	if body.H >= 3*lowestDetail {
		a.matches, a.match = stacked(body, body.H-min(body.H*2/5, 10))
		if count := len(t.group().cases); count > 0 {
			a.cases, a.detail = stacked(a.right, min(count+3, body.H/2+1))
		}
	}
	if t.isReading {
		a.detail = draw.Rect{W: t.room.W, H: t.room.H - 1}
	}
	return a
}

func stacked(area draw.Rect, upperHeight int) (upper, lower draw.Rect) {
	upper, lower = area, area
	upper.H = upperHeight
	lower.Y, lower.H = area.Y+upperHeight, area.H-upperHeight
	return upper, lower
}

// belowHeading returns the room for the rows of a list, in a box whose first line names the columns.
func belowHeading(box draw.Rect) draw.Rect {
	_, rows := stacked(box.Inner(), 1)
	return rows
}

// show fits the lists to their room, and fills the pagers.
func (t *Tab) show() {
	t.cases.Resize(len(t.group().cases), belowHeading(t.areas().cases).H)
	c, isSelected := t.selected()
	t.isReading = t.isReading && isSelected
	a := t.areas()
	t.skills.Resize(len(t.groups), belowHeading(a.skills).H)
	t.try.list.Resize(len(t.try.report.Skills), belowHeading(a.matches).H)
	t.pager.Resize(a.right.Inner().Size())
	t.detail.Resize(a.detail.Inner().Size())
	switch width := a.right.Inner().W; {
	case t.err != nil:
		t.pager.Set(content.Failure(t.err))
	case t.board == nil:
		t.pager.Set(content.Lines(themes.Muted, "Reading the eval files…"))
	case t.views.Current == rivalsView:
		t.pager.Set(t.stealRows(width))
	case t.views.Current == compareView:
		t.pager.Set(t.compareRows(width))
	case isSelected:
		t.detail.Set(t.caseRows(c, a.detail.Inner().W))
	default:
		t.pager.Set(t.emptyRows())
	}
}

// View implements pane.Pane.
func (t *Tab) View() pane.Frame {
	a := t.areas()
	var frame pane.Frame
	switch {
	case t.isReading:
		frame = t.detailView(a.detail)
	case t.try.isFocused:
		frame = t.boxView(a.box)
		frame.Block = slices.Concat(frame.Block, t.matchesView(a.matches), t.matchView(a.match))
	default:
		frame = t.boxView(a.box)
		frame.Block = append(frame.Block, draw.Beside(t.skillsView(a.skills), t.rightView(a))...)
	}
	frame.Block = append(frame.Block, t.modelLine().Fit(t.room.W))
	return frame
}

func (t *Tab) rightView(a areas) draw.Block {
	box := draw.Box{Title: t.views.View(a.right.W - 4), Focused: t.split.Right}
	if _, isSelected := t.selected(); !isSelected {
		return t.pager.View(box, a.right).Block
	}
	if t.board.Report.Against != "" {
		box.Corner = draw.Line{draw.Muted("against " + t.againstName())}
	}
	box.Count = widget.Position(t.cases.Cursor, len(t.group().cases))
	return append(box.Around(t.caseList(a.cases.Inner().W), a.cases.Size()), t.detailView(a.detail).Block...)
}

func (t *Tab) detailView(area draw.Rect) pane.Frame {
	c, _ := t.selected()
	box := draw.Titled(c.Skill.Name, t.isReading)
	box.Title = append(box.Title, draw.Muted(" · "+kindOf(c)))
	place := fmt.Sprintf("%s:%d", query.Place(t.snapshot).Short(c.Place().Path), c.Place().Line)
	box.Foot = draw.Line{draw.Muted(place)}.ClipLeft(max(0, area.W-12))
	return t.detail.View(box, area)
}

// emptyRows offer a skill its first case, below the description that the case would test.
func (t *Tab) emptyRows() []widget.Row {
	const keyWidth = 7
	skill := t.caseOwner()
	if skill == nil {
		advice := "The project has no skill to test. Press " + action.New.Key(false) + " on the Skills tab to write one."
		return content.Lines(themes.Muted, advice)
	}
	return []widget.Row{
		content.Say(draw.Title(skill.Name + " has no test cases yet.")),
		content.Key(action.FirstCase, keyWidth, "Write its first case: a request that should load it"),
		content.Key(action.TryRequest, keyWidth, "Try a request, and see which skills match"),
		content.Key(action.AddCase, keyWidth, "Write another kind of case"),
		{},
		content.Heading(draw.Title("A model chooses it by this")),
		content.Say(draw.Muted(words.OneLine(skill.Description))),
	}
}

// modelLine has the progress of a run, or else what is known of the model's results for the selected skills.
func (t *Tab) modelLine() draw.Line {
	switch {
	case t.run.isUnderWay():
		return t.run.progressLine(t.room.W)
	case t.stored.err != nil:
		return draw.Line{draw.In(themes.Bad, " ✗ "+t.stored.err.Error())}
	case !t.hasModel() && (t.Typing() || len(t.groups[0].cases) == 0):
		return nil
	case !t.hasModel():
		return draw.Line{
			draw.Muted(" Only the word match is shown. "),
			draw.In(themes.Accent, action.ChooseModel.Key(false)),
			draw.Muted(" chooses a model to run the cases on."),
		}
	}
	line := draw.Line{draw.Space(1), draw.In(themes.Cyan, t.stored.report.Model)}
	add := func(count int, role themes.Role, text string) {
		if count > 0 {
			line = append(line, draw.Muted(" · "), draw.In(role, text))
		}
	}
	score := t.scoreOf(t.group())
	add(score.passed, themes.Good, words.Number(score.passed)+" passed")
	add(score.failed, themes.Bad, words.Number(score.failed)+" failed")
	add(score.errors, themes.Bad, words.Count(score.errors, "error"))
	add(score.stale, themes.Warn, words.Number(score.stale)+" stale")
	add(score.notRun, themes.Muted, words.Number(score.notRun)+" not run")
	return line
}

// bar draws a share, from 0 to 1, in so many columns. Any share above 0 shows.
func bar(role themes.Role, share float64, width int) draw.Line {
	filled := min(width, int(math.Ceil(share*float64(width))))
	return draw.Line{draw.In(role, strings.Repeat("▇", filled)), draw.In(themes.Border, strings.Repeat("·", width-filled))}
}
