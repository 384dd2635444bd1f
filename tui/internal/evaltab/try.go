package evaltab

import (
	"fmt"
	"slices"
	"strings"

	"skillbench/internal/app/evaluate"
	"skillbench/internal/app/inspect"
	"skillbench/internal/base/words"
	"skillbench/internal/check/rank"
	"skillbench/internal/format/evalfile"
	"skillbench/internal/format/query"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
	"skillbench/tui/internal/wordmatch"
)

// mostMatches is how many skills are listed for a request.
const mostMatches = 50

const noMatch = "No skill's name or description has a word of this request."

// tryBox is the field for a request. While it has the focus, the skills that match stand below it.
type tryBox struct {
	input     widget.Input
	isFocused bool
	triedRequest
	list    widget.List
	ranking pane.Job
}

// triedRequest is the best matches of a request. The selected skill is always among them, at the end if need be.
type triedRequest struct {
	report inspect.RankReport
	// ownRow is the selected skill's row, or -1. OwnPlace is its place, which is 0 if it does not match.
	ownRow, ownPlace int
}

// try ranks a request. If the selected skill is not within the rows that are visible, it takes the last of them.
func try(board *evaluate.EvalBoard, request string, own *model.Skill, visible int) triedRequest {
	report, err := inspect.Rank(board.Index, request, mostMatches)
	if err != nil || own == nil { // An empty request has an empty report.
		return triedRequest{report: report, ownRow: -1}
	}
	path := board.PathOf(own)
	row := slices.IndexFunc(report.Skills, func(match rank.Match) bool { return match.Path == path })
	if row >= 0 && row < visible {
		return triedRequest{report: report, ownRow: row, ownPlace: row + 1}
	}
	standing := board.Index.StandingOf(request, path)
	standing.Own.Name, standing.Own.Path = own.Name, path
	report.Skills = append(report.Skills[:min(len(report.Skills), max(0, visible-1))], standing.Own)
	return triedRequest{report: report, ownRow: len(report.Skills) - 1, ownPlace: standing.Place}
}

// placeOf returns the place of the skill in a row, which is 0 if it does not match.
func (r triedRequest) placeOf(row int) int {
	if row == r.ownRow {
		return r.ownPlace
	}
	return row + 1
}

func (b *tryBox) selected() (rank.Match, bool) {
	if b.list.Cursor < len(b.report.Skills) {
		return b.report.Skills[b.list.Cursor], true
	}
	return rank.Match{}, false
}

func (t *Tab) focusTry() {
	t.try.isFocused = true
	t.rankRequest() // Another skill may have been selected meanwhile.
}

func (t *Tab) rankRequest() {
	if t.board == nil {
		t.try.report = inspect.RankReport{}
		return
	}
	board, request, own := t.board, t.try.input.Value(), t.group().skill
	visible := belowHeading(t.areas().matches).H
	work := func() triedRequest { return try(board, request, own, visible) }
	pane.Latest(t.host, &t.try.ranking, work, func(now triedRequest) {
		if now.ownRow >= 0 {
			t.try.list.Cursor = now.ownRow
		}
		t.try.triedRequest = now
		t.try.list.Resize(len(now.report.Skills), belowHeading(t.areas().matches).H)
	})
}

func (t *Tab) tryHandler(a *action.Action) pane.Handler {
	switch a {
	case action.LeaveRequest:
		return pane.Do(func() { t.try.isFocused = false })
	case action.SaveRequest:
		return pane.Unless(strings.TrimSpace(t.try.input.Value()) == "", "write a request first", t.saveRequest)
	}
	return t.try.list.Handler(a, true, func() {})
}

// saveRequest offers the request as a case of the selected skill. If all are selected, it is the one under the cursor.
func (t *Tab) saveRequest() {
	name := t.skillName()
	if match, isSelected := t.try.selected(); isSelected && t.group().skill == nil {
		name = match.Name
		// An agent may know the skill by another name.
		if entry, _, isOurs := query.CopyAt(t.host.Snapshot(), match.Path); isOurs {
			name = entry.Skill.Name
		}
	}
	t.triggerForm(name, nil, evalfile.Trigger{Query: strings.TrimSpace(t.try.input.Value()), ShouldTrigger: true})
}

func (t *Tab) boxView(area draw.Rect) pane.Frame {
	input := t.try.input
	var matched []string
	if match, isSelected := t.try.selected(); isSelected && t.try.isFocused {
		matched = match.Matched
	}
	if t.try.isFocused {
		input.Placeholder = "what a user would ask"
	}
	field, cursor := input.ViewAs(wordmatch.WithWords(input.Value(), matched), area.Inner().W)
	box := draw.Titled("Try a request", t.try.isFocused)
	box.Corner = t.catalogName()
	frame := pane.Frame{Block: box.Around(draw.Block{field}, area.Size())}
	if t.try.isFocused {
		frame.Cursor = &draw.Point{X: 2 + cursor, Y: 1}
	}
	return frame
}

// catalogName says which skills a request is matched with.
func (t *Tab) catalogName() draw.Line {
	if t.board == nil {
		return nil
	}
	line := draw.Line{draw.Muted("among " + words.Count(t.board.Index.Len(), "skill"))}
	if agent := t.request.Agent; agent.AsIfInstalled() {
		line = append(line, draw.In(themes.Violet, " of "+t.host.Viewed().Name()+", as if installed"))
	} else if agent.ID != "" {
		line = append(line, draw.In(themes.Violet, " of "+t.host.Viewed().Name()))
	}
	return line
}

func (t *Tab) matchesView(area draw.Rect) draw.Block {
	report, width := t.try.report, area.Inner().W
	box := draw.Titled("Word match", false)
	box.Foot = draw.Line{draw.Muted("it does not say what a model will do")}
	if len(report.Skills) == 0 {
		text := "The skills are ranked as you type, by the words that their names and descriptions share with the request."
		switch {
		case t.err != nil:
			text = "✗ " + t.err.Error()
		case t.board == nil:
			text = "Reading the skills…"
		case report.Request != "":
			text = noMatch
		}
		return box.Around(draw.Line{draw.Muted(text)}.Wrap(width, 0), area.Size())
	}
	if place := t.try.placeOf(t.try.list.Cursor); place > 0 {
		box.Count = widget.Position(place-1, report.Matching)
	}
	nameWidth, barWidth := len("skill"), min(24, width/8)
	for _, match := range report.Skills {
		nameWidth = max(nameWidth, min(width/3, draw.Width(match.Name)))
	}
	const scoreWidth = 8
	placeWidth := max(3, len(fmt.Sprint(t.try.ownPlace))+1)
	rows := heading(slices.Concat(
		column(draw.Space(0), placeWidth), column(draw.Muted("skill"), nameWidth+2),
		column(draw.Muted("score"), barWidth+scoreWidth), draw.Line{draw.Muted("matched words")}))
	rows = append(rows, t.try.list.View(width, func(i, width int) draw.Line {
		match, role := report.Skills[i], themes.Blue
		place := t.try.placeOf(i)
		switch place {
		case 1:
			role = themes.Good
		case 0:
			return slices.Concat(
				column(draw.Muted("-"), placeWidth), column(draw.Text(match.Name), nameWidth),
				draw.Line{draw.Space(2), draw.In(themes.Warn, "does not match this request")}).Clip(width)
		}
		line := slices.Concat(
			column(draw.Muted(fmt.Sprint(place)), placeWidth), column(draw.Text(match.Name), nameWidth),
			draw.Line{draw.Space(2)}, bar(role, match.Score/report.Skills[0].Score, barWidth),
			column(draw.Muted(fmt.Sprintf(" %5.1f", match.Score)), scoreWidth),
			draw.Line{draw.In(themes.Accent, strings.Join(match.Matched, ", "))})
		if len(match.Excluded) > 0 {
			line = append(line, draw.In(themes.Violet, "; not for "+strings.Join(match.Excluded, ", ")))
		}
		return line.Clip(width)
	})...)
	if report.Matching == 0 {
		rows = slices.Insert(rows, min(2, len(rows)), draw.Line{draw.Muted(noMatch)}.Clip(width))
	}
	return box.Around(rows, area.Size())
}

// matchView shows the description of the skill under the cursor, as the catalog has it.
func (t *Tab) matchView(area draw.Rect) draw.Block {
	match, isSelected := t.try.selected()
	if t.board == nil {
		return draw.Box{}.Around(nil, area.Size())
	}
	width := area.Inner().W
	if !isSelected {
		lines := draw.Line{draw.Muted(strings.Join(t.board.Report.Notes, " "))}.Wrap(width, 0)
		return draw.Titled("About the catalog", false).Around(lines, area.Size())
	}
	box := draw.Titled(match.Name, false)
	first := t.try.report.Skills[0]
	isMatched := func(word string) bool { return slices.Contains(match.Matched, word) }
	if missing := slices.DeleteFunc(slices.Clone(first.Matched), isMatched); len(missing) > 0 {
		box.Foot = draw.Line{draw.Muted(first.Name + " also has "), draw.In(themes.Warn, strings.Join(missing, ", "))}
	}
	description := wordmatch.WithWords(words.OneLine(t.board.Descriptions[match.Path]), match.Matched)
	lines := description.Wrap(width, 0)
	if hidden := len(lines) - area.Inner().H; hidden > 0 {
		box.Count = draw.Line{draw.Muted(words.Count(hidden, "more line"))}
	}
	return box.Around(lines, area.Size())
}
