package editor

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/base/textfile"
	"skillbench/internal/base/words"
	"skillbench/internal/write/extract"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// outline is the dialog that lists a file's sections with their tokens. It goes to a heading or a line, or moves a
// section out.
type outline struct {
	editor     *Editor
	all, shown []extract.Section
	largest    int
	filter     widget.Input
	list       widget.List
	size       draw.Size
}

func (e *Editor) openOutline() {
	doc, release := e.buffer.Document(), e.host.HoldKeys()
	read := func() []extract.Section {
		text, _ := textfile.Decode(doc.Bytes())
		return extract.Sections(text)
	}
	pane.Go(e.host, read, func(sections []extract.Section) {
		defer release()
		o := &outline{editor: e, all: sections, shown: sections, largest: 1}
		o.filter.Placeholder = "type a heading, or the number of a line"
		e.host.Open(o)
		for i, s := range sections {
			// A title above the whole body would dwarf the bars of the sections.
			if isTitle := i == 0 && s.End == sections[len(sections)-1].End; !isTitle {
				o.largest = max(o.largest, s.Tokens)
			}
			if s.Line <= e.Place().Line {
				o.list.Move(i)
			}
		}
	})
}

// typedLine returns the line whose number is in the filter, or 0.
func (o *outline) typedLine() int {
	line, _ := strconv.Atoi(strings.TrimSpace(o.filter.Value())) // Any other text is part of a heading.
	return max(0, line)
}

func (o *outline) listArea() draw.Rect {
	return draw.Rect{X: 2, Y: 3, W: o.size.W - 4, H: o.size.H - 4}
}

// Sync implements pane.Pane.
func (o *outline) Sync(room draw.Size) {
	o.size = draw.Size{W: widget.DialogWidth(room, 96), H: min(room.H, max(1, len(o.all))+4)}
	o.list.Resize(len(o.shown), o.listArea().H)
}

// Handler implements pane.Pane.
func (o *outline) Handler(a *action.Action) pane.Handler {
	const noSection = "no heading is chosen"
	switch a {
	case action.Accept:
		return pane.Unless(len(o.shown) == 0 && o.typedLine() == 0, noSection, o.jump)
	case action.MoveSection:
		return pane.Unless(len(o.shown) == 0, noSection, func() {
			o.editor.host.Close(o)
			o.editor.moveSection(o.shown[o.list.Cursor].Line)
		})
	case action.Cancel:
		return pane.Do(func() { o.editor.host.Close(o) })
	}
	return o.list.Handler(a, a == action.Top || a == action.Bottom, func() {})
}

func (o *outline) jump() {
	line := o.typedLine()
	if line == 0 {
		line = o.shown[o.list.Cursor].Line
	}
	o.editor.host.Close(o)
	o.editor.act(func() { o.editor.GoTo(line) })
}

// Typing implements pane.Pane.
func (o *outline) Typing() bool { return true }

// Type implements pane.Pane.
func (o *outline) Type(msg tea.Msg) {
	if changed := o.filter.Type(msg); !changed {
		return
	}
	pattern := widget.SmartCase(o.filter.Value())
	o.shown = nil
	for _, s := range o.all {
		if o.typedLine() == 0 && (pattern == nil || pattern.MatchString(s.Title)) {
			o.shown = append(o.shown, s)
		}
	}
	o.list.Cursor = 0
	o.list.Resize(len(o.shown), o.listArea().H)
}

// Mouse implements pane.Pane.
func (o *outline) Mouse(m pane.Mouse) {
	if hit := o.list.Mouse(m, o.listArea()); hit && m.Gesture == pane.Click {
		o.jump()
	}
}

// View implements pane.Pane.
func (o *outline) View() pane.Frame {
	area := o.listArea()
	field, cursor := o.filter.View(area.W - 2)
	rows := o.list.View(area.W, o.row)
	if line := o.typedLine(); line > 0 {
		rows = draw.Block{{draw.Text(fmt.Sprintf("Go to line %d", min(line, o.editor.buffer.Len())))}}
	} else if len(o.shown) == 0 {
		rows = draw.Block{{draw.Muted("There is no such heading.")}}
	}
	block := append(draw.Block{append(draw.Line{draw.Title("› ")}, field...), draw.Rule(nil, area.W)}, rows...)
	box := draw.Titled("Outline", true)
	box.Corner = draw.Line{draw.Muted("tokens, with subsections")}
	box.Count = widget.Position(o.list.Cursor, len(o.shown))
	return pane.Frame{Block: box.Around(block, o.size), Cursor: &draw.Point{X: 4 + cursor, Y: 1}}
}

func (o *outline) row(i, width int) draw.Line {
	const barWidth = 10
	s := o.shown[i]
	size := draw.Line{draw.Text(fmt.Sprintf(" %6s ", words.Number(s.Tokens)))}
	bar := strings.Repeat("▇", (barWidth*s.Tokens+o.largest/2)/o.largest)
	size = append(size, draw.Line{draw.In(themes.Accent, bar)}.Fit(barWidth)...)
	title := draw.Line{draw.Muted(fmt.Sprintf("%4d ", s.Line)), draw.Text(strings.Repeat("  ", s.Level-1) + s.Title)}
	return append(title.Fit(max(0, width-size.Width())), size...)
}
