package widget

import (
	"skillbench/tui/internal/action"
	"skillbench/tui/internal/draw"
	"skillbench/tui/internal/pane"
)

// Split shares an area between two panes, one of which has the focus.
type Split struct {
	// Right is set while the right pane has the focus.
	Right  bool
	zoomed bool
	// divider is the left pane's width once the user has dragged it.
	divider  int
	dragging bool
}

const narrowestPane = 24

// Layout returns the two areas. A zoomed or narrow split shows only the focused one.
func (s *Split) Layout(area draw.Rect, leftWidth int) (left, right draw.Rect) {
	if s.zoomed || area.W < 64 {
		if s.Right {
			return draw.Rect{}, area
		}
		return area, draw.Rect{}
	}
	if s.divider > 0 {
		leftWidth = s.divider
	}
	left, right = area, area
	left.W = max(narrowestPane, min(leftWidth, area.W-narrowestPane))
	right.X, right.W = area.X+left.W, area.W-left.W
	return left, right
}

// ShowRight gives the right pane the focus if it would otherwise be out of sight.
func (s *Split) ShowRight(right draw.Rect) { s.Right = s.Right || right.W == 0 }

// Handler handles focus and zoom, and calls changed after each.
func (s *Split) Handler(a *action.Action, changed func()) pane.Handler {
	switch {
	case a == action.NextPane, a == action.PrevPane, a == action.Open && !s.Right, a == action.Back && s.Right:
		return pane.Do(func() {
			s.Right = !s.Right
			changed()
		})
	case a == action.Zoom:
		return pane.Do(func() {
			s.zoomed = !s.zoomed
			changed()
		})
	}
	return pane.Handler{}
}

// Mouse moves the focus to a clicked pane, and reports whether the gesture
// was one of dragging the divider instead.
func (s *Split) Mouse(m pane.Mouse, left, right draw.Rect) bool {
	switch {
	case m.Gesture == pane.Click && left.W > 0 && right.W > 0 && (m.X == right.X || m.X == right.X-1) && m.Y > right.Y:
		s.dragging = true
	case m.Gesture == pane.Drag && s.dragging:
		s.divider = max(1, m.X-left.X)
	default:
		s.dragging = false
		if m.Gesture == pane.Click && (left.Contains(m.Point) || right.Contains(m.Point)) {
			s.Right = right.Contains(m.Point)
		}
	}
	return s.dragging
}
