package review

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"skillbench/internal/app"
	"skillbench/internal/format/query"
	"skillbench/layers"
	"skillbench/model"
	"skillbench/sip"
	"skillbench/themes"
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// matrix is the grid of every pair. Only the cells in view are judged.
type matrix struct {
	host     Host
	room     draw.Size
	snapshot *layers.Snapshot
	skills   []*model.Skill
	rows     widget.List
	// column is the cursor's, and left the first in view.
	column, left int
}

// cellWidth fits the largest number that heads a column.
func (v *matrix) cellWidth() int { return max(3, len(fmt.Sprint(len(v.skills)))+1) }

func (v *matrix) labelWidth() int { return min(26, v.room.W/3) }

// grid is where the cells are: under the column numbers, and above the line about the selected pair.
func (v *matrix) grid() draw.Rect {
	return draw.Rect{X: 4 + v.labelWidth(), Y: 2, W: v.room.W - 6 - v.labelWidth(), H: v.room.H - 4}
}

func (v *matrix) Sync(room draw.Size) {
	if s := v.host.Snapshot(); s != v.snapshot {
		v.snapshot = s
		v.skills = query.Invocable(s)
	}
	v.room = room
	v.rows.Resize(len(v.skills), v.grid().H)
	v.moveTo(v.column)
}

func (v *matrix) columns() int { return max(1, v.grid().W/v.cellWidth()) }

func (v *matrix) moveTo(column int) {
	v.column = max(0, min(column, len(v.skills)-1))
	v.left = min(max(v.left, v.column-v.columns()+1), v.column)
}

func (v *matrix) pair() (a, b *model.Skill, ok bool) {
	if len(v.skills) < 2 || v.rows.Cursor == v.column {
		return nil, nil, false
	}
	return v.skills[v.rows.Cursor], v.skills[v.column], true
}

func (v *matrix) Handler(a *action.Action) pane.Handler {
	switch a {
	case action.ComposePair:
		first, second, ok := v.pair()
		return pane.Unless(!ok, "this is no pair", func() {
			v.host.Compose(sip.Expression{{{Name: first.Name}, {Name: second.Name}}}.String())
		})
	case action.Left:
		return pane.Do(func() { v.moveTo(v.column - 1) })
	case action.Right:
		return pane.Do(func() { v.moveTo(v.column + 1) })
	}
	return v.rows.Handler(a, false, func() {})
}

func (v *matrix) Typing() bool { return false }

func (v *matrix) Type(tea.Msg) {}

func (v *matrix) Mouse(m pane.Mouse) {
	grid := v.grid()
	hit := v.rows.Mouse(m, grid)
	if hit && m.Gesture == pane.Click && m.X >= grid.X {
		v.moveTo(v.left + (m.X-grid.X)/v.cellWidth())
	}
}

func (v *matrix) View() pane.Frame {
	width := v.cellWidth()
	end := min(len(v.skills), v.left+v.columns())
	header := draw.Line{draw.Space(2 + v.labelWidth())}
	for column := v.left; column < end; column++ {
		number := draw.Muted(fmt.Sprintf("%*d ", width-1, column+1))
		if column == v.column {
			number = draw.Title(draw.Line{number}.String())
		}
		header = append(header, number)
	}
	rows := v.rows.View(v.room.W-4, func(row, _ int) draw.Line {
		number := draw.Muted(fmt.Sprintf("%*d ", width-1, row+1))
		line := draw.Line{number, draw.Text(v.skills[row].Name)}.Fit(v.labelWidth())
		for column := v.left; column < end; column++ {
			cell := draw.Space(3)
			if row != column {
				verdict := sip.Pair(v.skills[row], v.skills[column])
				cell = draw.In(themes.RoleOf(verdict), " "+app.VerdictSign(verdict)+" ")
			}
			if row == v.rows.Cursor && column == v.column {
				cell = cell.With(draw.Reverse)
			}
			line = append(line, draw.Space(width-3), cell)
		}
		return line
	})
	var about, legend draw.Line
	if a, b, ok := v.pair(); ok {
		about = draw.Line{
			draw.Text(a.Name + " "), draw.Label(a.SIP.Domain),
			draw.Text(" + " + b.Name + " "), draw.Label(b.SIP.Domain),
			draw.Muted(" → "), draw.Label(sip.Pair(a, b)).With(draw.Bold),
		}
	}
	for _, verdict := range sip.Verdicts() {
		sign := draw.In(themes.RoleOf(verdict), app.VerdictSign(verdict))
		legend = append(legend, sign, draw.Muted(" "+verdict.String()+" "))
	}
	block := slices.Concat(draw.Block{header}, rows.Fit(draw.Size{W: v.room.W - 4, H: v.grid().H}), draw.Block{about})
	box := draw.Titled("Every pair, layered", true)
	box.Foot = legend
	return pane.Frame{Block: box.Around(block, v.room)}
}
