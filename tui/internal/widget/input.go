// Package widget holds the parts that panes are made of.
package widget

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"skillbench/tui/internal/draw"
)

// ClearKey empties a text field. Outside of one, it turns the page.
const ClearKey = "ctrl+u"

// Input is a one-line text field. The zero value is empty and ready.
type Input struct {
	Placeholder string
	model       *textinput.Model
}

func (in *Input) field() *textinput.Model {
	if in.model == nil {
		in.model = new(textinput.New())
		in.model.SetVirtualCursor(false)
		in.model.KeyMap.Paste.SetEnabled(false) // The terminal pastes; this key would start a process.
		in.model.Focus()
	}
	return in.model
}

// Value returns the text.
func (in *Input) Value() string { return in.field().Value() }

// Offset returns the cursor's place in the text, in bytes.
func (in *Input) Offset() int { return len(string([]rune(in.Value())[:in.field().Position()])) }

// Set replaces the text, and puts the cursor at its end.
func (in *Input) Set(text string) { in.SetAround(text, "") }

// SetAround replaces the text, and puts the cursor between the two parts.
func (in *Input) SetAround(before, after string) {
	in.field().SetValue(before + after)
	in.field().SetCursor(len([]rune(before)))
}

// Type takes a key or a paste, and reports whether the text changed.
func (in *Input) Type(msg tea.Msg) bool {
	before := in.Value()
	if key, isKey := msg.(tea.KeyPressMsg); isKey && key.String() == ClearKey {
		in.Set("")
	} else {
		*in.model, _ = in.model.Update(msg)
	}
	return in.Value() != before
}

// View draws the field, and returns the cursor's column.
func (in *Input) View(width int) (draw.Line, int) {
	return in.ViewAs(draw.Line{draw.Text(in.Value())}, width)
}

// ViewAs is View with the text styled by the caller.
func (in *Input) ViewAs(styled draw.Line, width int) (draw.Line, int) {
	if in.Value() == "" {
		return draw.Line{draw.Muted(in.Placeholder)}.Fit(width), 0
	}
	scroll := in.scroll(width)
	cursor := in.Column(in.Offset(), width)
	line := styled.Slice(scroll, width)
	if styled.Width() > scroll+width && cursor < width-1 {
		line = append(line.Slice(0, width-1), draw.Muted("…"))
	}
	if scroll > 0 && cursor > 0 {
		line = append(draw.Line{draw.Muted("…")}, line.Slice(1, width-1)...)
	}
	return line, cursor
}

// Folded draws a long text on several rows, of which it shows those up to the cursor's.
func (in *Input) Folded(size draw.Size) (draw.Block, draw.Point) {
	text, width := draw.Line{draw.Text(in.Value())}, max(1, size.W)
	at := in.widthTo(in.Offset())
	top := max(0, at/width-size.H+1)
	var block draw.Block
	for row := top; row < top+size.H; row++ {
		block = append(block, text.Slice(row*width, width))
	}
	return block, draw.Point{X: at % width, Y: at/width - top}
}

func (in *Input) widthTo(offset int) int {
	return draw.Line{draw.Text(in.Value()[:min(offset, len(in.Value()))])}.Width()
}

func (in *Input) scroll(width int) int { return max(0, in.widthTo(in.Offset())-width+1) }

// Column returns where a byte of the text is drawn, which may lie outside the field.
func (in *Input) Column(offset, width int) int { return in.widthTo(offset) - in.scroll(width) }
