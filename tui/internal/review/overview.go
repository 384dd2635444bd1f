package review

import (
	tea "charm.land/bubbletea/v2"

	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
	"skillbench/tui/internal/widget"
)

// pairsView is the grid of pairs, or the list of fights.
type pairsView interface {
	pane.Pane
	draw(focused bool) pane.Frame
}

// overview shows the issues beside the matrix.
type overview struct {
	room   draw.Size
	split  widget.Split
	issues *issues
	matrix pairsView
}

func (v *overview) areas() (left, right draw.Rect) {
	return v.split.Layout(draw.Rect{W: v.room.W, H: v.room.H}, min(v.room.W*44/100, 60))
}

func (v *overview) focused() pane.Pane {
	if v.split.Right {
		return v.matrix
	}
	return v.issues
}

func (v *overview) Sync(room draw.Size) {
	v.room = room
	left, right := v.areas()
	if left.W > 0 {
		v.issues.Sync(left.Size())
	}
	if right.W > 0 {
		v.matrix.Sync(right.Size())
	}
}

func (v *overview) Handler(a *action.Action) pane.Handler {
	if handler := v.focused().Handler(a); handler.Applies() || v.Typing() {
		return handler
	}
	return v.split.Handler(a, func() { v.Sync(v.room) })
}

func (v *overview) Typing() bool { return v.focused().Typing() }

func (v *overview) Type(msg tea.Msg) { v.focused().Type(msg) }

func (v *overview) Mouse(m pane.Mouse) {
	left, right := v.areas()
	dragging := v.split.Mouse(m, left, right)
	switch {
	case dragging:
		v.Sync(v.room)
	case right.Contains(m.Point):
		m.X -= right.X
		v.matrix.Mouse(m)
	default:
		v.issues.Mouse(m)
	}
}

func (v *overview) View() pane.Frame {
	left, right := v.areas()
	if left.W == 0 || right.W == 0 {
		return v.focused().View()
	}
	issues, matrix := v.issues.draw(!v.split.Right), v.matrix.draw(v.split.Right)
	frame := pane.Frame{Block: draw.Beside(issues.Block, matrix.Block), Cursor: issues.Cursor}
	if v.split.Right {
		frame.Cursor = matrix.Cursor
	}
	if v.split.Right && frame.Cursor != nil {
		frame.Cursor.X += right.X
	}
	return frame
}
