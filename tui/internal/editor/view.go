package editor

import (
	"fmt"
	"unicode/utf8"

	"skillbench/internal/base/textfile"
	"skillbench/model"
	"skillbench/themes"
	"skillbench/tui/internal/content"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// View implements pane.Pane.
func (e *Editor) View() pane.Frame {
	text, area := e.areas()
	signs := map[int]model.Severity{}
	for _, d := range e.preview.found {
		if was, seen := signs[max(1, d.Line)]; !seen || d.Severity.Outranks(was) {
			signs[max(1, d.Line)] = d.Severity
		}
	}
	rows, cursor := e.area.view(signs)
	box := draw.Box{Title: e.title(text.W - 4), Focused: true, Count: e.position()}
	if format := e.buffer.Format(); format.Encoding != textfile.UTF8 {
		box.Foot = draw.Line{draw.In(themes.Warn, string(format.Encoding))}
	}
	if cursor != nil {
		cursor.X, cursor.Y = cursor.X+2, cursor.Y+1
	}
	if e.finding {
		field, column := e.find.View(max(1, min(text.W-22, draw.Width(e.find.Value())+1)))
		box.Foot, cursor = append(draw.Line{draw.Title("find ")}, field...), &draw.Point{X: 7 + column, Y: text.H - 1}
	}
	right := draw.Box{Title: widget.Tabs{Names: e.modes(), Current: int(e.preview.mode)}.View(area.W - 4)}
	if e.preview.mode == renderedMode {
		right.Foot = draw.Line{draw.Muted("not what is sent")}
	}
	block := draw.Beside(box.Around(rows, text.Size()), e.preview.pager.View(right, area).Block)
	finding := draw.Block{e.findingLine()}
	if e.findingRows() > 1 {
		finding = e.findingLine().Wrap(e.room.W, 3)
	}
	block = append(append(block, finding.Fit(draw.Size{W: e.room.W, H: e.findingRows()})...), e.preview.counts().Fit(e.room.W))
	if len(e.completion.words) > 0 && cursor != nil {
		popup := e.completion.view()
		at := draw.Point{X: max(0, min(cursor.X-len(e.completion.typed)-4, e.room.W-popup[0].Width())), Y: cursor.Y + 1}
		if at.Y+len(popup) > len(block) {
			at.Y = cursor.Y - len(popup)
		}
		block = block.Overlay(popup, at)
	}
	return pane.Frame{Block: block, Cursor: cursor}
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
	return draw.Line{draw.Muted(fmt.Sprintf("%d:%d", at.Line+1, utf8.RuneCountInString(e.buffer.Line(at.Line)[:at.Offset])+1))}
}

// findingLine shows the finding at the cursor, else the gravest.
func (e *Editor) findingLine() draw.Line {
	here := e.buffer.Cursor().Line + 1
	var shown *model.Diagnostic
	for i, d := range e.preview.found {
		if shown == nil || d.Line == here && shown.Line != here || d.Severity.Outranks(shown.Severity) && (d.Line == here) == (shown.Line == here) {
			shown = &e.preview.found[i]
		}
	}
	switch {
	case e.preview.masked != "" && !e.disk.gone && (shown == nil || shown.Line != here):
		return draw.Line{draw.Space(1), content.Sign(model.Warning), draw.In(themes.Warn, " "+e.preview.masked)}
	case shown == nil:
		return draw.Line{draw.In(themes.Good, " ✓"), draw.Muted(" no findings")}
	}
	return draw.Line{draw.Space(1), content.Sign(shown.Severity), draw.In(themes.RoleOf(shown.Severity), fmt.Sprintf(" %d: %s", shown.Line, shown.Message)), draw.Muted("; " + shown.Remedy)}
}
