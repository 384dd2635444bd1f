package editor

import (
	"fmt"
	"unicode/utf8"

	"skillbench/internal/base/textfile"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// View implements pane.Pane.
func (e *Editor) View() pane.Frame {
	text, preview := e.areas()
	left := e.textView(text)
	block := draw.Beside(left.Block, e.previewView(preview))
	block = append(block, e.requests.view(e.requestsArea())...)

	block = append(block, e.wordingView()...)
	block = append(block, e.findingView().Fit(draw.Size{W: e.room.W, H: e.findingRows()})...)
	counts, score := e.preview.counts(), e.requests.score()
	if counts.Width()+score.Width() < e.room.W {
		counts = draw.Spread(counts, score, e.room.W)
	}
	block = append(block, counts.Fit(e.room.W))
	if len(e.completion.words) > 0 && left.Cursor != nil {
		block = e.withCompletion(block, *left.Cursor)
	}
	return pane.Frame{Block: block, Cursor: left.Cursor}
}

// textView draws the buffer in its box. The cursor is in the text, or in the field of a search.
func (e *Editor) textView(area draw.Rect) pane.Frame {
	rows, cursor := e.area.view(e.signs())
	box := draw.Box{Title: e.title(area.W - 4), Focused: true, Count: e.position()}
	if format := e.buffer.Format(); format.Encoding != textfile.UTF8 {
		box.Foot = draw.Line{draw.In(themes.Warn, string(format.Encoding))}
	}
	if others := e.othersNote(); others != nil {
		box.Foot = append(box.Foot, others...)
	}
	if cursor != nil {
		cursor = &draw.Point{X: cursor.X + 2, Y: cursor.Y + 1}
	}
	if e.finding {
		width := min(area.W-22, draw.Width(e.find.Value())+1)
		field, column := e.find.View(max(1, width))
		box.Foot = append(draw.Line{draw.Title("find ")}, field...)
		cursor = &draw.Point{X: 7 + column, Y: area.H - 1}
	}
	return pane.Frame{Block: box.Around(rows, area.Size()), Cursor: cursor}
}

// signs returns the gravest severity on each line that has a finding.
func (e *Editor) signs() map[int]model.Severity {
	signs := map[int]model.Severity{}
	for _, d := range e.preview.Findings {
		line := max(1, d.Line)
		if was, seen := signs[line]; !seen || d.Severity.Outranks(was) {
			signs[line] = d.Severity
		}
	}
	return signs
}

func (e *Editor) previewView(area draw.Rect) draw.Block {
	modes := widget.Tabs{Names: e.modes(), Current: int(e.preview.mode)}
	box := draw.Box{Title: modes.View(area.W - 4)}
	if e.preview.mode == renderedMode {
		box.Foot = draw.Line{draw.Muted("a model gets the raw text")}
	} else if e.preview.differences != "" {
		box.Foot = draw.Line{draw.Muted(e.preview.differences)}
	}
	return e.preview.pager.View(box, area).Block
}

// withCompletion lays the words on offer below the cursor, or above it if they do not fit there.
func (e *Editor) withCompletion(block draw.Block, cursor draw.Point) draw.Block {
	popup := e.completion.view()
	left := min(cursor.X-draw.Width(e.completion.typed)-4, e.room.W-popup[0].Width())
	at := draw.Point{X: max(0, left), Y: cursor.Y + 1}
	if at.Y+len(popup) > len(block) {
		at.Y = cursor.Y - len(popup)
	}
	return block.Overlay(popup, at)
}

func (e *Editor) title(width int) draw.Line {
	var state draw.Line
	if e.disk.gone {
		state = draw.Line{draw.In(themes.Bad, " deleted on disk")}
	} else if e.disk.askedAbout != nil {
		state = draw.Line{draw.In(themes.Bad, " ● also edited elsewhere")}
	} else if e.Unsaved() {
		state = draw.Line{draw.In(themes.Warn, " ● unsaved")}
	}
	return append(draw.Line{draw.Title(e.short())}.ClipLeft(width-state.Width()), state...)
}

func (e *Editor) position() draw.Line {
	at := e.buffer.Cursor()
	column := utf8.RuneCountInString(e.buffer.Line(at.Line)[:at.Offset])
	return draw.Line{draw.Muted(fmt.Sprintf("%d:%d", at.Line+1, column+1))}
}
