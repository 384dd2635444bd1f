package widget

import (
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// Field is a line of a Form: text to type, or one of Options.
type Field struct {
	Label, Value, Help string
	Options            []Option
	// Check, if set, refuses a value when the user goes on from it.
	Check func(value string) error
}

// Option is a choice of a Field. Its Help replaces the field's help.
type Option struct{ Value, Help string }

// Form is a dialog of fields.
type Form struct {
	host   pane.Host
	title  string
	fields []Field
	inputs []Input
	list   List
	size   draw.Size
	spare  int // rows by which it could grow
	err    error
	// opened are the values before any edit.
	opened []string
	submit func(values []string) error
	// Changed, if set, is told the values after each edit.
	Changed func(values []string)
	// Outcome, if set, says below the help what submitting the values would do.
	Outcome func(values []string) []draw.Line
}

const formHelpRows = 3

// OpenForm opens a form. It stays open, showing the error, while submit refuses the values.
func OpenForm(host pane.Host, title string, fields []Field, submit func(values []string) error) *Form {
	f := &Form{host: host, title: title, fields: fields, inputs: make([]Input, len(fields)), submit: submit}
	for i, field := range fields {
		f.inputs[i].Set(field.Value)
		if len(field.Options) > 0 && field.Value == "" {
			f.fields[i].Value = field.Options[0].Value
		}
	}
	f.opened = f.values()
	host.Open(f)
	return f
}

func (f *Form) values() []string {
	values := make([]string, len(f.fields))
	for i, field := range f.fields {
		values[i] = field.Value
	}
	return values
}

func (f *Form) listArea() draw.Rect {
	return draw.Rect{X: 2, Y: 1, W: f.size.W - 4, H: f.size.H - 3 - formHelpRows}
}

// Sync implements pane.Pane.
func (f *Form) Sync(room draw.Size) {
	f.size = draw.Size{W: DialogWidth(room, 76), H: min(room.H, len(f.fields)+3+formHelpRows)}
	f.spare = room.H - f.size.H
	f.list.Resize(len(f.fields), f.listArea().H)
}

// Handler implements pane.Pane.
func (f *Form) Handler(a *action.Action) pane.Handler {
	last := len(f.fields) - 1
	switch {
	case a == action.Cancel:
		return pane.Do(f.cancel)
	case a == action.Submit, a == action.Accept && f.list.Cursor == last:
		return pane.Do(f.finish)
	case a == action.Accept:
		return pane.Do(func() {
			if f.accepts(f.list.Cursor) {
				f.list.Move(f.list.Cursor + 1)
			}
		})
	case a == action.NextPane:
		return pane.Do(func() { f.list.Move((f.list.Cursor + 1) % len(f.fields)) })
	case a == action.PrevPane:
		return pane.Do(func() { f.list.Move((f.list.Cursor + last) % len(f.fields)) })
	}
	return f.list.Handler(a, true, func() {})
}

// accepts checks a field, and puts the cursor on it if it is wrong.
func (f *Form) accepts(i int) bool {
	check := f.fields[i].Check
	if check == nil {
		return true
	}
	f.err = check(f.fields[i].Value)
	if f.err != nil {
		f.list.Move(i)
	}
	return f.err == nil
}

func (f *Form) finish() {
	for i := range f.fields {
		if !f.accepts(i) {
			return
		}
	}
	f.err = f.submit(f.values())
	if f.err == nil {
		f.host.Close(f)
	}
}

// cancel asks first if that would lose more than a few words. A live form has applied them already.
func (f *Form) cancel() {
	const worthAsking = 16
	typed := 0
	for i, field := range f.fields {
		if len(field.Options) == 0 && field.Value != f.opened[i] {
			typed += len(field.Value)
		}
	}
	if typed < worthAsking || f.Changed != nil {
		f.host.Close(f)
		return
	}
	OpenDialog(f.host, "Leave the form?", []Row{{Line: draw.Line{draw.Text("What you typed would be lost.")}}},
		Choice{Key: "k", Label: "Keep editing"}, Choice{Key: "d", Label: "Discard it", Run: func() { f.host.Close(f) }})
}

// Typing implements pane.Pane.
func (f *Form) Typing() bool { return true }

func (field *Field) option() int {
	return slices.IndexFunc(field.Options, func(o Option) bool { return o.Value == field.Value })
}

// choose goes to the option that a key leads to, and reports whether the key leads to any.
func (field *Field) choose(key string) bool {
	at := max(0, field.option())
	switch key {
	case "left":
		at--
	case "right", "space":
		at++
	default:
		return false
	}
	field.Value = field.Options[Round(at, len(field.Options))].Value
	return true
}

// Type implements pane.Pane.
func (f *Form) Type(msg tea.Msg) {
	field, input := &f.fields[f.list.Cursor], &f.inputs[f.list.Cursor]
	if len(field.Options) == 0 {
		changed := input.Type(msg)
		if !changed {
			return
		}
		field.Value = input.Value()
	} else if key, ok := msg.(tea.KeyPressMsg); ok && !field.choose(key.String()) {
		f.host.Fail(errors.New("this field takes no text; press left or right to choose a value"))
	}
	f.err = nil
	if f.Changed != nil {
		f.Changed(f.values())
	}
}

// Mouse implements pane.Pane.
func (f *Form) Mouse(m pane.Mouse) {
	was := f.list.Cursor
	hit := f.list.Mouse(m, f.listArea())
	if hit && m.Gesture == pane.Click && was == f.list.Cursor && len(f.fields[was].Options) > 0 {
		f.Type(tea.KeyPressMsg{Code: tea.KeyRight})
	}
}

// View implements pane.Pane.
func (f *Form) View() pane.Frame {
	area := f.listArea()
	labelWidth := 0
	for _, field := range f.fields {
		labelWidth = max(labelWidth, min(24, draw.Width(field.Label)+2))
	}
	var frame pane.Frame
	rows := f.list.View(area.W, func(i, width int) draw.Line {
		label := draw.Line{draw.Muted(f.fields[i].Label)}.Fit(labelWidth)
		if len(f.fields[i].Options) > 0 {
			return append(label, draw.Muted("‹ "), draw.Text(f.fields[i].Value), draw.Muted(" ›"))
		}
		if i != f.list.Cursor {
			return append(label, draw.Line{draw.Text(f.fields[i].Value)}.Clip(width-labelWidth)...)
		}
		text, column := f.inputs[i].View(max(1, width-labelWidth))
		frame.Cursor = &draw.Point{X: area.X + 2 + labelWidth + column, Y: area.Y + i - f.list.top}
		return append(label, text...)
	})
	field := &f.fields[f.list.Cursor]
	help := draw.Muted(field.Help)
	if i := field.option(); f.err != nil {
		help = draw.In(themes.Bad, "✗ "+f.err.Error())
	} else if i >= 0 && field.Options[i].Help != "" {
		help = draw.Muted(field.Options[i].Help)
	}
	// A value that its one line cannot show is repeated whole.
	var whole draw.Block
	if value := (draw.Line{draw.Text(field.Value)}); value.Width() >= area.W-2-labelWidth {
		whole = value.Wrap(area.W, 0)
		whole = whole[:min(len(whole), f.spare)]
	}
	divider := draw.Block{draw.Rule(nil, area.W)}
	// The form grows, so that no help and no error loses its end.
	below := draw.Block(draw.Line{help}.Wrap(area.W, 0))
	below = below.Fit(draw.Size{W: area.W, H: max(len(below), formHelpRows-1)})
	if f.Outcome != nil {
		below = append(below, divider...)
		for _, line := range f.Outcome(f.values()) {
			below = append(below, line.Wrap(area.W, 0)...)
		}
	}
	block := slices.Concat(rows.Fit(area.Size()), divider, whole, below)
	height := min(len(block)+2, f.size.H+f.spare)
	frame.Block = draw.Titled(f.title, true).Around(block, draw.Size{W: f.size.W, H: height})
	return frame
}
