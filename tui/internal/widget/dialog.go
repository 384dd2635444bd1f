package widget

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/base/words"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// Dialog shows a text, and may offer choices below it.
type Dialog struct {
	host  pane.Host
	title string
	rows  []Row
	// layOut, if set, makes the rows anew for each width.
	layOut  func(width int) []Row
	choices []Choice
	pager   Pager
	size    draw.Size
	chosen  int
	// Interrupted, for a dialog that opens unasked, gets the text that the user was typing. That closes the dialog.
	Interrupted func(msg tea.Msg)
}

// Choice is an answer to a Dialog. Its Key takes it at once. Run may be nil.
type Choice struct {
	Key, Label string
	Run        func()
}

// OpenDialog opens a dialog. Enter takes the first choice, so make that a safe one.
func OpenDialog(host pane.Host, title string, rows []Row, choices ...Choice) *Dialog {
	d := &Dialog{host: host, title: title, rows: rows, choices: choices}
	d.pager.Set(rows)
	host.Open(d)
	return d
}

// OpenFittedDialog is OpenDialog for rows that depend on the width, such as columns.
func OpenFittedDialog(host pane.Host, title string, layOut func(width int) []Row, choices ...Choice) {
	host.Open(&Dialog{host: host, title: title, layOut: layOut, choices: choices})
}

// DialogWidth returns the width of a dialog. One that would leave only a sliver beside it takes the whole window.
func DialogWidth(room draw.Size, wanted int) int {
	const narrowestMargins = 6
	if room.W < wanted+narrowestMargins {
		return room.W
	}
	return wanted
}

// Sync implements pane.Pane.
func (d *Dialog) Sync(room draw.Size) {
	widest := DialogWidth(room, 100)
	if d.layOut != nil {
		d.rows = d.layOut(max(1, widest-4))
		d.pager.Set(d.rows)
	}
	width := 56
	height := 2 + d.choiceRows()
	for _, row := range d.rows[:min(len(d.rows), 200)] {
		width = max(width, row.Gutter.Width()+row.Line.Width()+4)
	}
	width = DialogWidth(room, min(width, widest))
	for _, row := range d.rows[:min(len(d.rows), room.H)] {
		height += len(row.Line.Wrap(width-4-row.Gutter.Width(), row.Hang))
	}
	d.size = draw.Size{W: width, H: min(height, room.H)}
	d.pager.Resize(draw.Size{W: max(1, width-4), H: max(0, d.size.H-2-d.choiceRows())})
}

func (d *Dialog) choiceRows() int {
	if len(d.choices) == 0 {
		return 0
	}
	return len(d.choices) + 1
}

func (d *Dialog) take(i int) {
	d.host.Close(d)
	if i < len(d.choices) && d.choices[i].Run != nil {
		d.choices[i].Run()
	}
}

// Handler implements pane.Pane.
func (d *Dialog) Handler(a *action.Action) pane.Handler {
	count := len(d.choices)
	switch {
	case a == action.Accept:
		return pane.Do(func() { d.take(d.chosen) })
	case a == action.Cancel, a == action.Close && count == 0:
		return pane.Do(func() { d.host.Close(d) })
	case count > 0 && (a == action.Down || a == action.NextPane):
		return pane.Do(func() { d.chosen = (d.chosen + 1) % count })
	case count > 0 && (a == action.Up || a == action.PrevPane):
		return pane.Do(func() { d.chosen = (d.chosen + count - 1) % count })
	case a.Scope == action.Moving:
		return d.pager.Handler(a)
	}
	return pane.Handler{}
}

// Typing implements pane.Pane. With choices, letters are their keys.
func (d *Dialog) Typing() bool { return len(d.choices) > 0 }

// Type implements pane.Pane.
func (d *Dialog) Type(msg tea.Msg) {
	for i, choice := range d.choices {
		if key, ok := msg.(tea.KeyPressMsg); ok && key.String() == choice.Key {
			d.take(i)
			return
		}
	}
	if d.Interrupted != nil {
		d.host.Close(d)
		d.Interrupted(msg)
		return
	}
	keys := make([]string, len(d.choices))
	for i, choice := range d.choices {
		keys[i] = choice.Key
	}
	d.host.Fail(errors.New("that key is not one of the choices; press " + words.Or(keys)))
}

// Mouse implements pane.Pane.
func (d *Dialog) Mouse(m pane.Mouse) {
	d.pager.Scroll(m.Scroll())
	if i := m.Y - (d.size.H - 1 - len(d.choices)); m.Gesture == pane.Click && i >= 0 && i < len(d.choices) {
		d.take(i)
	}
}

// View implements pane.Pane.
func (d *Dialog) View() pane.Frame {
	box := draw.Titled(d.title, true)
	var below draw.Block
	if len(d.choices) > 0 {
		list := List{Cursor: d.chosen}
		list.Resize(len(d.choices), len(d.choices))
		keyWidth := len(d.choices[len(d.choices)-1].Key) + 2
		rows := list.View(d.size.W-4, func(i, _ int) draw.Line {
			key := draw.Line{draw.Title(d.choices[i].Key)}.Fit(keyWidth)
			return append(key, draw.Text(d.choices[i].Label))
		})
		below = append(draw.Block{draw.Rule(nil, d.size.W-4)}, rows...)
		if _, more := d.pager.Lines(); more {
			box.Foot = draw.Line{draw.Muted(action.PageDown.Key(true) + " for more")}
		}
	}
	return d.pager.View(box, draw.Rect{W: d.size.W, H: d.size.H}, below...)
}
