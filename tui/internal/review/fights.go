package review

import (
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/app"
	"skillbench/internal/app/composing"
	"skillbench/internal/base/words"
	"skillbench/internal/check/fights"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// quotationRows is the room under the list for why the selected pair meets, and for its two lines.
const quotationRows = 9

// fightList ranks the pairs that are likely to be active together and have tensions.
type fightList struct {
	host     Host
	room     draw.Size
	snapshot *layers.Snapshot
	view     *app.View
	job      pane.Job
	// list is nil until the first comparison has ended.
	list *fights.List
	rows widget.List
}

func (v *fightList) pairs() []fights.Fight {
	if v.list == nil {
		return nil
	}
	return v.list.Pairs
}

func (v *fightList) Sync(room draw.Size) {
	v.room = room
	v.rows.Resize(len(v.pairs()), v.area().H)
	s, view := v.host.Snapshot(), v.host.Viewed()
	if s == v.snapshot && view == v.view {
		return
	}
	v.snapshot, v.view = s, view
	find := func(ctx context.Context) fights.List { return composing.Fights(ctx, s, view) }
	pane.LatestOn(v.host, &v.job, "", find, v.show)
}

// show takes a new list, and keeps the cursor on its pair.
func (v *fightList) show(list fights.List) {
	at := -1
	if was, ok := v.selected(); ok {
		at = slices.IndexFunc(list.Pairs, func(f fights.Fight) bool { return f.A == was.A && f.B == was.B })
	}
	v.list = &list
	v.rows.Resize(len(list.Pairs), v.area().H)
	if at >= 0 {
		v.rows.Move(at)
	}
}

func (v *fightList) selected() (fights.Fight, bool) {
	if len(v.pairs()) == 0 {
		return fights.Fight{}, false
	}
	return v.pairs()[v.rows.Cursor], true
}

// area is where the rows are.
func (v *fightList) area() draw.Rect {
	height := min(len(v.pairs()), v.room.H-2-quotationRows-len(v.coverage()))
	return draw.Rect{X: 2, Y: 1, W: v.room.W - 4, H: max(min(3, len(v.pairs())), height, 1)}
}

func (v *fightList) coverage() draw.Block {
	if v.list == nil {
		return nil
	}
	return draw.Line{draw.Muted(composing.FightsCoverage(*v.list))}.Wrap(v.room.W-4, 0)
}

func (v *fightList) Handler(a *action.Action) pane.Handler {
	if a == action.ComposePair {
		fight, ok := v.selected()
		return pane.When(ok, func() { v.host.Compose(fight.Expression) })
	}
	return v.rows.Handler(a, false, func() {})
}

func (v *fightList) Typing() bool { return false }

func (v *fightList) Type(tea.Msg) {}

func (v *fightList) Mouse(m pane.Mouse) { v.rows.Mouse(m, v.area()) }

func (v *fightList) View() pane.Frame {
	width := v.room.W - 4
	box := draw.Titled("Skills that are likely to meet, and seem to conflict", true)
	var block draw.Block
	switch fight, ok := v.selected(); {
	case v.list == nil:
		block = draw.Block{{draw.Muted("Comparing the orders…")}}
	case !ok:
		offer := draw.Line{
			draw.In(themes.Accent, action.GoCompose.Key(false)), draw.Text(" compares any two skills line by line, and "),
			draw.In(themes.Accent, action.NextView.Key(false)), draw.Text(" shows the protocol's issues and text."),
		}
		block = slices.Concat(draw.Line{draw.Text(composing.NoFights)}.Wrap(width, 0), offer.Wrap(width, 0))
	default:
		box.Count = widget.Position(v.rows.Cursor, len(v.pairs()))
		rows := v.rows.View(width, v.row).Fit(draw.Size{W: width, H: v.area().H})
		block = slices.Concat(rows, draw.Block{draw.Rule(nil, width)}, v.about(fight, width))
	}
	return pane.Frame{Block: box.Around(slices.Concat(block, draw.Block{nil}, v.coverage()), v.room)}
}

func (v *fightList) row(i, width int) draw.Line {
	fight := v.pairs()[i]
	return draw.Line{
		draw.Text(fight.A + " + " + fight.B),
		draw.Muted("  " + fight.Best.Topic.Subject().Title + " · " + fight.Why),
	}.Clip(width)
}

// about says why a pair meets, and quotes its best tension.
func (v *fightList) about(fight fights.Fight, width int) draw.Block {
	const mostRows = 3
	block := draw.Line{draw.Text(fight.Why), draw.Muted(" · " + words.Count(fight.Count, "tension"))}.Wrap(width, 0)
	for _, line := range fight.Best.Lines {
		place := fmt.Sprintf("%s:%d", query.Place(v.snapshot).Short(line.Path), line.Line)
		block = append(block, draw.Line{draw.Muted(place)}.ClipLeft(width))
		quotation := draw.Line{draw.Text("  " + line.Text)}
		block = append(block, quotation.Clip((mostRows-1)*width).Wrap(width, 2)...)
	}
	return block
}
